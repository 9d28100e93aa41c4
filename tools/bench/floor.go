package bench

import (
	"cmp"
	"runtime"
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

// floorLaunches has the rows that bare Vulkan can do, with the launches in each step.
var floorLaunches = map[string]int{startUp: 0, launchChainRow: chainLength, launchWaitRow: 1}

// MeasureFloor is [Measure] on bare Vulkan, with a spinning wait, on the device whose name is in deviceName.
func MeasureFloor(row Row, options Options, deviceName string) Cell {
	launches, ok := floorLaunches[row.Name]
	if !ok {
		return Cell{}
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := time.Now()
	device, err := barevk.Open(func(p *vulkan.Properties) bool { return strings.Contains(deviceName, p.Name) })
	if err != nil {
		return failed(err)
	}
	if row.Name == startUp {
		return Cell{Samples: []float64{row.Unit.figure(1, time.Since(start))}}
	}
	shader, err := device.NewShader(advanceShader.Assembly(), make([]byte, 4*probe.GroupSize))
	if err != nil {
		return failed(err)
	}
	constants := noise[uint32](launches, 1<<32, 1)
	var want uint32
	samples := row.sample(workload{operations: float64(launches), step: func() {
		err = cmp.Or(err, shader.Run(constants...))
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
