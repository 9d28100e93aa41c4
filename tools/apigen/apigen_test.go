package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOutputIsCurrent(t *testing.T) {
	if os.Getenv("OPENCL_REGISTRY") == "" {
		t.Skip("OPENCL_REGISTRY and OPENCL_ICD_HEADER do not name the Khronos files")
	}
	files, err := generate(os.Getenv("OPENCL_REGISTRY"), os.Getenv("OPENCL_ICD_HEADER"))
	require.NoError(t, err)
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join("../..", name))
		require.NoError(t, err)
		assert.Equal(t, string(want), string(got), "%s is stale: run go generate ./packedenums", name)
	}
}

// The table is generated from a newer header than the loader may have been built with.
func TestDispatchTableExtendsTheInstalledHeaders(t *testing.T) {
	header, err := os.ReadFile("/usr/include/CL/cl_icd.h")
	if err != nil {
		t.Skip("the OpenCL headers are not installed")
	}
	stubs, err := os.ReadFile("../../icd_export/entry_points_gen.c")
	require.NoError(t, err)
	want, got := slotsIn(header), []string{}
	for _, m := range regexp.MustCompile(`(?m)^\t(?:\(scoria_function\)entry_|SCORIA_ICD2_TAG, // )(\w+),?$`).FindAllSubmatch(stubs, -1) {
		got = append(got, string(m[1]))
	}
	require.Contains(t, want, "clSetContextDestructorCallback")
	require.GreaterOrEqual(t, len(got), len(want))
	assert.Equal(t, want, got[:len(want)])
}

func TestCamel(t *testing.T) {
	for name, want := range map[string]string{
		"CL_DEVICE_VENDOR_ID":         "DeviceVendorID",
		"CL_DEVICE_IMAGE2D_MAX_WIDTH": "DeviceImage2DMaxWidth",
		"CL_COMMAND_NDRANGE_KERNEL":   "CommandNDRangeKernel",
	} {
		assert.Equal(t, want, camel(name))
	}
}
