package compiler

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/compiler/layout"
)

func TestKernelsAskForTheNearestSubgroupsOfTheHardware(t *testing.T) {
	control := layout.SubgroupControl{MinSize: 16, MaxSize: 32, MaxCount: 4}
	for _, c := range []struct {
		control                   layout.SubgroupControl
		ordered                   bool
		required, hardware, limit uint32
		usesMemory                bool
	}{
		{ordered: true, required: 32, hardware: 32},
		{ordered: true, required: 8, hardware: 32},
		{ordered: true, required: 64, hardware: 32, usesMemory: true},
		{ordered: true, required: 1},
		{required: 32, hardware: 32},
		{required: 8, usesMemory: true},
		{control: control, required: 16, hardware: 16, limit: 64},
		{control: control, ordered: true, required: 8, hardware: 16, limit: 64},
		{control: control, ordered: true, required: 128, hardware: 32, limit: 128, usesMemory: true},
	} {
		target := testTarget
		target.MaxGroupSize, target.SubgroupSize, target.SubgroupOps = 256, 32, ^layout.SubgroupOps(0)
		target.SubgroupControl, target.OrderedSubgroups = c.control, layout.Known(c.ordered)
		p := build(t, New(target, Config{Check: true}), Source(fmt.Sprintf(`__attribute__((intel_reqd_sub_group_size(%d)))
			kernel void k(global int *p) {
				p += get_global_id(0);
				*p = sub_group_reduce_add(*p) + sub_group_scan_exclusive_max(*p) + sub_group_ballot(*p).x + sub_group_broadcast_first(*p);
			}`, c.required)), "-cl-std=CL3.0")
		k := lower(t, p, "k")
		assert.Equal(t, c.hardware, k.SubgroupSize, "%+v", c)
		assert.Equal(t, c.limit, k.MaxGroupSize, "%+v", c)
		assert.Equal(t, c.usesMemory, k.LocalSize > 0, "%+v", c)
	}
}

func TestImpossibleSubgroupSizesAreRefused(t *testing.T) {
	for attribute, want := range map[string]string{
		"intel_reqd_sub_group_size(12)":     "program.cl:1:16: error: the size of a sub-group must be a power of two up to 128, not 12",
		"intel_reqd_sub_group_size(256)":    "not 256",
		`qcom_reqd_sub_group_size("third")`: `requires "half" or "full"`,
		"qcom_reqd_sub_group_size(int)":     `requires "half" or "full"`,
	} {
		_, log, err := New(testTarget, Config{}).Build(Source("__attribute__(("+attribute+")) kernel void k() {}"), "")
		requireCode(t, BuildFailure, err)
		assert.Contains(t, log, want)
	}
}
