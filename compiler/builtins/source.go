package builtins

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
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
	return e.Call(e.lib.sourceFunc(file, width, name), args...)
}

func (l *Library) sourceFunc(file string, width uint8, name string) *ir.Func {
	key := sourceKey{file, width}
	for _, f := range l.modules.get(key, func() *ir.Module { return l.compile(key) }).Funcs {
		if f.Name == sourcePrefix+name {
			return f
		}
	}
	panic(fmt.Sprintf("builtins: %s does not define %s", file, name))
}

// compile panics on an error, which no user's program can cause.
func (l *Library) compile(key sourceKey) *ir.Module {
	m, log, err := openclc.Compile(key.file, readSource(key.file), &openclc.Config{
		Library:     inside{l},
		Version:     openclc.CL30,
		NoContract:  true,
		NoWarnings:  true,
		NoPositions: true,
		Extensions:  append(Extensions(l.target), Features(l.target)...),
		Headers:     headers(),
		Macros:      l.macros(key),
	})
	if err != nil {
		panic(fmt.Sprintf("builtins: %v\n%s", err, log))
	}
	keepAllRaw(key.file, m)
	return m
}

// macros defines the width, and the flags that a file or its headers name. Asking for another might run a probe for nothing.
func (l *Library) macros(key sourceKey) []openclc.Macro {
	t := ir.Type{Kind: ir.KindFloat, Bits: key.width, Lanes: 1}
	float, text := l.target.FloatOf(int(key.width)), withHeaders(key.file)
	macros := []openclc.Macro{{Name: "WIDTH", Value: strconv.Itoa(int(key.width))}}
	flag := func(name string, on func() bool) {
		if strings.Contains(text, name) {
			macros = append(macros, openclc.Macro{Name: name, Value: choose(on(), "1", "0")})
		}
	}
	flag("FUSED_FMA", float.FusedFMA.Holds)
	flag("ACCURATE_NATIVE", float.AccurateNative.Holds)
	flag("TRUNCATES", float.Truncates.Holds)
	flag("COMPARES_NAN", func() bool { return l.classifiesByComparing(t) })
	flag("SPECIAL_VALUES", func() bool { return !l.losesSpecialValues() })
	flag("DENORMALS", l.keepsDenormals)
	// The mode stays on in a program that lets denormals count as zero.
	flag("DENORMAL_MODE", func() bool { return float.PreserveDenormals })
	flag("EMULATED_DENORMALS", func() bool { return l.emulatesDenormals(t) })
	flag("FINITE", func() bool { return l.opts.FiniteMath })
	flag("COSTLY_DIVERGENCE", func() bool { return l.target.CostlyDivergence })
	return macros
}

// withHeaders returns the text of a file, and of each header that it may include.
func withHeaders(file string) string {
	text := readSource(file)
	all := text
	for name := range headers() {
		if strings.Contains(text, `#include "`+name+`"`) {
			all += withHeaders(name)
		}
	}
	return all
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
