package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Check reports the first way in which f is malformed: in its edges, its types, the
// dominance of its definitions, or what its stage allows. It leaves f unchanged.
func Check(f *Body) error {
	for _, b := range f.Blocks {
		if err := checkEdges(f, b); err != nil {
			return fmt.Errorf("%s: block %d: %w", f.Func.Name, b.ID, err)
		}
	}
	c := checker{f: f, place: make([]int32, f.NumValues()), reached: make([]bool, f.NumBlocks())}
	reachable := *f
	reachable.Blocks = reachableBlocks(f, c.reached)
	c.dom = reachable.Dominators()
	for _, b := range f.Blocks {
		for i, v := range b.Values {
			c.place[v.ID] = int32(i + 1)
		}
	}
	for _, b := range reachable.Blocks {
		if err := c.block(b); err != nil {
			return fmt.Errorf("%s: %w", f.Func.Name, err)
		}
	}
	return nil
}

func reachableBlocks(f *Body, reached []bool) []*Block {
	blocks := []*Block{f.Entry()}
	reached[f.Entry().ID] = true
	for i := 0; i < len(blocks); i++ {
		for _, s := range blocks[i].Succs {
			if !reached[s.ID] {
				reached[s.ID] = true
				blocks = append(blocks, s)
			}
		}
	}
	return blocks
}

func checkEdges(f *Body, b *Block) error {
	for i, s := range b.Succs {
		if s.PredIndex(b) < 0 || slices.Contains(b.Succs[:i], s) || s == f.Entry() {
			return fmt.Errorf("bad edge to block %d", s.ID)
		}
	}
	for _, p := range b.Preds {
		if !slices.Contains(p.Succs, b) {
			return fmt.Errorf("bad edge from block %d", p.ID)
		}
	}
	control := Void
	if b.Control != nil {
		control = b.Control.Type
	}
	ok := false
	switch n := len(b.Succs); b.Exit {
	case Jump:
		ok = n == 1 && control == Void
	case If:
		ok = n == 2 && control == Bool
	case Switch:
		ok = n > 0 && control.Kind == KindInt && !control.IsVector() &&
			!slices.ContainsFunc(b.Cases, func(c Case) bool { return c.Target.PredIndex(b) < 0 })
	case Return:
		ok = n == 0 && control == f.Func.Result
	case Unreachable:
		ok = n == 0
	case Open:
	}
	if !ok {
		return fmt.Errorf("bad ending: %s of %s with %d successors", exitNames[b.Exit], control, len(b.Succs))
	}
	return nil
}

type checker struct {
	f       *Body
	dom     *Dominators
	place   []int32 // 1 + the index of each value in its block
	reached []bool
}

func (c *checker) block(b *Block) error {
	phis := len(b.Phis())
	for i, v := range b.Values {
		if err := c.value(b, v, i, phis); err != nil {
			return fmt.Errorf("%s: %w", v, err)
		}
	}
	if b.Control != nil && !c.available(b.Control, b, len(b.Values)) {
		return fmt.Errorf("the ending of block %d uses %s, which does not dominate it", b.ID, b.Control)
	}
	return nil
}

func (c *checker) value(b *Block, v *Value, index, phis int) error {
	switch {
	case v.Block != b || v.Replaced():
		return errors.New("is in the wrong block")
	case v.Op == OpPhi && (index >= phis || len(v.Args) != len(b.Preds)):
		return errors.New("does not match its block")
	case slices.Contains(v.Args, nil):
		return errors.New("has a nil argument")
	}
	for i, a := range v.Args {
		at, before := b, index
		if v.Op == OpPhi {
			at, before = b.Preds[i], len(b.Preds[i].Values)
		}
		if !c.available(a, at, before) {
			return fmt.Errorf("uses %s, which does not dominate it", a)
		}
	}
	if !wellTyped(v) {
		types := make([]Type, len(v.Args))
		for i, a := range v.Args {
			types[i] = a.Type
		}
		return fmt.Errorf("is ill-typed, with arguments %v", types)
	}
	return checkStage(c.f.Stage, v)
}

func (c *checker) available(v *Value, b *Block, before int) bool {
	switch {
	case v.Replaced() || int(v.ID) >= len(c.place):
		return false
	case v.Op.Class() == Leaf:
		return true
	case v.Block == nil || c.place[v.ID] == 0 || !c.reached[v.Block.ID]:
		return false
	case v.Block == b:
		return int(c.place[v.ID]) <= before
	}
	return c.dom.Dominates(v.Block, b)
}
