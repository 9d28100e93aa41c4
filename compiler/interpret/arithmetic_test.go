package interpret

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"scoria/compiler/ir"
)

var integerTypes = []ir.Type{ir.I8, ir.I16, ir.I32, ir.I64}

func samples(rng *rand.Rand, t ir.Type) []uint64 {
	root := uint64(1) << (t.Bits / 2)
	return []uint64{0, 1, 2, root / 2, root, -root & t.Mask(), t.SignBit() - 1, t.SignBit(), t.Mask(), rng.Uint64() & t.Mask(), rng.Uint64() & t.Mask()}
}

func TestEvaluateAgreesWithTheInterpreter(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for _, op := range []ir.Op{
		ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpEq, ir.OpNe, ir.OpULt, ir.OpSLt, ir.OpULe, ir.OpSLe,
		ir.OpUMulHi, ir.OpSMulHi, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpShl, ir.OpLShr, ir.OpAShr,
	} {
		for _, from := range integerTypes {
			v := &ir.Value{Op: op, Type: from, Args: []*ir.Value{{Type: from}}}
			if op.IsComparison() {
				v.Type = ir.Bool
			}
			for _, x := range samples(rng, from) {
				for _, y := range samples(rng, from) {
					if op.Class() == ir.Shift {
						y %= uint64(from.Bits)
					}
					got, ok := ir.Evaluate(v, [3]uint64{x, y})
					require.True(t, ok)
					require.Equal(t, integer(op, from, v.Type, x, y).bits, got, "%s %s %#x %#x", op, from, x, y)
				}
			}
		}
	}
}

func TestOverflowIsThatOfUnboundedIntegers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for op, exactly := range map[ir.Op]func(z, x, y *big.Int) *big.Int{ir.OpAdd: (*big.Int).Add, ir.OpSub: (*big.Int).Sub, ir.OpMul: (*big.Int).Mul} {
		for _, from := range integerTypes {
			for _, x := range samples(rng, from) {
				for _, y := range samples(rng, from) {
					exact := exactly(new(big.Int), big.NewInt(from.SignExtend(x)), big.NewInt(from.SignExtend(y)))
					wrapped := big.NewInt(from.SignExtend(integer(op, from, from, x, y).bits))
					require.Equal(t, exact.Cmp(wrapped) != 0, overflows(op, from, x, y), "%s %s %#x %#x", op, from, x, y)
				}
			}
		}
	}
}

func TestFloatsAreRoundedOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	// With few bits set, results often lie near a tie.
	sparse := func() (bits uint64) {
		for range 3 {
			bits |= 1 << rng.IntN(64)
		}
		return bits
	}
	number := func() float64 { return float64(float32(math.Ldexp(float64(int64(sparse())), -50))) }
	for _, mode := range []big.RoundingMode{big.ToNearestEven, big.ToZero} {
		m := &machine{Launch: Launch{TruncatesFloats: mode == big.ToZero}}
		agree := func(exact *big.Float, got float64) {
			want, _ := new(big.Float).SetMode(mode).SetPrec(24).Set(exact).Float64()
			require.Equal(t, want, ir.FloatValue(ir.F32, m.round(ir.F32, got).bits))
		}
		for range 20000 {
			x, y, z, n := number(), number(), number(), sparse()
			exact := new(big.Float).SetPrec(400).Mul(big.NewFloat(x), big.NewFloat(y))
			agree(exact.Add(exact, big.NewFloat(z)), fusedSum(ir.F32, x, y, z))
			agree(new(big.Float).SetUint64(n), fromInteger(false, ir.I64, ir.F32, n))
			agree(new(big.Float).SetInt64(int64(n)), fromInteger(true, ir.I64, ir.F32, n))
		}
	}
}
