package builtins

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

func hasDeviceClock(t *layout.Target) bool { return t.DeviceClock }
func hasClock(t *layout.Target) bool       { return t.SubgroupClock || t.DeviceClock }

var readClock = &ir.Native{
	Name: "clock", Opcode: uint32(spv.OpReadClockKHR), Volatile: true,
	Capabilities: []uint32{uint32(spv.CapabilityShaderClockKHR)}, Extension: "SPV_KHR_shader_clock",
}

// Vulkan has no clock for a work-group. The device's serves for any narrower scope.
func clockFamilies() []family {
	device := func(*layout.Target) spv.Scope { return spv.ScopeDevice }
	subgroup := func(t *layout.Target) spv.Scope { return choose(t.SubgroupClock, spv.ScopeSubgroup, spv.ScopeDevice) }
	return slices.Concat(
		where(hasDeviceClock, slices.Concat(clocks("device", device), clocks("work_group", device))...),
		where(hasClock, clocks("sub_group", subgroup)...),
	)
}

func clocks(name string, scope func(*layout.Target) spv.Scope) []family {
	halves := func(e *emitter) *ir.Value {
		return e.Native(readClock, ir.I32.Vector(2), e.i32(int(scope(&e.lib.target))))
	}
	return []family{
		plain("clock_read_hilo_"+name, "uint2()", nullary(halves)),
		plain("clock_read_"+name, "ulong()", nullary(func(e *emitter) *ir.Value { return e.Bitcast(halves(e), ir.I64) })),
	}
}
