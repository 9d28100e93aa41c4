package compiler

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/openclc"
)

func TestSplitWords(t *testing.T) {
	for text, want := range map[string][]string{
		"":                         nil,
		" -w\t-g\r\n":              {"-w", "-g"},
		`-I "a b" -I"c d"`:         {"-I", "a b", "-Ic d"},
		`-I 'a b' -I'c d' -Ie\ f`:  {"-I", "a b", "-Ic d", "-Ie f"},
		`-DT="unsigned int"`:       {"-DT=unsigned int"},
		`-DS=\"text\" "-DU=\"a\""`: {`-DS="text"`, `-DU="a"`},
		`-DC='x' -DN='\n'`:         {"-DC='x'", `-DN='\n'`},
		`-I C:\dir $(x) ;`:         {"-I", `C:\dir`, "$(x)", ";"},
		`-I ""`:                    {"-I", ""},
	} {
		got, err := splitWords(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func TestParseOptions(t *testing.T) {
	o, err := parseOptions(`-D A -DB=2 -DE= -D "F(x, y)=(x == y)" -U A -I inc -cl-std=CL1.1 -cl-std=CL3.0 -cl-fast-relaxed-math`, compiling)
	require.NoError(t, err)
	assert.Equal(t, []openclc.Macro{
		{Name: "A", Value: "1"}, {Name: "B", Value: "2"}, {Name: "E"},
		{Name: "F(x, y)", Value: "(x == y)"}, {Name: "A", Value: "1", Undefine: true},
	}, o.macros)
	assert.Equal(t, []string{"inc"}, o.includeDirs)
	assert.Equal(t, openclc.CL30, o.version)
	assert.Equal(t, relaxedMath|unsafeMath|finiteMath|madEnable, o.flags)
	assert.Equal(t, []string{"-cl-std=CL3.0", "-cl-fast-relaxed-math"}, o.kept)
	assert.Empty(t, o.notes)
}

func TestMacroNameEndsAtPunctuation(t *testing.T) {
	o, err := parseOptions(`-DGPU_1,_256 -DA-b=2 -D "C 3"`, compiling)
	require.NoError(t, err)
	assert.Equal(t, []openclc.Macro{{Name: "GPU_1", Value: ",_256 1"}, {Name: "A", Value: "-b 2"}, {Name: "C", Value: " 3 1"}}, o.macros)
	assert.Contains(t, o.notes, `in "-DA-b=2" the name of the macro is "A"`)
}

func TestVendorOptionsGetANote(t *testing.T) {
	for _, text := range []string{
		"-cl-nv-verbose", "-cl-nv-maxrregcount=64", "-cl-nv-maxrregcount 64", "-cl-intel-greater-than-4GB-buffer-required",
		"-qcom-accelerate-16-bit", "-O3", "-fno-bin-source", "-Wno-unused-variable",
	} {
		o, err := parseOptions(text+" -w", compiling)
		require.NoError(t, err, text)
		assert.Contains(t, o.notes, strings.Fields(text)[0])
		assert.Equal(t, []string{"-w"}, o.kept)
	}
}

func TestBadOptions(t *testing.T) {
	for _, test := range []struct {
		text string
		at   stage
		want string
	}{
		{"-cl-nonsense", compiling, `unknown option "-cl-nonsense"`},
		{"word", compiling, "unknown option"},
		{"-D", compiling, "needs a value"},
		{"-D 1x", compiling, "not the name of a macro"},
		{"-DF(x=1", compiling, "not the name of a macro"},
		{`-I "open`, compiling, "not closed"},
		{"-cl-std=CL1.5", compiling, "not a version"},
		{"-cl-std=CLC++2021", compiling, "clCreateProgramWithIL"},
		{"-create-library", compiling, "unknown option"},
		{"-DX", linking, "not an option of the linker"},
		{"-enable-link-options", linking, "needs -create-library"},
	} {
		_, err := parseOptions(test.text, test.at)
		assert.ErrorContains(t, err, test.want, test.text)
	}
}

// What a binary keeps of the options must mean the same when it is parsed again.
func TestSplitOptionsKeepsSpellings(t *testing.T) {
	options, err := SplitOptions(`-D  "A=a b" -abacus -I -D -cl-nv-arch sm_80 -cl-nv-arch -I'c d'`)
	require.NoError(t, err)
	assert.Equal(t, []string{`-D "A=a b"`, "-abacus", "-I -D", "-cl-nv-arch sm_80", "-cl-nv-arch", "-I'c d'"}, options)
}

func FuzzOptions(f *testing.F) {
	f.Add(`-D "F(x)=x" -I'a b' -cl-std=CL3.0 -cl-mad-enable -cl-nv-arch sm_80 -Werror`)
	f.Add(`-DS=\"\\ " -U`)
	f.Fuzz(func(t *testing.T, text string) {
		if options, err := SplitOptions(text); err == nil {
			words, _ := splitWords(text)
			joined, _ := splitWords(strings.Join(options, " "))
			assert.Equal(t, words, joined)
		}
		o, err := parseOptions(text, compiling)
		if err != nil {
			return
		}
		again, err := parseOptions(strings.Join(o.kept, " "), compiling)
		require.NoError(t, err)
		assert.Equal(t, o.flags, again.flags)
		assert.Equal(t, o.version, again.version)
	})
}
