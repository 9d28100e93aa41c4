package openclc_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoria/compiler/openclc"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
)

// seed adds each test file, and each of its lines, which are mostly declarations that stand alone.
func seed(f *testing.F, pattern string) {
	paths, err := filepath.Glob(filepath.Join("testdata/check", pattern))
	require.NoError(f, err)
	require.NotEmpty(f, paths)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(string(content))
		for line := range strings.Lines(string(content)) {
			code, _, _ := strings.Cut(line, "//")
			f.Add(code)
		}
	}
}

// skipIncludes keeps the fuzzer from reading this machine's files.
func skipIncludes(t *testing.T, text string) {
	if clean := source.NewText(text).Clean; strings.Contains(clean, "include") || strings.Contains(clean, "import") {
		t.Skip("it may read any file")
	}
}

// FuzzPreprocess checks that preprocessed text is a fixed point.
func FuzzPreprocess(f *testing.F) {
	seed(f, "preprocessor.cl")
	for _, c := range macroCases {
		f.Add(c.source)
	}
	f.Fuzz(func(t *testing.T, text string) {
		skipIncludes(t, text)
		once, log, err := openclc.Preprocess("input.cl", text, &openclc.Config{})
		if err != nil {
			require.Contains(t, log, "error")
			return
		}
		twice, log, err := openclc.Preprocess("input.cl", once, &openclc.Config{})
		// Stray characters, which no valid program has, may be read differently.
		if !strings.ContainsAny(lineMarkers.ReplaceAllString(once, ""), `#\?'"`) {
			require.NoError(t, err, log)
			require.Equal(t, squeeze(lineMarkers.ReplaceAllString(once, "")), squeeze(lineMarkers.ReplaceAllString(twice, "")))
		}
	})
}

// FuzzParse checks that the parser gets to the end of any tokens.
func FuzzParse(f *testing.F) {
	seed(f, "[as]*.cl")
	f.Fuzz(func(t *testing.T, text string) {
		log := &source.Log{Map: &source.Map{}}
		file := log.Map.AddFile("input.cl", source.NewText(text), source.Pos{})
		lexer := token.NewLexer(file.Clean, file.Base, token.NewTable(), log)
		read := func() token.Token {
			tok := lexer.Next()
			if tok.Kind == token.Ident {
				tok.Kind = tok.Sym.Keyword
			}
			return tok
		}
		valid := log.Run(func() {
			for d := range syntax.NewParser(read, func(name string) bool { return name == "float4" }, log).Declarations {
				require.NotZero(t, d.Pos())
			}
		})
		if valid {
			require.Equal(t, len(file.Clean), lexer.Offset)
		} else {
			require.Contains(t, log.String(), "error")
		}
	})
}

// FuzzCompile checks that whatever the checker accepts gives well-formed IR.
func FuzzCompile(f *testing.F) {
	seed(f, "*.cl")
	f.Fuzz(func(t *testing.T, text string) {
		skipIncludes(t, text)
		m, log, err := openclc.Compile("input.cl", text, configure([]string{"-cl-std=CL1.2", "-cl-std=CL3.0"}[len(text)%2]))
		if err != nil {
			require.Contains(t, log, "error")
			return
		}
		bodies(t, m)
	})
}

var (
	comment = regexp.MustCompile(`//.*|(?m)^#.*`)
	// tokenClasses captures names, numbers and operators, in that order.
	tokenClasses = regexp.MustCompile(`([A-Za-z_]\w*)|(\d[\w.]*)|([-+*/%&|^~!<>=]+)|"[^"]*"|\S`)
)

// TestMutants replaces tokens of a valid program by others of their class. Far
// more of these get past the parser than do the fuzzer's changes of bytes.
func TestMutants(t *testing.T) {
	content, err := os.ReadFile("testdata/check/accepted.cl")
	require.NoError(t, err)
	var words []string
	var classOf []int
	classes := map[int][]string{}
	for _, m := range tokenClasses.FindAllStringSubmatch(comment.ReplaceAllString(string(content), ""), -1) {
		class := slices.Index(m[1:], m[0])
		words, classOf, classes[class] = append(words, m[0]), append(classOf, class), append(classes[class], m[0])
	}
	rapid.Check(t, func(t *rapid.T) {
		// rapid favours small numbers, and every token should have the same chance.
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "stream")))
		mutant := slices.Clone(words)
		for range 1 + random.IntN(3) {
			i := random.IntN(len(words))
			mutant[i] = classes[classOf[i]][random.IntN(len(classes[classOf[i]]))]
		}
		text := strings.Join(mutant, " ")
		t.Log(text)
		m, log, err := openclc.Compile("input.cl", text, configure(rapid.SampledFrom([]string{"", "-cl-std=CL3.0"}).Draw(t, "version")))
		if err != nil {
			require.Contains(t, log, "error")
			return
		}
		bodies(t, m)
	})
}
