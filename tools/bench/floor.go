package bench

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"time"

	"scoria/backend/vk/probe"
	"scoria/backend/vk/vulkan"
	"scoria/tools/barevk"
	"scoria/tools/cl"
)

// advanceShader is kernels/advance.cl, written by hand.
var advanceShader = probe.Source{Decorations: `
	OpDecorate %constants Block
	OpMemberDecorate %constants 0 Offset 0`, Declarations: `
	%constants = OpTypeStruct %uint
	%constants_pointer = OpTypePointer PushConstant %constants
	%pushed = OpTypePointer PushConstant %uint
	%push = OpVariable %constants_pointer PushConstant`, Body: `
	%k_at = OpAccessChain %pushed %push %u0
	%k = OpLoad %uint %k_at
	%x_at = OpAccessChain %word %data %u0 %lane
	%x = OpLoad %uint %x_at
	%tripled = OpIMul %uint %x %u3
	%next = OpIAdd %uint %tripled %k
	OpStore %x_at %next`}

// floorLaunches has the rows about start-up and launches that bare Vulkan can do, with the launches in each step.
var floorLaunches = map[string]int{startUp: 0, launchChainRow: chainLength, launchWaitRow: 1}

// MeasureFloor is [Measure] on bare Vulkan, with a spinning wait, on the device whose name is in deviceName.
func MeasureFloor(row Row, options Options, deviceName string) Cell {
	launches, isLaunch := floorLaunches[row.Name]
	kernel, isKernel := floorKernels[row.Name]
	if !isLaunch && !isKernel {
		return Cell{}
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := time.Now()
	device, err := barevk.Open(func(p *vulkan.Properties) bool { return strings.Contains(deviceName, p.Name) })
	if err != nil {
		return failed(err)
	}
	switch {
	case row.Name == startUp:
		return Cell{Samples: []float64{row.Unit.figure(1, time.Since(start))}}
	case isKernel:
		return measureFloorKernel(device, row, options, kernel.shader, kernel.problem(sizer{options.Small}))
	}
	return measureFloorLaunches(device, row, options, launches)
}

// measureFloorKernel submits the launches of a round together, as a queue does.
func measureFloorKernel(device *barevk.Device, row Row, options Options, source floorShader, p problem) Cell {
	groups := p.items / groupSize
	if groups > int(device.GroupCount[0]) || len(p.inputs) >= int(device.StorageBuffers) || p.localBytes > int(device.SharedMemory) ||
		slices.ContainsFunc(p.inputs, func(data []byte) bool { return len(data) > int(device.StorageRange) }) {
		return Cell{Note: "beyond the limits of one dispatch"}
	}
	shader, err := device.NewShader(source.assembly(), append([][]byte{p.output}, p.inputs...)...)
	if err != nil {
		return failed(err)
	}
	scalar := cmp.Or(p.scalar, new(uint32))
	var pending []uint32
	samples := row.sample(workload{operations: p.operations, step: func() { pending = append(pending, *scalar) }}, options.Rounds, func() error {
		err = cmp.Or(err, shader.Run(groups, pending...))
		pending = pending[:0]
		return err
	})
	got, readErr := shader.Read()
	if err := cmp.Or(err, readErr, p.check(got)); err != nil {
		return failed(err)
	}
	return Cell{Samples: samples}
}

func measureFloorLaunches(device *barevk.Device, row Row, options Options, launches int) Cell {
	shader, err := device.NewShader(advanceShader.Assembly(), make([]byte, 4*probe.GroupSize))
	if err != nil {
		return failed(err)
	}
	constants := noise[uint32](launches, 1<<32, 1)
	var want uint32
	samples := row.sample(workload{operations: float64(launches), step: func() {
		err = cmp.Or(err, shader.Run(1, constants...))
		for _, k := range constants {
			want = advance(want, k)
		}
	}}, options.Rounds, func() error { return err })
	got, readErr := shader.Read()
	if err := cmp.Or(err, readErr, equal(cl.Slice[uint32](got), func(int) uint32 { return want })); err != nil {
		return failed(err)
	}
	return Cell{Samples: samples}
}
