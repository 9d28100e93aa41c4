package frontend

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler"
	"scoria/compiler/layout"
)

var update = flag.Bool("update", false, "rewrite docs/extensions.md")

const pageHead = "<!-- Generated from frontend/extensions_table.go by `go generate ./frontend`. -->" + `

# Extensions

A device lists an extension only where it works; ` + "`clinfo`" + ` shows the list. The tables describe the built-in compiler.
With clspv a device has fewer extensions of the language. [The OpenCL API](api.md) has the limits of the API extensions.

## Supported

| Extension | Needs from Vulkan |
|---|---|
`

func extensionsPage() string {
	var supported, absent []string
	for _, row := range Extensions() {
		for name := range strings.FieldsSeq(row.Names) {
			if row.Absent == "" {
				supported = append(supported, fmt.Sprintf("| `%s` | %s |\n", name, cmp.Or(row.Needs, "nothing")))
			} else {
				absent = append(absent, fmt.Sprintf("| `%s` | %s |\n", name, row.Absent))
			}
		}
	}
	slices.Sort(supported)
	slices.Sort(absent)
	return pageHead + strings.Join(supported, "") + "\n## Not supported\n\n| Extension | Why not |\n|---|---|\n" + strings.Join(absent, "")
}

func TestExtensionsPageIsCurrent(t *testing.T) {
	const path = "../docs/extensions.md"
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(extensionsPage()), 0o644))
	}
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, extensionsPage(), string(page), "run go generate ./frontend")
}

func namesIn(rows []Extension) (all []string) {
	for _, row := range rows {
		all = append(all, strings.Fields(row.Names)...)
	}
	return all
}

func TestTableHasEachSoughtExtensionOnce(t *testing.T) {
	all := namesIn(Extensions())
	// The second list has the registry's names that start with cl_khr or cl_ext.
	for _, list := range []string{"testdata/sought-extensions.txt", "testdata/khronos-extensions.txt"} {
		sought, err := os.ReadFile(list)
		require.NoError(t, err)
		for name := range strings.FieldsSeq(string(sought)) {
			assert.True(t, slices.Contains(all, name), "the table lacks %s", name)
		}
	}
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(all))), len(all))
}

func TestTableAgreesWithTheCompiler(t *testing.T) {
	float := layout.Float{Supported: true}
	richest := layout.Target{Capabilities: layout.Capabilities{
		DeviceAddresses: true, Int8: true, Int16: true, Int64: true, Int64Atomics: true, Images: true, Embedded: true, DeviceClock: true,
		Float16: float, Float32: float, Float64: float, SubgroupSize: 32, SubgroupOps: ^layout.SubgroupOps(0),
	}}
	var compiled []string
	caps := compiler.New(richest, compiler.Config{}).Capabilities()
	for _, n := range slices.Concat(caps.Extensions, caps.Unlisted) {
		compiled = append(compiled, n.Name)
	}
	assert.Subset(t, compiled, namesIn(languageExtensions), "the table claims what the compiler lacks")
	assert.Subset(t, namesIn(slices.Concat(runtimeExtensions, languageExtensions)), compiled, "the table lacks a row")
}
