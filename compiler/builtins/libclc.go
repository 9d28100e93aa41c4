package builtins

import (
	"embed"
	"errors"
	"fmt"
	"sync"

	"scoria/compiler/ir"
	"scoria/compiler/spirv"
	"scoria/compiler/spirv/spv"
)

// The folder is embedded, not the module, so that the package builds before make has copied that.
//
//go:embed libclc
var libclcFolder embed.FS

// libclcFile is indexed once for all targets, when a kernel first needs it.
var libclcFile = sync.OnceValues(func() (*spirv.File, error) {
	data, err := libclcFolder.ReadFile("libclc/spirv64-mesa3d-.spv")
	if err != nil {
		return nil, errors.New("this build lacks libclc, which make embeds")
	}
	words, err := spv.Words(data)
	if err != nil {
		return nil, err
	}
	return spirv.Parse(words)
})

func (l *Library) openLibclc() (*spirv.Module, error) {
	file, err := libclcFile()
	if err != nil {
		return nil, err
	}
	return file.Open(spirv.Options{Library: belowLibclc{l}})
}

// belowLibclc is the library as libclc sees it. Its functions use fma dozens of
// times each, and only for extra precision.
type belowLibclc struct{ *Library }

func (l belowLibclc) Overloads(name string) []*ir.Builtin {
	if name == "fma" {
		name = privatePrefix + "near_fma"
	}
	return l.overloads(name)
}

// mangledTypes spells parameters as C++ does. Every pointer passed to libclc is to a private int.
var mangledTypes = map[ir.Type]string{ir.F32: "f", ir.F64: "d", ir.I32: "i", ir.Pointer(ir.Private): "Pi"}

// callLibclc is a body for scalars that calls libclc's function of the same name.
func callLibclc(e *emitter, a []*ir.Value) *ir.Value {
	module, err := e.lib.libclc()
	if err != nil {
		panic(fmt.Errorf("%s is not available: %w", e.Func.Name, err))
	}
	name := fmt.Sprint("_Z", len(e.Func.Name), e.Func.Name)
	for _, x := range a {
		name += mangledTypes[x.Type]
	}
	f := module.Export(name)
	if f == nil {
		panic(fmt.Errorf("the embedded libclc lacks %s", name))
	}
	return e.Call(f, a...)
}

// correctedLibclc is callLibclc for the functions that have faults at special arguments.
func correctedLibclc(e *emitter, a []*ir.Value) *ir.Value {
	return e.callSource("prescribed.cl", a[0].Type.Bits, e.Func.Name, append(a, callLibclc(e, a))...)
}
