package packedenums

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type packed interface {
	~uint8
	ToCL() uint32
	String() string
}

// members checks that a group is dense and that its values survive a round trip, and returns its names.
func members[T packed](fromCL func(uint32) T) func(*testing.T) []string {
	return func(t *testing.T) (names []string) {
		assert.Zero(t, fromCL(0xdead))
		assert.Zero(t, fromCL(T(0).ToCL()))
		for e := T(1); e.ToCL() != invalid; e++ {
			assert.Equal(t, e, fromCL(e.ToCL()), e.String())
			names = append(names, e.String())
		}
		return names
	}
}

func TestRequiredGroups(t *testing.T) {
	groups := map[string]func(*testing.T) []string{
		"PlatformInfo": members(PlatformInfoFromCL), "DeviceInfo": members(DeviceInfoFromCL),
		"ContextInfo": members(ContextInfoFromCL), "CommandQueueInfo": members(CommandQueueInfoFromCL),
		"ExecutionStatus": members(ExecutionStatusFromCL), "MemObjectType": members(MemObjectTypeFromCL),
		"MemInfo": members(MemInfoFromCL), "ImageInfo": members(ImageInfoFromCL), "PipeInfo": members(PipeInfoFromCL),
		"AddressingMode": members(AddressingModeFromCL), "FilterMode": members(FilterModeFromCL),
		"SamplerInfo": members(SamplerInfoFromCL), "ProgramInfo": members(ProgramInfoFromCL),
		"ProgramBuildInfo": members(ProgramBuildInfoFromCL), "KernelInfo": members(KernelInfoFromCL),
		"KernelArgInfo": members(KernelArgInfoFromCL), "KernelWorkGroupInfo": members(KernelWorkGroupInfoFromCL),
		"KernelSubGroupInfo": members(KernelSubGroupInfoFromCL), "KernelExecInfo": members(KernelExecInfoFromCL),
		"EventInfo": members(EventInfoFromCL), "ProfilingInfo": members(ProfilingInfoFromCL),
	}
	table, err := os.ReadFile("testdata/required.tsv")
	require.NoError(t, err)
	required := map[string][]string{}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		group, constant, _ := strings.Cut(line, "\t")
		required[group] = append(required[group], constant)
	}
	require.Len(t, required, len(groups))
	for group, constants := range required {
		t.Run(group, func(t *testing.T) { assert.Subset(t, groups[group](t), constants) })
	}
}

func TestValuesAreOpenCLs(t *testing.T) {
	assert.Equal(t, DeviceName, DeviceInfoFromCL(0x102b))
	assert.Equal(t, Complete, ExecutionStatusFromCL(0))
	assert.Equal(t, int32(-2), int32(BuildError.ToCL()))
	assert.Equal(t, "CL_INVALID_VALUE", Code(-30).String())
}

func TestBitNames(t *testing.T) {
	assert.Equal(t, "CL_MEM_READ_ONLY|CL_MEM_COPY_HOST_PTR|0x100000", (MemReadOnly | MemCopyHostPtr | 1<<20).String())
	assert.Equal(t, "CL_DEVICE_TYPE_ALL", DeviceTypeAll.String())
	assert.Equal(t, "0x0", MapBits(0).String())
}

func TestCodeOf(t *testing.T) {
	assert.Equal(t, Success, CodeOf(nil))
	assert.Equal(t, InvalidKernel, CodeOf(fmt.Errorf("wrapped: %w", InvalidKernel.Errorf("no %s", "kernel"))))
	assert.Equal(t, OutOfResources, CodeOf(errors.New("no code")))
}
