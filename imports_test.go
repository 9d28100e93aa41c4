package scoria

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers says what each tree of packages may import from the module, and "C" if it may use cgo.
// "x/..." is x and all below it. The first row that matches a package applies.
var layers = []struct {
	packages string
	may      []string
}{
	{"icd_export/...", []string{"C", "icd_export/...", "validation", "frontend/...", "packedenums", "backend/...", "compiler/layout", "internal/..."}},
	{"validation/...", []string{"frontend/...", "packedenums", "backend", "compiler/layout", "internal/..."}},
	{"frontend/...", []string{"frontend/...", "packedenums", "backend", "compiler", "compiler/layout", "internal/..."}},
	{"packedenums/...", nil},
	{"backend", []string{"compiler/layout", "packedenums"}},
	{"backend/vk", []string{"backend/...", "compiler/layout", "compiler/spirv/spv", "packedenums", "internal/..."}},
	{"backend/vk/probe", []string{"backend", "compiler/layout", "compiler/spirv/spv", "internal/..."}},
	{"backend/vk/printf", []string{"C", "compiler/layout", "compiler/printf", "internal/..."}},
	{"backend/vk/...", []string{"C", "backend/...", "compiler/layout", "compiler/spirv/spv", "internal/..."}},
	{"compiler/layout", nil},
	{"compiler/printf", nil},
	{"compiler/ir/...", []string{"compiler/ir", "compiler/layout", "internal/half"}},
	{"compiler/spirv/spv", nil},
	{"compiler/spirv/tools", []string{"C", "compiler/spirv/spv"}},
	{"compiler/clspv", []string{"compiler/layout", "compiler/spirv/spv", "compiler/spirv/tools", "internal/round"}},
	{"compiler/spirv", onIR()},
	{"compiler/openclc/...", onIR("compiler/openclc/...", "compiler/printf")},
	{"compiler/builtins", onIR("compiler/openclc", "compiler/rewrite", "compiler/spirv")},
	// The interpreter judges the optimiser, so it shares no code with it.
	{"compiler/interpret", onIR("internal/half")},
	{"compiler/emit", onIR()},
	{"compiler/analysis", onIR()},
	{"compiler/rewrite", onIR("compiler/analysis")},
	{"compiler/opt", onIR("compiler/analysis", "compiler/rewrite")},
	{"compiler/lower", onIR("compiler/analysis", "compiler/rewrite", "compiler/emit", "compiler/printf")},
	{"compiler/quirks", onIR("compiler/analysis", "compiler/rewrite", "compiler/lower")},
	{"compiler/sanitize", onIR("compiler/analysis", "compiler/rewrite", "compiler/lower")},
	{"compiler/pipeline", onIR("compiler/analysis", "compiler/rewrite", "compiler/opt", "compiler/lower", "compiler/quirks", "compiler/sanitize")},
	{"compiler", onIR("compiler/builtins", "compiler/clspv", "compiler/openclc", "compiler/pipeline", "compiler/spirv/...", "internal/...")},
	{"internal/...", []string{"C", "internal/..."}},
	{"conformance/...", []string{"conformance/...", "tools/child"}},
	// The client and the harness see the driver only from outside, as an application does.
	{"tools/cl/...", []string{"C"}},
	{"tests/...", []string{"tests/harness", "tools/cl", "tools/icd"}},
	// The exporter needs the launch that the library would make, and no run of it.
	{"tools/export", []string{"tools/...", "validation", "frontend", "packedenums", "compiler/...", "backend/...", "internal/..."}},
	// Only C can fork as a host does.
	{"tools/doctor", []string{"C", "tools/...", "compiler/...", "backend/...", "internal/..."}},
	{"tools/...", []string{"tools/...", "compiler/...", "backend/...", "internal/..."}},
	{"cmd/...", []string{"tools/...", "conformance/...", "compiler/...", "backend/...", "internal/..."}},
	{"examples/...", nil},
	{".", nil},
}

// onIR returns what every package that works on the IR may import, and more.
func onIR(more ...string) []string {
	return append([]string{"compiler/ir", "compiler/layout", "compiler/spirv/spv", "internal/round"}, more...)
}

func matches(pattern, pkg string) bool {
	tree, isTree := strings.CutSuffix(pattern, "/...")
	return pkg == tree || isTree && strings.HasPrefix(pkg, tree+"/")
}

func mayImport(pkg, imported string) bool {
	for _, layer := range layers {
		if matches(layer.packages, pkg) {
			return slices.ContainsFunc(layer.may, func(pattern string) bool { return matches(pattern, imported) })
		}
	}
	return false
}

// TestImportDirections parses the files itself, so that it also sees those of other systems.
func TestImportDirections(t *testing.T) {
	checked := 0
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && path != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata" || path == "build") {
			return fs.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		for _, imported := range moduleImports(t, path) {
			checked++
			assert.True(t, mayImport(filepath.Dir(path), imported), "%s must not import %s", path, imported)
		}
		return nil
	}))
	assert.Positive(t, checked)
}

func moduleImports(t *testing.T, path string) []string {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
	require.NoError(t, err)
	var imports []string
	for _, spec := range file.Imports {
		name, err := strconv.Unquote(spec.Path.Value)
		require.NoError(t, err)
		if inside, ok := strings.CutPrefix(name, "scoria/"); ok || name == "C" {
			imports = append(imports, inside)
		}
	}
	return imports
}

func TestWrongDirectionsAreRefused(t *testing.T) {
	for _, edge := range [][2]string{
		{"frontend", "validation"},
		{"frontend", "backend/vk"},
		{"frontend", "C"},
		{"backend/vk", "frontend"},
		{"backend/vk", "compiler"},
		{"backend/vk", "compiler/ir"},
		{"compiler/pipeline", "backend"},
		{"compiler/analysis", "compiler/rewrite"},
		{"compiler/interpret", "compiler/rewrite"},
		{"compiler/opt", "compiler/lower"},
		{"compiler/lower", "compiler/quirks"},
		{"frontend", "tests/harness"},
		{"frontend", "tools/cl"},
		{"internal/log", "frontend"},
		{"unlisted", "backend"},
	} {
		assert.False(t, mayImport(edge[0], edge[1]), "%s imports %s", edge[0], edge[1])
	}
}
