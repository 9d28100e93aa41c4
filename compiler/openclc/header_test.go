package openclc_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"scoria/compiler/openclc"
	"scoria/compiler/openclc/source"
)

var (
	attribute = regexp.MustCompile(`__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)`)
	// leftOut matches what is no plain function, or belongs to an extension that the target lacks.
	leftOut   = regexp.MustCompile(`typedef|printf|sub_group|atomic_half`)
	prototype = regexp.MustCompile(`(?m)^\s*(\w[\w \t*]*?)\s*\b(\w+)\s*\(([^(){};]*)\)\s*;`)
)

// TestClangsBuiltinsResolve calls every function that clang's opencl-c.h
// declares for the core language, and checks the type of its result.
func TestClangsBuiltinsResolve(t *testing.T) {
	defer func(n int) { source.MaxErrors = n }(source.MaxErrors)
	source.MaxErrors = 100000
	const enabled = "-cl-ext=-all,+cl_khr_fp16,+cl_khr_fp64,+cl_khr_depth_images,+cl_khr_3d_image_writes," +
		"+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,+cl_khr_local_int32_base_atomics," +
		"+cl_khr_local_int32_extended_atomics,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics," +
		"+__opencl_c_fp64,+__opencl_c_images,+__opencl_c_3d_image_writes,+__opencl_c_generic_address_space"
	for _, version := range []string{"-cl-std=CL1.2", "-cl-std=CL3.0"} {
		t.Run(version, func(t *testing.T) {
			header, ok := clang(t, "#include <opencl-c.h>", version, "-E", "-P", "-Xclang", enabled)
			require.True(t, ok, header)
			prototypes := prototype.FindAllStringSubmatch(attribute.ReplaceAllString(header, " "), -1)
			require.Greater(t, len(prototypes), 5000)
			var calls strings.Builder
			for i, p := range prototypes {
				if !leftOut.MatchString(p[0]) {
					calls.WriteString(caller(i, p[1], p[2], p[3]))
				}
			}
			_, log, err := openclc.Compile("input.cl", calls.String(), configure(version, "-Werror"))
			require.NoError(t, err, log)
		})
	}
}

// caller returns a function that passes on its parameters, and asserts the type of the result.
func caller(n int, result, name, params string) string {
	var declared, args []string
	for i, p := range strings.Split(params, ",") {
		words := strings.Fields(strings.ReplaceAll(p, "*", " * "))
		if len(words) == 0 || slices.Equal(words, []string{"void"}) {
			continue
		}
		if last := len(words) - 1; !isTypeWord.MatchString(words[last]) {
			words = words[:last]
		}
		args = append(args, fmt.Sprint("a", i))
		declared = append(declared, strings.Join(words, " ")+" "+args[i])
	}
	return fmt.Sprintf("void f%d(%s) { _Static_assert(__builtin_types_compatible_p(__typeof__(%s(%s)), %s), \"\"); }\n",
		n, strings.Join(declared, ", "), name, strings.Join(args, ", "), result)
}

var isTypeWord = regexp.MustCompile(`^(\*|(u?(char|short|int|long)|half|float|double)\d*|bool|\w+_t|memory_(order|scope)|cl_mem_fence_flags)$`)
