package openclc_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/ir"
	"scoria/compiler/openclc"
)

var lineMarkers = regexp.MustCompile(`(?m)^(# \d+ ".*|#pragma scoria.*)$`)

// preprocessed returns the tokens of a source, without any white space.
func preprocessed(t *testing.T, source string, cfg *openclc.Config) string {
	t.Helper()
	text, log, err := openclc.Preprocess("input.cl", source, cfg)
	require.NoError(t, err, log)
	return squeeze(lineMarkers.ReplaceAllString(text, ""))
}

var stringOrSpace = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\s+`)

// squeeze drops the white space outside string literals.
func squeeze(s string) string { return stringOrSpace.ReplaceAllStringFunc(s, strings.TrimSpace) }

var macroCases = map[string]struct{ source, want string }{
	"self reference":       {"#define x x + y\n#define y x\nx y", "x+x x+y"},
	"painted argument":     {"#define f(a) a\n#define x f(x)\nx", "x"},
	"rescan with the file": {"#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2*9*g"},
	"name alone":           {"#define f(a) a\nf + f\n(1)", "f+1"},
	"late call":            {"#define g f\n#define f(a) [a]\ng(1)", "[1]"},
	"nested commas":        {"#define f(a, b) b a\nf((1, 2), 3)", "3(1,2)"},
	"stringify":            {`#define s(x) #x` + "\n" + `s(  a  +"b\n" '"' ) s()`, `"a +\"b\\n\" '\"'" ""`},
	"expand then quote":    {"#define s(x) #x\n#define q(x) s(x)\n#define N 1 +2\nq(-N) s(N)", `"-1 +2" "N"`},
	"paste":                {"#define j(a, b, c) a##b##c\n#define xy 1\nj(x, y,) j(,,) j(1,,2) j(,<,=) j(p q, r, s t)", "1 12 <= p qrs t"},
	"paste unexpanded":     {"#define j(a, b) a##b\n#define N 1\nj(N, N)", "NN"},
	"variadic":             {"#define f(a, ...) a[__VA_ARGS__] #__VA_ARGS__\nf(1, 2,3) f(4)", `1[2,3] "2,3" 4[] ""`},
	"named variadic":       {"#define f(a, rest...) g(a, ##rest)\nf(1) f(1, 2)", "g(1) g(1,2)"},
	"optional":             {"#define f(a, ...) g(a __VA_OPT__(,) __VA_ARGS__)\nf(1) f(1, 2)", "g(1) g(1,2)"},
	"directive in call":    {"#define f(a) a\nf(\n#if 0\n1\n#else\n2\n#endif\n)", "2"},
	"defined from a macro": {"#define D defined(D) && !defined E\n#if D\nyes\n#endif", "yes"},
	"unsigned compare":     {"#if -1 < 0u\nno\n#elif (2 || 1/0) && -1 >> 1 == -1 && 'a' == 97 && true\nyes\n#else\nno\n#endif", "yes"},
	"skipped text":         {"#if 0\nit's /* \n#endif\n#if 0\n\"/*\"\n#if 1\n#else\n#endif\n/*\n#else\n*/\n#else\nyes\n#endif", "yes"},
	"splices":              {"#def\\\nine lo\\  \nng 1 /\\\n* *\\\n/ + 2\nlong // c \\\nmore\n__LINE__", "1+2 8"},
	"line":                 {"#line 40 \"other.cl\"\n\n__LINE__ __FILE__", `41 "other.cl"`},
	"counter":              {"__COUNTER__ __COUNTER__", "0 1"},
	"digraphs, trigraphs":  {"%:define a <:??-:>\na", "[~]"},
	"push and pop":         {"#define a 1\n#pragma push_macro(\"a\")\n#undef a\na\n#pragma pop_macro(\"a\")\na", "a 1"},
	"pragma operator":      {"#define N 4\n#define U(n) _Pragma(#n)\nU(unroll N) x", "#pragma unroll 4 x"},
	"queries": {
		"__has_builtin(__builtin_expect) __has_builtin(__builtin_sqrtf) __has_builtin(x) __has_attribute(__packed__) __has_attribute(x) __has_feature(x)",
		"1 1 0 1 0 0",
	},
}

func TestMacros(t *testing.T) {
	for name, c := range macroCases {
		t.Run(name, func(t *testing.T) { assert.Equal(t, squeeze(c.want), preprocessed(t, c.source, configure())) })
	}
}

func TestCommandLineMacros(t *testing.T) {
	cfg := &openclc.Config{Macros: []openclc.Macro{
		{Name: "F(x)", Value: "(x + 1)"}, {Name: "EMPTY"}, {Name: "GONE", Value: "1"}, {Name: "GONE", Undefine: true},
		{Name: "SLASH", Value: `\`}, {Name: "LINES", Value: "1\n#error"}, {Name: "LAST", Value: `"a b"`},
	}}
	assert.Equal(t, `(2+1)GONE"a b"`, preprocessed(t, "F(2) EMPTY GONE LAST", cfg))
}

func TestDeviceMacros(t *testing.T) {
	const source = "__OPENCL_C_VERSION__ cl_khr_fp64 __opencl_c_images __IMAGE_SUPPORT__ __FAST_RELAXED_MATH__"
	cfg := &openclc.Config{Extensions: []string{"cl_khr_fp64", "__opencl_c_images"}}
	assert.Equal(t, squeeze("120 1 __opencl_c_images 1 __FAST_RELAXED_MATH__"), preprocessed(t, source, cfg))
	cfg.Version, cfg.FastRelaxedMath = openclc.CL30, true
	assert.Equal(t, squeeze("300 1 1 1 1"), preprocessed(t, source, cfg))
}

func writeFiles(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return dir
}

func TestIncludes(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"first dir/a.h": "a1\n#include_next <a.h>\n#include \"sub/b.h\"", "second/a.h": "a2",
		"first dir/sub/b.h": "#include \"c.h\"\n#include \"../sub/c.h\"", "first dir/sub/c.h": "#pragma once\nc",
		"second/c.h": "wrong", "second/embedded.h": "wrong",
	})
	cfg := &openclc.Config{
		IncludeDirs: []string{filepath.Join(dir, "first dir"), filepath.Join(dir, "second")},
		Headers:     map[string]string{"embedded.h": "#include \"lib/x.h\"", "lib/x.h": "#include \"y.h\"", "lib/y.h": "y"},
	}
	const source = `#define NAME <a.h>
		#include NAME
		#include "embedded.h"
		#if __has_include(<sub/b.h>) && __has_include("lib/y.h") && !__has_include("absent.h")
		found
		#endif`
	assert.Equal(t, squeeze("a1 a2 c y found"), preprocessed(t, source, cfg))
}

func TestIncludeRefusesPipe(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	_, log, err := openclc.Preprocess("input.cl", `#include "`+pipe+`"`, &openclc.Config{})
	require.ErrorIs(t, err, openclc.ErrFailed)
	assert.Contains(t, log, "not a regular file")
}

func TestSourcesAsPeopleSaveThem(t *testing.T) {
	const source = "#define N \\\n 2\n// comment\nkernel void k(global int *p) {\n  *p = N;\n}"
	want := dump(t, compile(t, source, configure()))
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(source, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(source, "\n", "\r"),
		"byte-order mark": "\xef\xbb\xbf" + source,
		"Latin-1":         strings.Replace(source, "comment", "d\xe9j\xe0 vu \xff", 1),
		"trailing NUL":    source + "\n\x00",
		"final comment":   source + " // no newline",
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, want, dump(t, compile(t, text, configure("-Werror")))) })
	}
}

func dump(t testing.TB, m *ir.Module) string {
	var out strings.Builder
	for _, body := range bodies(t, m) {
		fmt.Fprintln(&out, body)
	}
	return out.String()
}

func TestPreprocessedTextCompilesToTheSame(t *testing.T) {
	accepted, err := os.ReadFile("testdata/check/accepted.cl")
	require.NoError(t, err)
	const source = `#include "accepted.cl"
		#define NEGATIVE -1
		#define EMPTY
		#undef CHAR_BIT
		int again(int a, int CHAR_BIT, int N) {
		#define a a + 1
		#pragma OPENCL FP_CONTRACT OFF
			return a -NEGATIVE +EMPTY+ CHAR_BIT * 0.5f + 0xe EMPTY+1 + "?" "?="[0];
		}`
	var sameRun strings.Builder
	cfg := configure("-DOPTION=1")
	cfg.Headers, cfg.Preprocessed = map[string]string{"accepted.cl": string(accepted)}, &sameRun
	want := dump(t, compile(t, source, cfg))

	text, log, err := openclc.Preprocess("input.cl", source, cfg)
	require.NoError(t, err, log)
	assert.Equal(t, text, sameRun.String())
	assert.Equal(t, want, dump(t, compile(t, text, configure("-Da=error", "-DN=error"))))
}

func TestLogShowsTrails(t *testing.T) {
	cfg := &openclc.Config{Headers: map[string]string{
		"outer.h": "\n#include \"inner.h\"",
		"inner.h": "#define INNER(x) (x + missing)\n#define OUTER INNER(1)\nint f(void) {\n\treturn OUTER; // \x1b[31m\xe9\n}",
	}}
	_, log, err := openclc.Compile("input.cl", `#include "outer.h"`, cfg)
	require.ErrorIs(t, err, openclc.ErrFailed)
	assert.Equal(t, `In file included from input.cl:1:
In file included from outer.h:2:
inner.h:4:9: error: use of undeclared identifier 'missing'
    return OUTER; // <U+001B>[31m<E9>
           ^
inner.h:2:15: note: expanded from macro 'OUTER'
#define OUTER INNER(1)
              ^
inner.h:1:23: note: expanded from macro 'INNER'
#define INNER(x) (x + missing)
                      ^
1 error generated.
`, log)
}

func TestWarningOptions(t *testing.T) {
	const source = "#warning careful"
	_, log, err := openclc.Compile("input.cl", source, configure("-Werror"))
	require.ErrorIs(t, err, openclc.ErrFailed)
	assert.Contains(t, log, "input.cl:1:2: error: careful [-Werror,")

	_, log, err = openclc.Compile("input.cl", source, configure("-Werror", "-w"))
	require.NoError(t, err)
	assert.Empty(t, log)
}
