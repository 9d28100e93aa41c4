package irgen

import (
	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// generator writes one body.
type generator struct {
	*unit
	*ir.Builder
	// locals and labels are made at their first use, which a goto may put before their declarations.
	locals []*ir.Value
	labels []*ir.Block
	shared map[*tree.Shared]operand
	// result is where a function that returns a struct puts it.
	result *ir.Value
}

func (u *unit) emit(f *tree.Func, b *ir.Builder) {
	g := &generator{
		unit: u, Builder: b, locals: make([]*ir.Value, f.Locals), labels: make([]*ir.Block, f.Labels),
		shared: map[*tree.Shared]operand{},
	}
	b.FloatFlags |= u.floatFlags
	g.at(f.Pos)
	params := b.Params
	if f.Type.Elem.IsAggregate() {
		g.result, params = params[0], params[1:]
	}
	for i, v := range f.Params {
		if v.IsAggregate() {
			g.locals[v.Index] = params[i]
		} else {
			g.store(g.variable(v), v.Type, params[i])
		}
	}
	g.stmt(f.Body)
}

// at gives the following instructions a source position.
func (g *generator) at(pos source.Pos) {
	if g.positions != nil {
		g.Pos = new(g.position(pos))
	}
}

func (g *generator) label(l tree.Label) *ir.Block {
	if g.labels[l] == nil {
		g.labels[l] = g.NewBlock()
	}
	return g.labels[l]
}

func (g *generator) stmt(s tree.Stmt) {
	switch s := s.(type) {
	case *tree.Block:
		for _, inner := range s.List {
			g.stmt(inner)
		}
	case *tree.Eval:
		g.at(s.X.Pos())
		g.discard(s.X)
	case *tree.Initialize:
		g.at(s.Var.Pos)
		g.initialize(s)
	case *tree.If:
		g.ifStmt(s)
	case *tree.Loop:
		g.loop(s)
	case *tree.Switch:
		g.switchStmt(s)
	case tree.Label:
		g.Start(g.label(s))
	case tree.Goto:
		g.Jump(g.label(s.Target))
	case *tree.Trap:
		g.at(s.At)
		g.Op(ir.OpTrap, ir.Void)
	case *tree.Return:
		g.returnStmt(s.Result)
	}
}

func (g *generator) initialize(s *tree.Initialize) {
	whole := g.variable(s.Var)
	for _, part := range s.Parts {
		to := g.offset(whole, part.Offset)
		switch {
		case part.Value != nil:
			g.assign(to, part.Value)
		case part.Size > 0:
			g.Clear(to.address, part.Size, to.align)
		}
	}
}

func (g *generator) ifStmt(s *tree.If) {
	g.at(s.Cond.Pos())
	then, done := g.NewBlock(), g.NewBlock()
	otherwise := done
	if s.Else != nil {
		otherwise = g.NewBlock()
	}
	g.branch(s.Cond, then, otherwise)
	g.Start(then)
	if g.stmt(s.Then); s.Else != nil {
		g.Jump(done)
		g.Start(otherwise)
		g.stmt(s.Else)
	}
	g.Start(done)
}

func (g *generator) loop(s *tree.Loop) {
	head, done := g.NewBlock(), g.label(s.Break)
	head.Unroll = s.Unroll
	g.Start(head)
	if s.Cond != nil && !s.TestsLast {
		body := g.NewBlock()
		g.at(s.Cond.Pos())
		g.branch(s.Cond, body, done)
		g.Start(body)
	}
	g.stmt(s.Body)
	if g.Start(g.label(s.Continue)); s.Post != nil {
		g.at(s.Post.Pos())
		g.discard(s.Post)
	}
	if s.TestsLast {
		g.at(s.Cond.Pos())
		g.branch(s.Cond, head, done)
	} else {
		g.Jump(head)
	}
	g.Start(done)
}

func (g *generator) switchStmt(s *tree.Switch) {
	g.at(s.Tag.Pos())
	tag := g.value(s.Tag)
	var cases []ir.Case
	for _, c := range s.Cases {
		if c.First == c.Last {
			cases = append(cases, ir.Case{Value: c.First, Target: g.label(c.Target)})
			continue
		}
		next := g.NewBlock()
		distance := g.Binary(ir.OpSub, tag, g.Bits(tag.Type, c.First))
		g.Branch(g.Binary(ir.OpULe, distance, g.Bits(tag.Type, c.Last-c.First)), g.label(c.Target), next)
		g.Start(next)
	}
	g.Switch(tag, g.label(s.Default), cases)
	g.stmt(s.Body)
	g.Start(g.label(s.Break))
}

func (g *generator) returnStmt(result tree.Expr) {
	if result == nil {
		g.Return(nil)
		return
	}
	g.at(result.Pos())
	if t := result.Type(); t.Kind == types.Struct {
		g.assign(place{address: g.result, align: t.Align()}, result)
		g.Return(nil)
		return
	}
	g.Return(g.value(result))
}
