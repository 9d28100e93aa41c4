package ir

import (
	"fmt"
	"strings"
)

var (
	flagNames = [...]string{
		"volatile", "nsw", "contract", "fast", "raw", "coherent", "readonly", "runtime", "truncating", "hidden", "copied", "async",
	}
	exitNames = [...]string{Open: "open", Jump: "jump", If: "if", Switch: "switch", Return: "return", Unreachable: "unreachable"}
)

// printer numbers values and blocks in their order of appearance, so that text
// does not depend on what passes made and dropped.
type printer struct {
	strings.Builder
	values map[*Value]int
	blocks map[*Block]int
}

func (f *Body) String() string {
	p := printer{values: map[*Value]int{}, blocks: map[*Block]int{}}
	for i, b := range f.Blocks {
		p.blocks[b] = i
		for _, v := range b.Values {
			if v.Type != Void {
				p.values[v] = len(p.values)
			}
		}
	}
	params := make([]string, len(f.Params))
	for i, v := range f.Params {
		params[i] = fmt.Sprintf("p%d %s", i, v.Type)
	}
	fmt.Fprintf(&p, "%s func %s(%s) %s\n", f.Stage, f.Func.Name, strings.Join(params, ", "), f.Func.Result)
	for _, b := range f.Blocks {
		p.block(b)
	}
	return p.String()
}

func (v *Value) String() string {
	var p printer
	p.instruction(v)
	return p.String()
}

func (p *printer) block(b *Block) {
	fmt.Fprintf(p, "b%d:", p.blocks[b])
	p.labels(" from", b.Preds...)
	if b.Merge != nil {
		p.labels(" merge", b.Merge)
	}
	if b.Continue != nil {
		p.labels(" continue", b.Continue)
	}
	if b.Unroll != 0 {
		fmt.Fprintf(p, " unroll %d", b.Unroll)
	}
	for _, v := range b.Values {
		p.WriteString("\n  ")
		p.instruction(v)
	}
	p.WriteString("\n  " + exitNames[b.Exit])
	if b.Control != nil {
		p.WriteString(" " + p.operand(b.Control, Void))
	}
	if b.Exit == Switch {
		for _, c := range b.Cases {
			fmt.Fprintf(p, " %d:b%d", c.Value, p.blocks[c.Target])
		}
		p.labels(" else", b.Succs[0])
	} else {
		p.labels("", b.Succs...)
	}
	p.WriteByte('\n')
}

func (p *printer) labels(title string, blocks ...*Block) {
	if len(blocks) > 0 {
		p.WriteString(title)
	}
	for _, b := range blocks {
		fmt.Fprintf(p, " b%d", p.blocks[b])
	}
}

func (p *printer) instruction(v *Value) {
	if v.Type == Void {
		p.WriteString(v.Op.String())
	} else {
		fmt.Fprintf(p, "%s = %s %s", p.operand(v, v.Type), v.Op, v.Type)
	}
	if v.Aux != nil {
		p.WriteString(" @" + v.Aux.auxName())
	}
	if v.Int != 0 || v.Op == OpExtract || v.Op == OpWorkItem {
		fmt.Fprintf(p, " #%d", v.Int)
	}
	for _, a := range v.Args {
		p.WriteString(" " + p.operand(a, v.Type))
	}
	if v.Align != 0 {
		fmt.Fprintf(p, " align %d", v.Align)
	}
	for i, name := range flagNames {
		if v.Flags&(1<<i) != 0 {
			p.WriteString(" " + name)
		}
	}
}

// operand gives a constant its type, unless that is Bool or the implied one.
func (p *printer) operand(v *Value, implied Type) string {
	switch {
	case v == nil:
		return "nil"
	case v.Op == OpParam:
		return fmt.Sprint("p", v.Int)
	case v.Op == OpGlobal:
		return "@" + v.Aux.auxName()
	case v.Op != OpConst:
		if n, ok := p.values[v]; ok {
			return fmt.Sprint("v", n)
		}
		return fmt.Sprint("%", v.ID)
	case v.Type == Bool:
		return fmt.Sprint(v.Int != 0)
	}
	text := fmt.Sprint(v.Signed())
	if v.Type.Kind == KindFloat {
		text = fmt.Sprintf("%#g", FloatValue(v.Type, v.Int))
	}
	if v.Type != implied {
		text += ":" + v.Type.String()
	}
	return text
}
