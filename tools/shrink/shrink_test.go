package shrink

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler"
	"scoria/compiler/layout"
	"scoria/tools/randprog"
)

// shrunk returns the least form of a source that builds, has its kernel k, and matches a pattern.
func shrunk(t *testing.T, source, pattern string, jobs int) string {
	c, wanted := compiler.New(layout.Target{Capabilities: layout.Capabilities{DeviceAddresses: true}}, compiler.Config{}), regexp.MustCompile(pattern)
	s := Shrinker{Kernel: "k", Jobs: jobs, Accepted: func(string) {}}
	s.Interesting = func(_ context.Context, source string) bool {
		if !wanted.MatchString(source) {
			return false
		}
		program, _, err := c.Build(compiler.Source(source), "")
		return err == nil && len(program.Kernels()) == 1 && program.Kernels()[0].Name == "k"
	}
	_, log, err := c.Build(compiler.Source(source), "")
	require.NoError(t, err, log)
	require.Regexp(t, wanted, source)
	return s.Shrink(t.Context(), source)
}

func TestEachKindOfChange(t *testing.T) {
	for name, c := range map[string]struct{ source, keep, want string }{
		"statements": {
			"kernel void k(global int *p, int n) { p[0] = 1; for (int i = 0; i < n; i++) { if (n > 3) p[i] = clz(n + 77); else p[1] = 2; } }",
			`p\[.*= clz\(`, "kernel void k(global int *p) { p[0] = clz(0); }",
		},
		"functions": {
			"int unused(void) { return 1; } int f(int x, int y) { int z = clz(x); return z + y; } kernel void k(global int *p) { *p = f(p[1], 3); }",
			`(?s)clz\(.*\*p = |\*p = .*clz\(`, "kernel void k(global int *p) { int z = clz(0); *p = 0; }",
		},
		"records": {
			"typedef struct { int a; float4 b; char c[3]; } S; kernel void k(global S *p) { p->b.y = 2.5f; }",
			`\.y = `, "kernel void k(global float2 *p) { p[0].y = 0; }",
		},
		"jumps": {
			"kernel void k(int n) { if (n) goto end; n++; end:; }", `if \(n\) (goto|return)`, "kernel void k(int n) { if (n) return; }",
		},
		"no empty array": {"kernel void k() { int a[16]; }", `a\[\d+\]`, "kernel void k() { int a[1]; }"},
		"no empty value": {"kernel void k() { int a[2] = {5, 6}; }", `= \{`, "kernel void k() { int a[1] = {0}; }"},
		"no bare label":  {"kernel void k(int n) { switch (n) { case -1: n++; } }", `case -1`, "kernel void k() { switch (0) case -1: 0; }"},
	} {
		assert.Equal(t, c.want, strings.Join(strings.Fields(shrunk(t, c.source, c.keep, 1)), " "), name)
	}
}

func TestARandomKernelShrinksAlikeWithAnyJobs(t *testing.T) {
	source := strings.Replace(randprog.New(3, randprog.Features{}).OpenCL(), "void test(", "void k(", 1)
	alone := shrunk(t, source, `clamp\(`, 1)
	assert.LessOrEqual(t, strings.Count(alone, "\n"), 6, alone)
	assert.Equal(t, alone, shrunk(t, source, `clamp\(`, 3))
}

func TestAnEndedContextKeepsTheBestSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var accepted []string
	s := Shrinker{Interesting: func(_ context.Context, source string) bool { return strings.Contains(source, "a;") }}
	s.Accepted = func(source string) {
		if accepted = append(accepted, source); len(accepted) == 2 {
			cancel()
		}
	}
	best := s.Shrink(ctx, "void f() { a; b; c; d; }")
	assert.Equal(t, accepted[1], best)
	assert.Contains(t, best, "b;")
}

// FuzzSource checks that any text keeps its tokens when it is laid out, and that every change of it can be made.
func FuzzSource(f *testing.F) {
	for _, source := range []string{
		"typedef struct { int a[2]; } S; int f(S *s, int n) { return s->a[n] - -1; } kernel void k() { S s = {{1, 2}}; L: if (f(&s, 0)) goto L; }",
		"#define A(x) x##1\nvoid f() { do x = (int4)(1).s0 ? a : b; while (i-- > 0); _Pragma(\"unroll\") for (int i = 0, j; ;) { case 1: default:; } }",
		"union { int a; } u; ) } ( [ if ( else 'a \"b", "struct { int a; }", "goto", "case", "f(a) { return",
	} {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		const longest = 400
		p := parse(tokenize(source[:min(len(source), longest)]))
		text := p.String()
		// A token that is not OpenCL C, such as an open quote, may swallow its neighbours.
		if !strings.ContainsAny(source, "'\"\\#?%<:") {
			require.Equal(t, p.tokens, parse(tokenize(text)).tokens, text)
		}
		edits := append(p.removeRuns(1, 1), p.removeUnused("k"))
		for _, list := range passes {
			edits = append(edits, list(p)...)
		}
		for _, e := range edits {
			require.NotNil(t, p.apply(e))
		}
	})
}
