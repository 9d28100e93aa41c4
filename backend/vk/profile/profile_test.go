package profile

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"scoria/backend/vk/vulkan"
)

// The two samples describe one made-up device.
var samples = []string{"viewer.json", "vulkaninfo.json"}

// sample returns a sample's text, with pairs of old and new text replaced.
func sample(t testing.TB, name string, edits ...string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	text := string(data)
	for i := 0; i < len(edits); i += 2 {
		require.Contains(t, text, edits[i])
		text = strings.ReplaceAll(text, edits[i], edits[i+1])
	}
	return text
}

func parsed(t *testing.T, text string) *vulkan.Description {
	d, err := parse([]byte(text))
	require.NoError(t, err)
	return d
}

func TestBothFormsDescribeTheDevice(t *testing.T) {
	for _, name := range samples {
		t.Run(name, func(t *testing.T) {
			p, err := Find(filepath.Join("testdata", name))
			require.NoError(t, err)
			d := &p.Device
			assert.Equal(t, name, p.Name)
			assert.Equal(t, "Toaster 9", d.Name)
			assert.Equal(t, vulkan.IntegratedGPU, d.Type)
			assert.Equal(t, vulkan.Version11, d.Version)
			assert.True(t, p.Truncates())
			assert.Equal(t, map[string]bool{
				"VK_KHR_shader_float_controls": true, "shaderInt16": true, "bufferDeviceAddress": true, "shaderRoundingModeRTZFloat32": true,
			}, d.Offers)
			assert.Subset(t, d.Properties, map[string][]uint64{
				"maxComputeWorkGroupSize": {192, 192, 64}, "maxPerStageDescriptorSamplers": {1<<32 - 1}, "minStorageBufferOffsetAlignment": {128},
				vulkan.SubgroupOperations: {9}, vulkan.RoundingIndependence: {uint64(vulkan.IndependentNone)},
			})
			assert.Equal(t, map[vulkan.Format]vulkan.FormatProperties{
				vulkan.RGBA8UNorm: {
					Optimal: vulkan.CanSample | vulkan.CanFilter | vulkan.CanStore, Linear: vulkan.CanSample, Buffer: vulkan.CanFetchTexels | vulkan.CanStoreTexels,
				},
				vulkan.RGBA32SFloat: {Optimal: vulkan.CanSample | vulkan.CanStore, Buffer: vulkan.CanFetchTexels},
			}, d.Formats)
			assert.Equal(t, []vulkan.ComputeFamily{{Graphics: true, TimestampBits: 48}}, d.QueueFamilies)
		})
	}
}

func TestWhatTheFormsLeaveOut(t *testing.T) {
	const mappable = vulkan.DeviceLocal | vulkan.HostVisible
	assert.Equal(t, []vulkan.MemoryType{{Flags: mappable | vulkan.HostCoherent, HeapSize: 1 << 30}, {Flags: mappable | vulkan.HostCached, HeapSize: 1 << 30}},
		parsed(t, sample(t, "viewer.json")).MemoryTypes)
	assert.Nil(t, parsed(t, sample(t, "vulkaninfo.json")).MemoryTypes)

	exported := parsed(t, sample(t, "vulkaninfo.json", `"deviceName": "Toaster 9", "deviceType": "VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU",`, ""))
	assert.Equal(t, "Toaster 9", exported.Name, "the site's export has the name only in its label")
	assert.Equal(t, vulkan.IntegratedGPU, exported.Type)
}

func TestLookAlikesCountForNothing(t *testing.T) {
	assert.False(t, parsed(t, sample(t, "viewer.json", "VK_KHR_buffer_device", "VK_EXT_buffer_device")).Offers["bufferDeviceAddress"])
	assert.False(t, parsed(t, sample(t, "vulkaninfo.json", "AddressFeatures", "AddressFeaturesEXT")).Offers["bufferDeviceAddress"])
	fragmentsOnly := parsed(t, sample(t, "viewer.json", `"supportedStages": 48`, `"supportedStages": 16`))
	assert.Equal(t, []uint64{0}, fragmentsOnly.Properties[vulkan.SubgroupOperations])
	assert.Equal(t, "Toaster [2J", parsed(t, sample(t, "viewer.json", "Toaster 9", `Toaster\u001b[2J`)).Name)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, name := range samples {
		clean := sample(t, name)
		windows := strings.ReplaceAll(clean, "\n", "\r\n")
		powerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("WARNING: [Loader Message]\r\n" + windows)
		require.NoError(t, err)
		for form, text := range map[string]string{
			"BOM": "\ufeff" + clean, "CRLF": windows, "PowerShell": powerShell, "one line": strings.ReplaceAll(clean, "\n", " "),
			"warnings": "'DISPLAY' is not set\nWARNING: layer {old}\n\n" + clean + "error: XDG_RUNTIME_DIR is not set\n",
		} {
			assert.Equal(t, parsed(t, clean), parsed(t, text), "%s: %s", name, form)
		}
	}
}

func TestBadReportsNameTheCause(t *testing.T) {
	viewer := func(edits ...string) string { return sample(t, "viewer.json", edits...) }
	for _, c := range []struct{ text, want string }{
		{"", "has no JSON object"},
		{"Device Properties and Extensions:\nGPU0:\n", "run vulkaninfo --json -o FILE"},
		{`{"name": "package"}`, "neither a report from vulkan.gpuinfo.org nor the output of vulkaninfo --json"},
		{`{"VkPhysicalDeviceProperties": {}}`, "old form"},
		{`{"capabilities": {}, "profiles": {"a": {}, "b": {}}}`, "exactly one device"},
		{viewer()[:500], "ends in the middle"},
		{"a warning\n" + viewer(`"deviceType": 1,`, `"deviceType": 1,,`), "line 4 is not valid JSON"},
		{viewer(`"extensions": [`, `"extensions": 3, "other": [`), `"Extensions" cannot be a JSON number`},
		{viewer("52.5", strings.Repeat("[", 20)+strings.Repeat("]", 20)), "nested more deeply"},
		{viewer(`"limits"`, `"borders"`), "lacks the device's apiVersion or its limits"},
		{viewer("4198400", "4194304"), "has Vulkan 1.0, and Scoria needs 1.1"},
		{viewer(`"queueFlags": 7`, `"queueFlags": 1`), "no queue that can compute"},
		{viewer(`Invocations": 192`, `Invocations": 0`), "maxComputeWorkGroupInvocations is 0, below the least that a device may have, 128"},
		{viewer(`Invocations": 192`, `Invocations": "many"`), "maxComputeWorkGroupInvocations is not of the form 128"},
		{viewer("[192, 192, 64]", "[192, 192]"), "maxComputeWorkGroupSize is not of the form 128 128 64"},
		{viewer("0x80", "0x81"), "minStorageBufferOffsetAlignment is not a power of two"},
		{viewer(`"heapIndex": 0, "propertyFlags": 11`, `"heapIndex": 1, "propertyFlags": 11`), "memory type 1 has no heap"},
		{viewer(`"propertyFlags": 7`, `"propertyFlags": 1`), "lacks device-local or host-coherent memory"},
	} {
		_, err := parse([]byte(c.text))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	dir := t.TempDir()
	pipe, huge := filepath.Join(dir, "pipe"), filepath.Join(dir, "huge.json")
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	require.NoError(t, os.WriteFile(huge, nil, 0o600))
	require.NoError(t, os.Truncate(huge, MaxFileSize+1))
	for name, want := range map[string]string{
		"adreno": "no such file, and it is not one of adreno6xx, adreno7xx", dir: "not a regular file", pipe: "not a regular file", huge: "at most 16 MiB",
	} {
		_, err := Find(name)
		assert.ErrorContains(t, err, want)
	}
}

func TestBuiltInProfiles(t *testing.T) {
	assert.Subset(t, Names(), []string{"minimal", "adreno6xx", "adreno7xx", "mali-bifrost", "mali-valhall", "powervr", "discrete"})
	for _, name := range Names() {
		p, err := Find(strings.ToUpper(name))
		require.NoError(t, err)
		assert.Equal(t, name, p.Name)
		assert.NotZero(t, p.Device.Type, name)
		assert.NoError(t, checkMemory(p.Device.MemoryTypes), name)
		assert.Equal(t, strings.HasPrefix(name, "powervr"), p.Truncates(), name)
	}
}

func FuzzReport(f *testing.F) {
	for _, name := range samples {
		f.Add([]byte(sample(f, name)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := parse(data)
		if err != nil {
			require.NotContains(t, err.Error(), "\x1b")
			return
		}
		require.GreaterOrEqual(t, d.Version, vulkan.Version10)
		require.Equal(t, printable(d.Name), d.Name)
		require.NotEmpty(t, d.QueueFamilies)
	})
}
