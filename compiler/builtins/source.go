package builtins

import (
	"embed"
	"fmt"
	"strconv"
	"sync"

	"scoria/compiler/ir"
	"scoria/compiler/openclc"
)

//go:embed cl
var sources embed.FS

// sourceKey is a file of the cl folder, and the floating-point width to compile it for.
type sourceKey struct {
	file  string
	width uint8
}

// sourcePrefix keeps a source's functions apart from the built-in ones that they implement.
const sourcePrefix = "lib_"

// inside is the library as its own sources see it, with the private functions.
type inside struct{ *Library }

func (l inside) Overloads(name string) []*ir.Builtin { return l.overloads(name) }

// inSource is a body that applies, to each lane, the function of the same name in a source file.
func inSource(file string) body {
	return perLane(func(e *emitter, a []*ir.Value) *ir.Value {
		return e.callSource(file, e.generic.Type().Bits, e.Func.Name, a...)
	})
}

func sourceCall(file string, width uint8, name string) body {
	return func(e *emitter, a []*ir.Value) *ir.Value { return e.callSource(file, width, name, a...) }
}

func (e *emitter) callSource(file string, width uint8, name string, args ...*ir.Value) *ir.Value {
	key := sourceKey{file, width}
	for _, f := range e.lib.modules.get(key, func() *ir.Module { return e.lib.compile(key) }).Funcs {
		if f.Name == sourcePrefix+name {
			return e.Call(f, args...)
		}
	}
	panic(fmt.Sprintf("builtins: %s does not define %s", file, name))
}

// compile panics on an error, which no user's program can cause.
func (l *Library) compile(key sourceKey) *ir.Module {
	flag := func(name string, on bool) openclc.Macro {
		return openclc.Macro{Name: name, Value: choose(on, "1", "0")}
	}
	float := l.target.FloatOf(int(key.width))
	m, log, err := openclc.Compile(key.file, readSource(key.file), &openclc.Config{
		Library:    inside{l},
		Version:    openclc.CL30,
		NoContract: true,
		NoWarnings: true,
		Extensions: append(Extensions(l.target), Features(l.target)...),
		Headers:    headers(),
		Macros: []openclc.Macro{
			{Name: "WIDTH", Value: strconv.Itoa(int(key.width))},
			flag("FUSED_FMA", float.FusedFMA.Holds()),
			flag("ACCURATE_NATIVE", float.AccurateNative.Holds()),
			flag("DENORMALS", l.keepsDenormals()),
			flag("EMULATED_DENORMALS", key.width == 64 && l.emulatesDenormals(ir.F64)),
			flag("FINITE", l.opts.FiniteMath),
			flag("COSTLY_DIVERGENCE", l.target.CostlyDivergence),
		},
	})
	if err != nil {
		panic(fmt.Sprintf("builtins: %v\n%s", err, log))
	}
	return m
}

var headers = sync.OnceValue(func() map[string]string {
	texts := map[string]string{}
	for _, name := range []string{"format.h", "elementary.h", "double.h", "elementary64.h"} {
		texts[name] = readSource(name)
	}
	return texts
})

func readSource(file string) string {
	text, err := sources.ReadFile("cl/" + file)
	if err != nil {
		panic("builtins: " + err.Error())
	}
	return string(text)
}
