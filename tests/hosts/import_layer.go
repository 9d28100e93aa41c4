package hosts

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
)

// An ImportLayer is the folder of the Vulkan layer in testdata/import_layer, which provides dma-bufs and hardware buffers.
type ImportLayer string

// BuildImportLayer compiles the layer.
func BuildImportLayer(t *testing.T) ImportLayer {
	if _, err := os.Stat("/usr/include/vulkan/vk_layer.h"); err != nil {
		t.Skip("no Vulkan headers")
	}
	dir := t.TempDir()
	layer, err := fs.Sub(sources, "testdata/import_layer")
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(dir, layer))
	files, err := filepath.Glob(filepath.Join(dir, "*.c"))
	require.NoError(t, err)
	built := harness.BuildC(t, "", append(files, "-shared", "-fPIC", "-Wl,-soname,libnativewindow.so")...)
	require.NoError(t, os.Rename(built, filepath.Join(dir, "libnativewindow.so")))
	return ImportLayer(dir)
}

// Build compiles a program that makes frames.
func (l ImportLayer) Build(t *testing.T, name string, flags ...string) string {
	dir := string(l)
	return Build(t, name, append(flags, "-lOpenCL", "-I"+dir, "-L"+dir, "-lnativewindow", "-Wl,-rpath,"+dir)...)
}

// Env returns the environment in which the layer runs with some options. The validation layers come after it, and
// check what it does. For an imitated driver without hardware buffers, which only their Android build knows, they
// come before it, and check its callers.
func (l ImportLayer) Env(options string) []string {
	names := []string{"VK_LAYER_SCORIA_imports", os.Getenv("VK_INSTANCE_LAYERS")}
	folders := []string{string(l), "/usr/share/vulkan/explicit_layer.d:/usr/local/share/vulkan/explicit_layer.d:/etc/vulkan/explicit_layer.d"}
	if strings.Contains(options, "no-hardware-buffers") {
		// Some loaders go by the order of the names, and some by that of the folders.
		slices.Reverse(names)
		slices.Reverse(folders)
	}
	return []string{
		"IMPORT_LAYER=" + options, "VK_LAYER_PATH=" + strings.Join(folders, ":"),
		"VK_INSTANCE_LAYERS=" + strings.Trim(strings.Join(names, ":"), ":"),
	}
}
