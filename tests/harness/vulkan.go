package harness

import (
	"errors"
	"fmt"
	"os"
	"testing"
)

// VulkanMain is the body of TestMain in a package that calls Vulkan itself, and
// needs no library. The run fails if the validation layers say anything; their
// check of synchronisation is on too.
func VulkanMain(m *testing.M) {
	status, err := runVulkan(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		status = 1
	}
	os.Exit(status)
}

func runVulkan(m *testing.M) (int, error) {
	dir, err := os.MkdirTemp("", "scoria-test-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	layers, err := enableLayers(dir)
	err = errors.Join(err, os.Setenv("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"))
	if err != nil {
		return 0, err
	}
	return m.Run(), layers.drain()
}
