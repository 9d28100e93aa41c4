package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Parse reads a body as String writes it, so that tests can give a pass its input directly.
// A semicolon starts a comment. symbols has what @ may name, other than inputs and registers.
func Parse(text string, symbols ...Aux) (f *Body, err error) {
	p := parser{values: map[string]*Value{}, blocks: map[string]*Block{}, symbols: map[string]Aux{}}
	for _, symbol := range symbols {
		p.symbols[symbol.auxName()] = symbol
	}
	defer Catch(&err)
	// The first reading makes every value and block, so that the second can refer to later ones.
	for _, read := range []func([]string){p.declare, p.define} {
		p.line = 0
		for line := range strings.Lines(text) {
			p.line++
			line, _, _ = strings.Cut(line, ";")
			if words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n(),", r) }); len(words) > 0 {
				read(words)
			}
		}
	}
	p.expect(p.f != nil && len(p.blocks) > 0, "a function with a block", "nothing")
	return p.f, nil
}

type parser struct {
	f       *Body
	line    int
	block   *Block
	values  map[string]*Value
	blocks  map[string]*Block
	symbols map[string]Aux
}

func (p *parser) expect(ok bool, wanted, found string) {
	if !ok {
		Fail(fmt.Errorf("line %d: expected %s, found %s", p.line, wanted, found))
	}
}

// word returns words[i], which must exist.
func (p *parser) word(words []string, i int) string {
	p.expect(i < len(words), "more", "the end of the line")
	return words[i]
}

func (p *parser) declare(words []string) {
	label, isLabel := strings.CutSuffix(words[0], ":")
	switch {
	case p.f == nil:
		p.header(words)
	case isLabel && len(p.blocks) == 0:
		p.blocks[label] = p.f.Entry()
	case isLabel:
		p.blocks[label] = p.f.NewBlock()
	case slices.Index(words, "=") == 1:
		p.values[words[0]] = p.f.NewValue(p.op(p.word(words, 2)), p.typeNamed(p.word(words, 3)))
	}
}

// header reads "STAGE func NAME(PARAMETER TYPE, ...) RESULT".
func (p *parser) header(words []string) {
	stage := slices.Index(stageNames[:], words[0])
	p.expect(stage >= 0 && len(words) >= 4 && words[1] == "func" && len(words)%2 == 0, "a stage and a function", words[0])
	function := &Func{Name: words[2], Result: p.typeNamed(words[len(words)-1])}
	parameters := words[3 : len(words)-1]
	for pair := range slices.Chunk(parameters, 2) {
		function.Params = append(function.Params, p.typeNamed(pair[1]))
	}
	p.f = NewBody(function)
	p.f.Stage = Stage(stage)
	for i, v := range p.f.Params {
		p.values[parameters[2*i]] = v
	}
}

func (p *parser) define(words []string) {
	label, isLabel := strings.CutSuffix(words[0], ":")
	if isLabel {
		p.block = p.blocks[label]
		p.attributes(words[1:])
		return
	}
	if slices.Index(words, "func") == 1 {
		return
	}
	p.expect(p.block != nil && p.block.Exit == Open, "a label", words[0])
	if exit := slices.Index(exitNames[:], words[0]); exit >= 0 {
		p.ending(Exit(exit), words[1:])
	} else if slices.Index(words, "=") == 1 {
		p.instruction(p.values[words[0]], words[4:])
	} else {
		p.instruction(p.f.NewValue(p.op(words[0]), Void), words[1:])
	}
}

// attributes reads what follows a label. The order of the predecessors is that of the phis' arguments.
func (p *parser) attributes(words []string) {
	b, key := p.block, ""
	for _, word := range words {
		switch {
		case slices.Contains([]string{"from", "merge", "continue", "unroll"}, word):
			key = word
		case key == "merge":
			b.Merge = p.blockNamed(word)
		case key == "continue":
			b.Continue = p.blockNamed(word)
		case key == "unroll":
			b.Unroll = int(p.integer(word))
		default:
			b.Preds = append(b.Preds, p.blockNamed(word))
		}
	}
}

func (p *parser) ending(exit Exit, words []string) {
	b := p.block
	b.Exit = exit
	if exit == If || exit == Switch || exit == Return && len(words) > 0 {
		b.Control, words = p.operand(p.word(words, 0), Void), words[1:]
	}
	if exit != Switch {
		for _, word := range words {
			b.Succs = append(b.Succs, p.blockNamed(word))
		}
		return
	}
	cases := slices.Index(words, "else")
	p.expect(cases >= 0, "else", "the end of the line")
	b.Succs = []*Block{p.blockNamed(p.word(words, cases+1))}
	for _, word := range words[:cases] {
		value, label, _ := strings.Cut(word, ":")
		target := p.blockNamed(label)
		b.Cases = append(b.Cases, Case{p.integer(value), target})
		if !slices.Contains(b.Succs, target) {
			b.Succs = append(b.Succs, target)
		}
	}
}

func (p *parser) instruction(v *Value, words []string) {
	for i := 0; i < len(words); i++ {
		word := words[i]
		name, isSymbol := strings.CutPrefix(word, "@")
		_, isGlobal := p.symbols[name].(*Global)
		switch flag := slices.Index(flagNames[:], word); {
		case isSymbol && !isGlobal:
			v.Aux = p.symbol(name, v)
		case word[0] == '#':
			v.Int = p.integer(word[1:])
		case word == "align":
			i++
			v.Align = uint32(p.integer(p.word(words, i)))
		case flag >= 0:
			v.Flags |= 1 << flag
		default:
			v.Args = append(v.Args, p.operand(word, v.Type))
		}
	}
	if r, ok := v.Aux.(*Register); ok && v.Op == OpSet && len(v.Args) == 1 {
		r.Type = v.Args[0].Type
	}
	p.block.Append(v)
}

// symbol returns the Aux of a name. It makes an input or a register when it first meets one.
func (p *parser) symbol(name string, user *Value) Aux {
	if p.symbols[name] == nil {
		push, spec, builtIn := &Input{Kind: PushInput}, &Input{Kind: SpecInput}, &Input{Kind: BuiltInInput}
		register := &Register{Type: user.Type}
		scanned := func(_ int, err error) bool { return err == nil }
		switch {
		case scanned(fmt.Sscanf(name, "push%d", &push.Offset)):
			p.symbols[name] = push
		case scanned(fmt.Sscanf(name, "spec%d", &spec.SpecID)):
			p.symbols[name] = spec
		case scanned(fmt.Sscanf(name, "builtin%d.%d", &builtIn.BuiltIn, &builtIn.Lane)):
			p.symbols[name] = builtIn
		case scanned(fmt.Sscanf(name, "r%d", &register.ID)):
			p.symbols[name] = register
		}
	}
	p.expect(p.symbols[name] != nil, "a known symbol", name)
	return p.symbols[name]
}

func (p *parser) operand(word string, implied Type) *Value {
	if v := p.values[word]; v != nil {
		return v
	}
	if g, ok := p.symbols[strings.TrimPrefix(word, "@")].(*Global); ok {
		return p.f.Address(g)
	}
	if truth := slices.Index([]string{"false", "true"}, word); truth >= 0 {
		return p.f.Const(Bool, uint64(truth))
	}
	t := implied
	number, typeName, typed := strings.Cut(word, ":")
	if typed {
		t = p.typeNamed(typeName)
	}
	p.expect(t != Void && t != Bool && !t.IsVector(), "a value, or a constant with its type", word)
	if t.Kind != KindFloat {
		return p.f.Const(t, p.integer(number))
	}
	x, err := strconv.ParseFloat(number, 64)
	p.expect(err == nil, "a value or a number", word)
	return p.f.Const(t, FloatBits(t, x))
}

func (p *parser) integer(word string) uint64 {
	digits, negative := strings.CutPrefix(word, "-")
	n, err := strconv.ParseUint(digits, 0, 64)
	p.expect(err == nil, "a value or an integer", word)
	if negative {
		return -n
	}
	return n
}

func (p *parser) blockNamed(label string) *Block {
	p.expect(p.blocks[label] != nil, "a block", label)
	return p.blocks[label]
}

func (p *parser) op(name string) Op {
	op := OpInvalid
	for op < opCount && op.String() != name {
		op++
	}
	p.expect(op < opCount, "an operation", name)
	return op
}

func (p *parser) typeNamed(name string) Type {
	types := []Type{Void, Image}
	for _, space := range []Space{Private, GlobalSpace, Constant, Local, Generic} {
		types = append(types, Pointer(space))
	}
	for _, lanes := range []int{1, 2, 3, 4, 8, 16} {
		for _, scalar := range []Type{Bool, I8, I16, I32, I64, F16, F32, F64} {
			types = append(types, scalar.Vector(lanes))
		}
	}
	i := slices.IndexFunc(types, func(t Type) bool { return t.String() == name })
	p.expect(i >= 0, "a type", name)
	return types[i]
}
