package hosting

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
	"scoria/tests/hosts"
)

func TestImportingFrames(t *testing.T) {
	layer := hosts.BuildImportLayer(t)
	program := layer.Build(t, "import_frames")
	const linux = "no-hardware-buffers "
	// The layer takes any pitch that is a multiple of 64 with a modifier, and without one only 256. A row has 200 bytes.
	for name, c := range map[string]struct{ driver, profile, args string }{
		"modifier":                 {linux, "", "dma-buf-images 320 both 256 both 200 neither"},
		"modifier without storage": {linux + "no-linear-storage", "", "dma-buf-images 320 reads"},
		"linear tiling":            {linux + "no-modifiers", "", "dma-buf-images 256 reads-at-least 320 neither"},
		"only buffers":             {linux + "no-modifiers no-linear-tiling no-foreign", "", "dma-buf-images 256 neither"},
		"dma-bufs":                 {linux, "", "dma-bufs"},
		"dedicated dma-bufs":       {linux + "dedicated-buffers", "turnip", "dma-bufs"},
		"hardware buffers":         {"no-dma-buf", "adreno6xx", "hardware-buffers"},
		"dedicated blobs":          {"no-dma-buf dedicated-buffers", "", "hardware-buffers"},
		"frames as buffers":        {"", "mali-valhall", "hardware-buffers-by-dma-buf"},
	} {
		t.Run(name, func(t *testing.T) {
			hosts.Run(t, append(layer.Env(c.driver), "SCORIA_PROFILE="+c.profile), program, strings.Fields(c.args)...)
		})
	}

	t.Run("the layer notices mistakes", func(t *testing.T) {
		mistakes := layer.Build(t, "import_mistakes", "-lvulkan")
		env := append(layer.Env(""), "VK_INSTANCE_LAYERS=VK_LAYER_SCORIA_imports")
		hosts.Run(t, env, mistakes, "none")
		for mistake, rule := range map[string]string{
			"extension": "01387", "tiling": "00990", "requirements": "04004", "size": "02383", "dedication": "02384",
			"extent": "02388", "usage": "02390", "layout": "discards the frame", "family": "the same driver", "owner": "only the owner",
		} {
			result := harness.Exec(t, env, mistakes, mistake)
			assert.Error(t, result.Err, mistake)
			assert.Contains(t, result.Stderr, rule, mistake)
		}
	})
}
