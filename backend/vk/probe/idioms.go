package probe

import (
	"fmt"
	"math"
	"math/bits"

	"scoria/compiler/layout"
)

// idiomProbes spell integer idioms as kernels do, which a driver may recognise and then miscompile.
var idiomProbes = []*Probe{
	{
		Name: "long-high-product", Title: "The high half of a 64-bit product is right",
		Workaround: "Scoria multiplies words (long-high-product is off).",
		groups:     2, input: alternating,
		want: each(func(in Inputs) uint64 {
			high, _ := bits.Mul64(in.A, in.B)
			if in.C == 1 {
				high -= in.A>>63*in.B + in.B>>63*in.A
			}
			return high
		}),
		shader: onLongs(Source{Declarations: "%product = OpTypeStruct %long %long", Body: `
			%unsigned = OpUMulExtended %product %p %q
			%signed = OpSMulExtended %product %p %q
			` + choose("%long", "OpCompositeExtract %long %unsigned 1", "OpCompositeExtract %long %signed 1")}),
		Kernel: Kernel{Body: "*result = c ? mul_hi((long)a, (long)b) : mul_hi(a, b);"},
	},
	{
		Name: "long-comparison", Title: "An int that is widened to long stays negative", Workaround: disguised("hide-long-comparisons"),
		input: alternating,
		want: each(func(in Inputs) uint64 {
			if int32(in.A) < 0 {
				return in.A
			}
			return in.B
		}),
		shader: onLongs(Source{Declarations: "%zero = OpConstant %long 0", Body: `
			%wide = OpSConvert %long %a
			%negative = OpSLessThan %bool %wide %zero
			%r = OpSelect %long %negative %p %q`}),
		// Scoria itself would compare in 32 bits, but for the array.
		Kernel: Kernel{Body: "long own[3] = {b, b, (int)a};\n*result = own[2] < 0 ? a : own[c];"},
	},
	{
		Name: "byte-swap", Title: "Two bytes can be swapped", Workaround: disguised("hide-byte-swaps"),
		input:  alternating,
		want:   each(func(in Inputs) uint64 { return uint64(bits.ReverseBytes16(uint16(in.A))) }),
		shader: byteSwap,
		Kernel: Kernel{Body: "ushort v = *(global ushort *)(result - 3);\n*(global ushort *)result = v << 8 | v >> 8;"},
	},
	{
		Name: "long-parity", Title: "A long's lowest bit can choose between conditions", Workaround: disguised("hide-long-parity"),
		input: alternating,
		want: each(func(in Inputs) uint64 {
			if odd := (in.A-in.C)&1 != 0; odd && in.B <= in.A || !odd && in.C == 1 {
				return 1
			}
			return 2
		}),
		shader: onLongs(Source{Body: `
			%low = OpUConvert %uint %p
			%less = OpISub %uint %low %c
			%bit = OpBitwiseAnd %uint %less %u1
			%odd = OpINotEqual %bool %bit %u0
			%ordered = OpULessThanEqual %bool %q %p
			%flagged = OpIEqual %bool %c %u1
			%holds = OpSelect %bool %odd %ordered %flagged
			%number = OpSelect %uint %holds %u1 %u2
			%r = OpUConvert %long %number`}),
		Kernel: Kernel{Body: "*result = (((uint)a - (uint)c) & 1 ? b <= a : c == 1) ? 1 : 2;"},
	},
	{
		Name: "long-conversion", Title: "A float converted to long has the right low word", Workaround: disguised("hide-long-conversions"),
		input: func(i uint32) Inputs {
			return floatFormat.inputs(math.Ldexp(floatFormat.unit(i, 0), int(i%32)+24), 0, 0)
		},
		want: each(func(in Inputs) uint64 { return uint64(uint32(uint64(floatFormat.value(in.A))) >> 26) }),
		shader: onLongs(Source{Body: `
			%whole = OpConvertFToU %long %x
			%low = OpUConvert %uint %whole
			%top = OpShiftRightLogical %uint %low %u26
			%r = OpUConvert %long %top`}),
		Kernel: Kernel{Body: "*result = (uint)(ulong)x >> 26;"},
	},
	{
		Name: "long-saturation", Title: "Sums and differences of ulong can saturate", Workaround: disguised("hide-long-saturation"),
		groups: 2,
		input: func(i uint32) Inputs {
			return Inputs{noise(i, 0) >> (i / 2 % 4 * 19), noise(i, 1) >> (i / 8 % 2 * 32), uint64(i % 2)}
		},
		want: each(func(in Inputs) uint64 {
			if in.C == 1 {
				return in.A - min(in.A, in.B)
			}
			return in.A + min(in.B, math.MaxUint64-in.A)
		}),
		shader: onLongs(Source{Declarations: "%zero = OpConstant %long 0\n%ones = OpConstant %long 0xffffffffffffffff", Body: `
			%sum = OpIAdd %long %p %q
			%carry = OpULessThan %bool %sum %p
			%difference = OpISub %long %p %q
			%borrow = OpULessThan %bool %p %q
			` + choose("%long", "OpSelect %long %carry %ones %sum", "OpSelect %long %borrow %zero %difference")}),
		Kernel: Kernel{Body: "*result = c ? sub_sat(a, b) : add_sat(a, b);"},
	},
	{
		Name: "narrow-count", Title: "popcount of a char counts eight bits", Workaround: disguised("hide-narrow-counts"),
		input:  alternating,
		want:   each(func(in Inputs) uint64 { return uint64(bits.OnesCount8(uint8(in.A))) }),
		shader: narrowCount,
		Kernel: Kernel{Body: "*result = popcount(*(global uchar *)(result - 3));"},
	},
	{
		Name: "scaled-index", Title: "A private array can be indexed by a scaled negative value", Workaround: disguised("mask-scaled-indices"),
		input: func(i uint32) Inputs { return Inputs{A: noise(i, 0) >> 32, B: 7} },
		want: each(func(in Inputs) uint64 {
			return [...]uint64{1, 3, in.A}[int32(in.A)%2+1]
		}),
		shader: always(Source{
			Declarations: `%cells = OpTypeArray %uint %u8
				%cells_pointer = OpTypePointer Function %cells
				%cell = OpTypePointer Function %uint`,
			Variables: "%own = OpVariable %cells_pointer Function",
			Body: `%start = OpCompositeConstruct %cells %lane %u1 %u2 %u3 %u4 %a %u0 %u0
				OpStore %own %start
				%written = OpAccessChain %cell %own %b
				OpStore %written %u9
				%half = OpSDiv %uint %a %u2
				%even = OpIMul %uint %half %u2
				%remainder = OpISub %uint %a %even
				%doubled = OpShiftLeftLogical %uint %remainder %u1
				%which = OpIAdd %uint %doubled %u3
				%read = OpAccessChain %cell %own %which
				%r = OpLoad %uint %read
				OpStore %result %r`,
		}),
		Kernel: Kernel{Body: "uint own[8] = {lane, 1, 2, 3, 4, a};\nown[b] = 9;\n*result = own[(int)a % 2 * 2 + 3];"},
	},
}

func disguised(feature string) string { return "Scoria disguises the idiom (" + feature + " is on)." }

// alternating returns two operands, and 0 or 1 in turn.
func alternating(lane uint32) Inputs { return Inputs{noise(lane, 0), noise(lane, 1), uint64(lane % 2)} }

// onLongs computes %r from %p and %q, in the type %long.
func onLongs(s Source) func(*layout.Capabilities) (Source, error) {
	return func(device *layout.Capabilities) (Source, error) {
		if !device.Int64 {
			return Source{}, fmt.Errorf("shaderInt64 is %w", ErrNotApplicable)
		}
		operands := Source{
			Capabilities: []string{"Int64"},
			Declarations: "%long = OpTypeInt 64 0",
			Body:         forOperands("%$r_words = OpCompositeConstruct %uvec2 %$w %$w_high\n%$r = OpBitcast %long %$r_words"),
		}
		return join(operands, s, storeBothWords), nil
	}
}

// loadNarrow makes %narrow of the lowest bits of the input a. It loads just those if the device can, as a kernel would.
func loadNarrow(width int, canLoad bool) Source {
	if !canLoad {
		return Source{Body: fmt.Sprintf("%%narrow = OpBitwiseAnd %%uint %%a %%u%d", 1<<width-1)}
	}
	return join(narrowView(width), Source{Body: fmt.Sprintf(`%%piece_index = OpIMul %%uint %%first %%u%d
		%%piece_at = OpAccessChain %%piece_pointer %%piece_data %%u0 %%piece_index
		%%loaded = OpLoad %%piece %%piece_at
		%%narrow = OpUConvert %%uint %%loaded`, 32/width)})
}

func narrowCount(device *layout.Capabilities) (Source, error) {
	return join(loadNarrow(8, device.Storage8), Source{Body: "%r = OpBitCount %uint %narrow\nOpStore %result %r"}), nil
}

func byteSwap(device *layout.Capabilities) (Source, error) {
	swap := Source{Body: `%up = OpShiftLeftLogical %uint %narrow %u8
		%down = OpShiftRightLogical %uint %narrow %u8
		%swapped = OpBitwiseOr %uint %up %down`}
	store := Source{Body: "%r = OpBitwiseAnd %uint %swapped %u0xffff\nOpStore %result %r"}
	if device.Storage16 {
		store.Body = `%r = OpUConvert %piece %swapped
			%r_index = OpIMul %uint %result_index %u2
			%r_at = OpAccessChain %piece_pointer %piece_data %u0 %r_index
			OpStore %r_at %r`
	}
	return join(loadNarrow(16, device.Storage16), swap, store), nil
}
