//go:build !nospirvtools && cgo

package tools

/*
#cgo LDFLAGS: -lSPIRV-Tools -lstdc++ -lm
#include <stdbool.h>
#include <stdlib.h>
// The header defines this constant, so each C file that cgo writes has a copy.
#pragma weak kDefaultMaxIdBound
#include <spirv-tools/libspirv.h>
*/
import "C"

import (
	"errors"
	"slices"
	"strings"
	"unsafe"

	"scoria/compiler/spirv/spv"
)

// Available says whether this build includes SPIRV-Tools.
const Available = true

var environments = [...]C.spv_target_env{
	Universal:       C.SPV_ENV_UNIVERSAL_1_6,
	Vulkan10:        C.SPV_ENV_VULKAN_1_0,
	Vulkan11:        C.SPV_ENV_VULKAN_1_1,
	Vulkan11SPIRV14: C.SPV_ENV_VULKAN_1_1_SPIRV_1_4,
	Vulkan12:        C.SPV_ENV_VULKAN_1_2,
	Vulkan13:        C.SPV_ENV_VULKAN_1_3,
}

// Validate returns the validator's message if words are not a valid module.
func Validate(words []uint32, env Env) error {
	if err := spv.CheckFraming(words); err != nil {
		return err
	}
	if env != Universal {
		words = withoutRecentExtensions(words)
	}
	context := C.spvContextCreate(environments[env])
	defer C.spvContextDestroy(context)
	options := C.spvValidatorOptionsCreate()
	defer C.spvValidatorOptionsDestroy(options)
	C.spvValidatorOptionsSetUniformBufferStandardLayout(options, true)

	// A structure that C reads may not point to Go memory.
	code := C.CBytes(unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 4*len(words)))
	defer C.free(code)
	module := C.spv_const_binary_t{code: (*C.uint32_t)(code), wordCount: C.size_t(len(words))}
	var diagnostic C.spv_diagnostic
	result := C.spvValidateWithOptions(C.spv_const_context(context), C.spv_const_validator_options(options), &module, &diagnostic)
	return outcome(result, diagnostic)
}

// Disassemble returns a module as text. One with extensions that SPIRV-Tools is too old for is restated without them.
func Disassemble(words []uint32) (string, error) {
	if err := spv.CheckFraming(words); err != nil {
		return "", err
	}
	if text, err := toText(words); err == nil {
		return text, nil
	}
	text, err := toText(withoutRecentExtensions(words))
	if err != nil {
		return "", err
	}
	return "; Restated without SPV_KHR_fma and SPV_KHR_float_controls2, which this SPIRV-Tools does not know.\n" + text, nil
}

func toText(words []uint32) (string, error) {
	context := C.spvContextCreate(environments[Universal])
	defer C.spvContextDestroy(context)
	const options = C.SPV_BINARY_TO_TEXT_OPTION_INDENT | C.SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES
	var text C.spv_text
	var diagnostic C.spv_diagnostic
	result := C.spvBinaryToText(C.spv_const_context(context), (*C.uint32_t)(&words[0]), C.size_t(len(words)), options, &text, &diagnostic)
	defer C.spvTextDestroy(text)
	if err := outcome(result, diagnostic); err != nil {
		return "", err
	}
	return C.GoStringN(text.str, C.int(text.length)), nil
}

// Assemble turns text into a module whose header has that version word.
func Assemble(text string, version uint32) ([]uint32, error) {
	context := C.spvContextCreate(environments[Universal])
	defer C.spvContextDestroy(context)
	source := C.CString(text)
	defer C.free(unsafe.Pointer(source))
	var module C.spv_binary
	var diagnostic C.spv_diagnostic
	result := C.spvTextToBinary(C.spv_const_context(context), source, C.size_t(len(text)), &module, &diagnostic)
	defer C.spvBinaryDestroy(module)
	if err := outcome(result, diagnostic); err != nil {
		return nil, err
	}
	words := slices.Clone(unsafe.Slice((*uint32)(module.code), module.wordCount))
	words[spv.HeaderVersion] = version
	return words, nil
}

// outcome turns the result of a call into an error, and frees its diagnostic.
func outcome(result C.spv_result_t, diagnostic C.spv_diagnostic) error {
	defer C.spvDiagnosticDestroy(diagnostic)
	switch {
	case result == C.SPV_SUCCESS:
		return nil
	case diagnostic == nil:
		return errors.New("SPIRV-Tools failed without a message")
	}
	return errors.New(strings.TrimSpace(C.GoString(diagnostic.error)))
}
