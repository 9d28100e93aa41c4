package builtins

import (
	"embed"
	"errors"
	"fmt"
	"strings"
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
var libclcFile = sync.OnceValues(indexLibclc)

func indexLibclc() (*spirv.File, error) {
	data, err := libclcFolder.ReadFile("libclc/spirv64-mesa3d-.spv")
	if err != nil {
		return nil, errors.New("this build lacks libclc, which make embeds")
	}
	words, err := spv.Words(data)
	if err != nil {
		return nil, err
	}
	return spirv.Parse(words)
}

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
	return e.Call(e.lib.withSaturation(f), mapped(a, e.flushed)...)
}

// flushed turns a float denormal into zero, unless the device keeps them. One
// that does not may flush them in comparisons but not in arithmetic, and libclc
// goes astray if the two disagree.
func (e *emitter) flushed(x *ir.Value) *ir.Value {
	if x.Type != ir.F32 || e.lib.keepsDenormals() {
		return x
	}
	sign := e.xor(e.asInt(x), e.magnitudeBits(x))
	return e.Select(e.isZero(e.and(e.asInt(x), e.infinityBits(x.Type))), e.Bitcast(sign, x.Type), x)
}

// withSaturation returns a function of libclc with its conversions to int, and
// those of its callees, made to saturate and to take NaN to zero. It uses the
// results to index tables, and on a GPU a wild index loses the device.
func (l *Library) withSaturation(f *ir.Func) *ir.Func {
	return l.saturating.get(f, func() *ir.Func {
		safe := *f
		safe.Emit = func(b *ir.Builder) {
			e := &emitter{Builder: b, lib: l}
			b.Fold = func(v *ir.Value) *ir.Value {
				// libclc's names start with an underscore, as only the private built-in ones do.
				if callee, ok := v.Aux.(*ir.Func); ok && strings.HasPrefix(callee.Name, "_") && !strings.HasPrefix(callee.Name, privatePrefix) {
					v.Aux = l.withSaturation(callee)
				}
				if v.Op == ir.OpFToS && v.Type == ir.I32 {
					return e.call("convert_int_sat", v.Args[0])
				}
				return keepRaw(b, v)
			}
			f.Emit(b)
		}
		return &safe
	})
}

// correctedLibclc is callLibclc for the functions that have faults at special arguments.
func correctedLibclc(e *emitter, a []*ir.Value) *ir.Value {
	return e.callSource("prescribed.cl", a[0].Type.Bits, e.Func.Name, append(a, callLibclc(e, a))...)
}
