package pipeline

import (
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"scoria/compiler/ir"
)

// arithmetic is the interpreter's own. It works on unbounded integers, and shares nothing with
// ir.Evaluate, so that a fault in folding shows as a difference.
func arithmetic(op ir.Op, from, to ir.Type, operands ...uint64) uint64 {
	if op == ir.OpSelect {
		if operands[0] != 0 {
			return operands[1]
		}
		return operands[2]
	}
	modulus := func(t ir.Type) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(t.Bits)) }
	var numbers [2]*big.Int
	for i, bits := range operands {
		numbers[i] = new(big.Int).SetUint64(bits)
		if slices.Contains(signedOps, op) && numbers[i].Bit(int(from.Bits)-1) == 1 {
			numbers[i].Sub(numbers[i], modulus(from))
		}
	}
	exact := exactly(op, numbers[0], numbers[1], uint(from.Bits))
	return exact.Mod(exact, modulus(to)).Uint64()
}

var signedOps = []ir.Op{ir.OpSMulHi, ir.OpSDiv, ir.OpSRem, ir.OpAShr, ir.OpSLt, ir.OpSLe, ir.OpSExt}

// orders has, for each comparison, the results of Cmp for which it holds.
var orders = map[ir.Op][]int{
	ir.OpEq: {0}, ir.OpNe: {-1, 1}, ir.OpULt: {-1}, ir.OpSLt: {-1}, ir.OpULe: {-1, 0}, ir.OpSLe: {-1, 0},
}

var operators = map[ir.Op]func(z, x, y *big.Int) *big.Int{
	ir.OpAdd: (*big.Int).Add, ir.OpSub: (*big.Int).Sub, ir.OpMul: (*big.Int).Mul,
	ir.OpAnd: (*big.Int).And, ir.OpOr: (*big.Int).Or, ir.OpXor: (*big.Int).Xor,
}

func exactly(op ir.Op, x, y *big.Int, width uint) *big.Int {
	z := new(big.Int)
	switch op {
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		return x
	case ir.OpUMulHi, ir.OpSMulHi:
		return z.Rsh(z.Mul(x, y), width)
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		if y.Sign() == 0 {
			return z // any value will do
		}
		quotient, remainder := z.QuoRem(x, y, new(big.Int))
		if op == ir.OpUDiv || op == ir.OpSDiv {
			return quotient
		}
		return remainder
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if !y.IsUint64() || y.Uint64() >= uint64(width) {
			panic(fmt.Sprint(op, " shifts by ", y))
		}
		if op == ir.OpShl {
			return z.Lsh(x, uint(y.Uint64()))
		}
		return z.Rsh(x, uint(y.Uint64()))
	default:
	}
	if operator := operators[op]; operator != nil {
		return operator(z, x, y)
	}
	if orders[op] == nil {
		panic(fmt.Sprint("cannot run ", op))
	}
	if slices.Contains(orders[op], x.Cmp(y)) {
		z.SetInt64(1)
	}
	return z
}

func TestEvaluateAgreesWithTheInterpreter(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	ops := slices.Concat(slices.Collect(maps.Keys(operators)), slices.Collect(maps.Keys(orders)),
		[]ir.Op{ir.OpUMulHi, ir.OpSMulHi, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpShl, ir.OpLShr, ir.OpAShr})
	slices.Sort(ops)
	for _, op := range ops {
		for _, from := range []ir.Type{ir.I8, ir.I16, ir.I32, ir.I64} {
			v := &ir.Value{Op: op, Type: from, Args: []*ir.Value{{Type: from}}}
			if op.IsComparison() {
				v.Type = ir.Bool
			}
			samples := []uint64{0, 1, 2, from.SignBit() - 1, from.SignBit(), from.Mask(), rng.Uint64() & from.Mask(), rng.Uint64() & from.Mask()}
			for _, x := range samples {
				for _, y := range samples {
					if op.Class() == ir.Shift {
						y %= uint64(from.Bits)
					}
					got, ok := ir.Evaluate(v, [3]uint64{x, y})
					require.True(t, ok)
					require.Equal(t, arithmetic(op, from, v.Type, x, y), got, "%s %s %#x %#x", op, from, x, y)
				}
			}
		}
	}
}
