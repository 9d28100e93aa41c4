package irgen

import (
	"fmt"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// discard evaluates an expression of any type for its effects.
func (g *generator) discard(x tree.Expr) {
	if q, isObject := tree.Object(x); x.Type().IsAggregate() || isObject && (!q.Volatile || x.Type().Kind == types.Void) {
		g.place(x)
	} else {
		g.value(x)
	}
}

// value evaluates an expression that is no aggregate. The result of a void one is of no use.
func (g *generator) value(x tree.Expr) *ir.Value {
	switch x := x.(type) {
	case *tree.Const:
		return g.constant(x)
	case *tree.VarRef, *tree.Deref, *tree.Member, *tree.CompoundLiteral, *tree.Swizzle, *tree.Lane:
		return g.read(x)
	case *tree.AddressOf, *tree.Advance:
		return g.pointee(x).address
	case *tree.Convert:
		if x.T.Kind == types.Void {
			g.discard(x.X)
			return nil
		}
		return g.conversion(x)
	case *tree.Unary:
		return g.unary(x)
	case *tree.Binary:
		return g.binary(x)
	case *tree.Assign:
		v := g.value(x.Value)
		g.store(g.place(x.Target), x.T, v)
		return v
	case *tree.Update:
		return g.update(x)
	case *tree.Shared:
		return g.multiplied(g.shared[x])
	case *tree.Call:
		return g.call(g.funcs[x.Func], x.Args, nil)
	case *tree.BuiltinCall:
		args := g.arguments(nil, x.Args)
		g.atAccess(x)
		return g.Call(x.Func, args...)
	}
	return g.rareValue(x)
}

func (g *generator) rareValue(x tree.Expr) *ir.Value {
	switch x := x.(type) {
	case *tree.Conditional:
		return g.conditional(x)
	case *tree.Bitcast:
		return g.bitcast(g.value(x.X), x.T.IR())
	case *tree.Concat:
		var lanes []*ir.Value
		for _, part := range x.Parts {
			lanes = append(lanes, g.Lanes(g.value(part))...)
		}
		return g.Construct(lanes...)
	case *tree.Let:
		g.share(x.Shared)
		return g.value(x.X)
	case *tree.Sequence:
		if g.stmt(&tree.Block{List: x.Before}); x.T.Kind != types.Void {
			return g.value(x.Result)
		}
		if x.Result != nil {
			g.discard(x.Result)
		}
		return nil
	case *tree.Printf:
		return g.Op(ir.OpPrintf, ir.I32, g.arguments(nil, x.Args)...)
	case *tree.InSpace:
		return g.OpInt(ir.OpInSpace, uint64(x.Space.IR()), ir.Bool, g.value(x.Pointer))
	}
	panic(fmt.Sprintf("irgen: unexpected %T", x))
}

func (g *generator) constant(k *tree.Const) *ir.Value {
	t := k.T.IR()
	switch {
	case t.Kind == ir.KindPointer && k.Bits != 0:
		return g.Op(ir.OpIntToPtr, t, g.Const(ir.I64, k.Bits))
	case k.Lanes == nil:
		return g.Const(t, k.Bits)
	}
	lanes := make([]*ir.Value, len(k.Lanes))
	for i, bits := range k.Lanes {
		lanes[i] = g.Const(t.Scalar(), bits)
	}
	return g.Construct(lanes...)
}

// read evaluates an object, or a part of a value.
func (g *generator) read(x tree.Expr) *ir.Value {
	if _, isObject := tree.Object(x); !isObject {
		switch x := x.(type) {
		case *tree.Swizzle:
			return g.swizzle(g.value(x.X), x.Lanes)
		case *tree.Lane:
			return g.ExtractAt(g.value(x.X), g.value(x.Index))
		}
	}
	return g.load(g.place(x), x.Type())
}

func (g *generator) share(s *tree.Shared) { g.shared[s] = g.operand(s.X, true) }

func (g *generator) update(x *tree.Update) *ir.Value {
	if x.Operand != nil {
		g.share(x.Operand)
	}
	target := g.place(x.Target)
	old := g.load(target, x.T)
	g.shared[x.Old] = operand{value: old}
	updated := g.value(x.Value)
	if g.store(target, x.T, updated); x.Postfix {
		return old
	}
	return updated
}

// call passes result first unless it is nil.
func (g *generator) call(f *ir.Func, args []tree.Expr, result *ir.Value) *ir.Value {
	values := make([]*ir.Value, 0, len(f.Params))
	if result != nil {
		values = append(values, result)
	}
	return g.Call(f, g.arguments(values, args)...)
}

func (g *generator) arguments(values []*ir.Value, args []tree.Expr) []*ir.Value {
	for _, x := range args {
		if !x.Type().IsAggregate() {
			values = append(values, g.value(x))
			continue
		}
		copied := g.temporary(x.Type())
		g.assign(copied, x)
		values = append(values, copied.address)
	}
	return values
}

func (g *generator) conditional(x *tree.Conditional) *ir.Value {
	switch {
	case x.Cond.Type().Kind == types.Vector:
		return g.Select(g.BinaryInt(ir.OpSLt, g.value(x.Cond), 0), g.value(x.Then), g.value(x.Else))
	case x.T.Kind == types.Void:
		g.choose(x, g.discard)
		return nil
	case isTrivial(x.Then) && isTrivial(x.Else):
		return g.Select(g.test(x.Cond), g.value(x.Then), g.value(x.Else))
	}
	result := g.temporary(x.T)
	g.choose(x, func(side tree.Expr) { g.assign(result, side) })
	return g.load(result, x.T)
}

// isTrivial reports whether x costs next to nothing and is safe to evaluate when it is not wanted.
func isTrivial(x tree.Expr) bool {
	switch x := x.(type) {
	case *tree.Const:
		return true
	case *tree.VarRef:
		return !x.Var.IsStatic() && !x.Var.Volatile
	}
	return false
}

// choose calls evaluate for each side of a conditional, in a branch of its own.
func (g *generator) choose(x *tree.Conditional, evaluate func(side tree.Expr)) {
	then, otherwise, done := g.NewBlock(), g.NewBlock(), g.NewBlock()
	g.branch(x.Cond, then, otherwise)
	g.Start(then)
	evaluate(x.Then)
	g.Jump(done)
	g.Start(otherwise)
	evaluate(x.Else)
	g.Start(done)
}
