package openclc_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/openclc"
	"scoria/compiler/openclc/source"
)

// chain returns lines 1 to n of a format, which is given each line's number and the one before.
func chain(n int, format string) string {
	var out strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&out, format+"\n", i, i-1)
	}
	return out.String()
}

var hostile = func() map[string]struct {
	limit  *source.Limit
	source string
} {
	repeat := strings.Repeat
	const deep = 20_000
	inFunction := func(s string) string { return "void f(int x) { " + s + "; }" }
	doubling := chain(60, "#define M%[1]d M%[2]d M%[2]d") + "M60"
	return map[string]struct {
		limit  *source.Limit
		source string
	}{
		"parentheses":    {&source.Nesting, inFunction(repeat("(", deep))},
		"sum":            {&source.Nesting, inFunction("x = " + repeat("x + ", deep) + "x")},
		"assignments":    {&source.Nesting, inFunction(repeat("x = ", deep) + "x")},
		"prefixes":       {&source.Nesting, inFunction(repeat("!", deep) + "x")},
		"postfixes":      {&source.Nesting, inFunction("x" + repeat("++", deep))},
		"blocks":         {&source.Nesting, inFunction(repeat("{", deep))},
		"else if":        {&source.Nesting, inFunction(repeat("if (x); else ", deep))},
		"braces":         {&source.Nesting, inFunction("int y = " + repeat("{", deep))},
		"declarator":     {&source.Nesting, "int " + repeat("(", deep)},
		"structs":        {&source.Nesting, repeat("struct { ", deep)},
		"typeof":         {&source.Nesting, repeat("__typeof__(", deep)},
		"auto type":      {&source.CheckWork, inFunction(repeat("__auto_type y = ({ ", 50) + "1" + repeat("; 1; })", 50))},
		"condition":      {&source.Nesting, "#if " + repeat("(", deep)},
		"pointers":       {&source.TypeDepth, "typedef int t0;" + chain(1000, "typedef t%[2]d *t%[1]d;")},
		"members":        {&source.TypeDepth, "struct s0 { int x; };" + chain(1000, "struct s%[1]d { struct s%[2]d x; };")},
		"array":          {&source.ObjectSize, "constant char a[1 << 20][1 << 20];"},
		"designator":     {&source.ObjectSize, "constant int a[] = {[0x7fffffffffffffff] = 1};"},
		"range":          {&source.Initializers, "constant char a[] = {[0 ... 1 << 30] = 1};"},
		"sparse array":   {&source.InitializerSize, "constant char a[] = {[1 << 30] = 1};"},
		"parameters":     {&source.Parameters, "void f(" + repeat("int, ", deep) + "int);"},
		"overloads":      {&source.Overloads, chain(5000, "__attribute__((overloadable)) void f(int (*p)[%d], int n%d);")},
		"self include":   {&source.IncludeDepth, `#include "self.h"`},
		"include tree":   {&source.IncludeCount, `#include "tree.h"`},
		"include size":   {&source.SourceSize, repeat("#include \"large.h\"\n", 200)},
		"nested calls":   {&source.MacroNesting, "#define F(x) x\n" + repeat("F(", 1100) + repeat(")", 1100)},
		"doubling":       {&source.Tokens, "#define M0 ;;;;;;;;\n" + doubling},
		"empty doubling": {&source.MacroWork, "#define M0\n" + doubling},
		"long argument":  {&source.MacroLength, "#define F(x) x x\n" + repeat("F(", 60) + "1" + repeat(")", 60)},
		"long token":     {&source.ExpandedSize, "#define J(x) x##x\n#define F(x) J(x)\n" + repeat("F(", 60) + "a" + repeat(")", 60)},
	}
}()

var hostileHeaders = map[string]string{
	"self.h":  `#include "self.h"`,
	"tree.h":  "#if __INCLUDE_LEVEL__ < 60\n#include \"tree.h\"\n#include \"tree.h\"\n#endif",
	"large.h": "//" + strings.Repeat(" ", 1<<20),
}

// TestLimits lowers the large limits, to be quick. BenchmarkLimits does not.
func TestLimits(t *testing.T) {
	for name, c := range hostile {
		t.Run(name, func(t *testing.T) {
			defer func(old int) { c.limit.Max = old }(c.limit.Max)
			if c.limit != &source.ObjectSize {
				c.limit.Max = min(c.limit.Max, 50_000)
			}
			exceed(t, c.source, c.limit)
		})
	}
}

func BenchmarkLimits(b *testing.B) {
	for name, c := range hostile {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				exceed(b, c.source, c.limit)
			}
		})
	}
}

func exceed(t testing.TB, text string, limit *source.Limit) {
	_, log, err := openclc.Compile("input.cl", text, &openclc.Config{Headers: hostileHeaders})
	require.ErrorIs(t, err, openclc.ErrFailed)
	assert.Contains(t, log, "limit exceeded: "+limit.Name)
	assert.Less(t, len(log), 100_000)
}

func TestNestingBelowTheLimit(t *testing.T) {
	const deep = 3000
	text := "int f(int x) { " + strings.Repeat("if (x) return 0; else ", deep) + "return " + strings.Repeat("x + ", deep) + "x; }"
	assert.Len(t, bodies(t, compile(t, text, configure())), 1)
}

func TestTooManyErrors(t *testing.T) {
	_, log, err := openclc.Compile("input.cl", strings.Repeat("#error\n", 100), configure())
	require.ErrorIs(t, err, openclc.ErrFailed)
	assert.Contains(t, log, "too many errors emitted")
	assert.Equal(t, source.MaxErrors, strings.Count(log, "#error"))
}
