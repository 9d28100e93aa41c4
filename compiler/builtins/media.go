package builtins

import "scoria/compiler/ir"

// mediaFamilies are cl_amd_media_ops and cl_amd_media_ops2.
func mediaFamilies() []family {
	words := func(names, prototypes string) family {
		return define(names, prototypes, onlyUInt, anyLanes, inSource("media.cl"))
	}
	whole := func(e *emitter, a []*ir.Value) *ir.Value { return e.callSource("media.cl", 32, e.Func.Name, a...) }
	ordered := []ir.Base{ir.BaseInt, ir.BaseUInt, ir.BaseFloat}
	return []family{
		words("amd_bitalign amd_bytealign amd_lerp amd_sad amd_sadhi amd_msad amd_sadw amd_sadd", "T(T, T, T)"),
		words("amd_bfm", "T(T, T)"),
		words("amd_unpack0 amd_unpack1 amd_unpack2 amd_unpack3", "floatn(T)"),
		words("amd_qsad amd_mqsad", "ulongn(ulongn, T, ulongn)"),
		plain("amd_pack", "uint(float4)", whole),
		plain("amd_sad4", "uint(uint4, uint4, uint)", whole),
		define("amd_bfe", "T(T, uintn, uintn)", ints32, anyLanes, ternary(func(e *emitter, x, offset, count *ir.Value) *ir.Value {
			offset, count = e.and(offset, e.i32(31)), e.and(count, e.i32(31))
			return e.field(x, offset, e.min(count, e.sub(e.i32(32), offset), false), e.signed())
		})),
		define("amd_min3", "T(T, T, T)", ordered, anyLanes, ternary(func(e *emitter, x, y, z *ir.Value) *ir.Value {
			return e.combine(opMin, e.combine(opMin, x, y), z)
		})),
		define("amd_max3", "T(T, T, T)", ordered, anyLanes, ternary(func(e *emitter, x, y, z *ir.Value) *ir.Value {
			return e.combine(opMax, e.combine(opMax, x, y), z)
		})),
		define("amd_median3", "T(T, T, T)", ordered, anyLanes, ternary(func(e *emitter, x, y, z *ir.Value) *ir.Value {
			return e.combine(opMax, e.combine(opMin, x, y), e.combine(opMin, e.combine(opMax, x, y), z))
		})),
	}
}
