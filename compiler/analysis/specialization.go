package analysis

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// A constant argument makes other values constant, as loops unroll and branches go. A driver's compiler folds
// floating-point operations on those with other roundings than its hardware has, so the kernel's results could change.

// SpecializableArguments returns the integer arguments of a kernel's function, whose calls are
// inlined, if its results are the same bit for bit when any of them are constants. Else it returns none.
func SpecializableArguments(f *ir.Body, target *layout.Capabilities) []int {
	var args []int
	for i, param := range f.Params {
		isOperand := func(v *ir.Value) bool { return slices.Contains(v.Args, param) && !ConvertsWord(v) }
		isSelector := func(b *ir.Block) bool { return b.Control == param }
		if f.Func.Kernel.Args[i].Kind == layout.ByValue && isInteger(param) && (f.Contains(isOperand) || slices.ContainsFunc(f.Blocks, isSelector)) {
			args = append(args, i)
		}
	}
	if len(args) == 0 {
		return nil
	}
	p := propagation{target: target, origins: FindOrigins(f), values: make([]outlook, f.NumValues()), stored: map[*Origin]outlook{}}
	if !p.solve(f) || f.Contains(p.mayRoundOtherwise) {
		return nil
	}
	return args
}

func isInteger(v *ir.Value) bool { return v.Type.Kind == ir.KindInt && !v.Type.IsVector() }

// ConvertsWord reports whether v converts a 32-bit integer to floating point.
func ConvertsWord(v *ir.Value) bool {
	return (v.Op == ir.OpSToF || v.Op == ir.OpUToF) && v.Args[0].Type == ir.I32
}

// outlook is what a compiler may come to know of a value, and what a float may be.
type outlook uint8

const (
	// mayBeZero is a constant that no operation rounds, and the usual start of a sum.
	mayBeZero outlook = 1 << iota
	mayBeOtherConstant
	// mayBeUnflushed is a float that may be a denormal even where arithmetic makes none.
	mayBeUnflushed

	mayBeConstant = mayBeZero | mayBeOtherConstant
)

// propagation is constant propagation that errs the other way: it finds all values that might be constant.
type propagation struct {
	target  *layout.Capabilities
	origins *origins
	values  []outlook
	stored  map[*Origin]outlook
}

// solve gives up on chains of phis and stores that need too many rounds.
func (p *propagation) solve(f *ir.Body) (solved bool) {
	const maxRounds = 32
	for range maxRounds {
		changed := false
		for v := range f.Values {
			next := p.values[v.ID] | p.evaluate(v)
			changed = changed || next != p.values[v.ID]
			p.values[v.ID] = next
		}
		if !changed {
			return true
		}
	}
	return false
}

func (p *propagation) of(v *ir.Value) outlook {
	switch {
	case v.IsConst() && v.Int == 0:
		return mayBeZero
	case v.IsConst(), v.Op == ir.OpParam && isInteger(v), v.Op == ir.OpGlobal && v.Type.Space == ir.Constant:
		return mayBeOtherConstant
	case v.Block == nil:
		return mayBeUnflushed
	}
	return p.values[v.ID]
}

// news leaves out what every variant knows of a value.
func (p *propagation) news(v *ir.Value) outlook {
	if v.IsConst() || v.Op == ir.OpConstruct && !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return !a.IsConst() }) {
		return 0
	}
	return p.of(v)
}

func join(values []*ir.Value, of func(*ir.Value) outlook) (all outlook) {
	for _, v := range values {
		all |= of(v)
	}
	return all
}

// folded returns the outlook of an operation that is constant only if all its operands are.
func (p *propagation) folded(operands []*ir.Value) outlook {
	if slices.ContainsFunc(operands, func(a *ir.Value) bool { return p.of(a)&mayBeConstant == 0 }) {
		return 0
	}
	return mayBeOtherConstant
}

// absorbed returns that of one where a single operand may decide, as in x * 0.
func (p *propagation) absorbed(operands []*ir.Value) outlook {
	if join(operands, p.news)&mayBeConstant == 0 {
		return 0
	}
	return mayBeOtherConstant
}

// evaluate returns a value's outlook. That of a store is what it leaves in memory.
func (p *propagation) evaluate(v *ir.Value) outlook {
	switch v.Op {
	case ir.OpPhi, ir.OpConstruct, ir.OpExtract, ir.OpFNeg:
		return join(v.Args, p.of)
	case ir.OpSelect:
		arms := v.Args[1:]
		if p.of(v.Args[0])&mayBeConstant != 0 || join(arms, p.news)&mayBeConstant != 0 && p.folded(arms) != 0 {
			return join(arms, p.of)
		}
		return join(arms, p.of) & mayBeUnflushed
	case ir.OpLoad:
		return p.loaded(v.Args[0])
	case ir.OpStore:
		return p.store(v.Args[0], p.of(v.Args[1]))
	case ir.OpCopy:
		return p.store(v.Args[0], p.loaded(v.Args[1]))
	case ir.OpZero:
		return p.store(v.Args[0], mayBeZero)
	case ir.OpWorkItem:
		// Vulkan takes the local size as a constant, and a local id has one value where that size is 1.
		if query := ir.Query(v.Int); query == ir.LocalID || query == ir.LocalSize || query == ir.EnqueuedLocalSize || query.IsAboutSubgroups() {
			return mayBeOtherConstant
		}
		return 0
	case ir.OpAtomic, ir.OpImageRead, ir.OpImageSample, ir.OpImageQuery:
		return mayBeUnflushed
	case ir.OpAdd, ir.OpSub, ir.OpXor, ir.OpPtrAdd:
		return p.folded(v.Args)
	case ir.OpFMul, ir.OpFDiv:
		return join(v.Args, p.news) & mayBeZero
	case ir.OpFAdd, ir.OpFSub:
		return p.sum(p.of(v.Args[0]), p.of(v.Args[1]))
	case ir.OpMad:
		return p.sum(join(v.Args[:2], p.news)&mayBeZero, p.of(v.Args[2]))
	default:
	}
	if ConvertsWord(v) && v.Args[0].Op == ir.OpParam {
		return 0
	}
	if v.Op.Class() == ir.FloatConversion {
		return p.absorbed(v.Args)
	}
	return p.absorbed(v.Args) | mayBeUnflushed
}

func (p *propagation) sum(x, y outlook) outlook {
	if x&mayBeConstant == 0 || y&mayBeConstant == 0 {
		return 0
	}
	return (x | y) & mayBeConstant
}

func (p *propagation) loaded(pointer *ir.Value) outlook {
	if pointer.IsConst() {
		return mayBeUnflushed
	}
	return p.stored[p.origins.Of(pointer)] | p.of(pointer)&mayBeOtherConstant | mayBeUnflushed
}

func (p *propagation) store(pointer *ir.Value, value outlook) outlook {
	if !pointer.IsConst() {
		p.stored[p.origins.Of(pointer)] |= value
	}
	return value
}

// mayRoundOtherwise reports whether what a compiler learns of v's operands could change its result.
func (p *propagation) mayRoundOtherwise(v *ir.Value) bool {
	// These let a compiler join the operation with any other that comes into view.
	if v.Op.Class() == ir.FloatArithmetic && v.Flags&(ir.Contract|ir.Fast) != 0 && v.Flags&ir.Raw == 0 {
		return true
	}
	switch v.Op {
	case ir.OpFMul:
		return join(v.Args, p.news)&mayBeOtherConstant != 0
	case ir.OpFDiv:
		return p.news(v.Args[0])&mayBeOtherConstant != 0 || p.news(v.Args[1])&mayBeConstant != 0
	case ir.OpFAdd, ir.OpFSub:
		x, y := p.news(v.Args[0]), p.news(v.Args[1])
		return (x|y)&mayBeOtherConstant != 0 || p.skipsFlush(v, x, y) || p.skipsFlush(v, y, x)
	case ir.OpMad:
		factors := join(v.Args[:2], p.news)
		return factors&mayBeOtherConstant != 0 || p.skipsFlush(v, factors, p.news(v.Args[2]))
	case ir.OpSToF, ir.OpUToF, ir.OpFConvert, ir.OpFToS, ir.OpFToU:
		return p.evaluate(v)&mayBeConstant != 0 && (v.Op != ir.OpFConvert || p.news(v.Args[0])&mayBeOtherConstant != 0)
	case ir.OpNative, ir.OpImageSample:
		return slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return a.Type.Kind == ir.KindFloat && p.news(a)&mayBeConstant != 0 })
	default:
		return false
	}
}

// skipsFlush reports whether dropping an addition of zero could let a denormal through that it would have flushed.
func (p *propagation) skipsFlush(sum *ir.Value, zero, other outlook) bool {
	return zero&mayBeZero != 0 && other&mayBeUnflushed != 0 && !p.target.FloatOf(int(sum.Type.Bits)).PreserveDenormals
}
