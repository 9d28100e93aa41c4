package cpp

import (
	"cmp"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
)

// value is an intmax_t or a uintmax_t.
type value struct {
	bits     uint64
	unsigned bool
	// negatesToLeast marks a literal whose negation is signed, though it is not.
	negatesToLeast bool
}

func truth(b bool) value {
	if b {
		return value{bits: 1}
	}
	return value{}
}

// evaluator computes the expression of an #if.
type evaluator struct {
	*Preprocessor
	tok    token.Token
	depth  int
	failed bool
}

func (p *Preprocessor) evaluate(line []token.Token) bool {
	e := evaluator{Preprocessor: p}
	var v value
	p.within(line, func() {
		e.next()
		if v = e.comma(true); e.tok.Kind != token.EOF {
			e.fail("token is not a valid binary operator in a preprocessor subexpression")
		}
	})
	return !e.failed && v.bits != 0
}

func (e *evaluator) next() {
	if !e.failed {
		e.tok = e.expanded()
	}
}

// fail reports the first error, and ends the input.
func (e *evaluator) fail(message string) value {
	if !e.failed {
		e.log.Errorf(e.tok.Pos, "%s", message)
	}
	e.failed, e.tok.Kind = true, token.EOF
	return value{}
}

func (e *evaluator) expect(k token.Kind) {
	if e.tok.Kind != k {
		e.fail("expected '" + k.String() + "' in preprocessor expression")
	}
	e.next()
}

func (e *evaluator) enter() {
	e.depth++
	e.log.Check(e.tok.Pos, &source.Nesting, e.depth)
}

func (e *evaluator) leave() { e.depth-- }

// In the methods below, live is false in operands whose value is not used.

func (e *evaluator) comma(live bool) value {
	v := e.conditional(live)
	for e.tok.Kind == token.Comma {
		e.next()
		v = e.conditional(live)
	}
	return v
}

func (e *evaluator) conditional(live bool) value {
	e.enter()
	defer e.leave()
	c := e.binary(1, live)
	if e.tok.Kind != token.Question {
		return c
	}
	e.next()
	v := e.comma(live && c.bits != 0)
	e.expect(token.Colon)
	other := e.conditional(live && c.bits == 0)
	if c.bits == 0 {
		v.bits = other.bits
	}
	return value{bits: v.bits, unsigned: v.unsigned || other.unsigned}
}

func (e *evaluator) binary(precedence int, live bool) value {
	x := e.unary(live)
	for e.tok.Kind.Precedence() >= precedence {
		op := e.tok.Kind
		e.next()
		decided := op == token.AndAnd && x.bits == 0 || op == token.OrOr && x.bits != 0
		y := e.binary(op.Precedence()+1, live && !decided)
		if (op == token.Div || op == token.Rem) && y.bits == 0 {
			if live {
				return e.fail("division by zero in preprocessor expression")
			}
			y.bits = 1
		}
		x = apply(op, x, y)
	}
	return x
}

func apply(op token.Kind, x, y value) value {
	unsigned := x.unsigned || y.unsigned && op != token.Shl && op != token.Shr
	switch {
	case op == token.AndAnd:
		return truth(x.bits != 0 && y.bits != 0)
	case op == token.OrOr:
		return truth(x.bits != 0 || y.bits != 0)
	case op.IsComparison() && unsigned:
		return truth(op.Holds(cmp.Compare(x.bits, y.bits)))
	case op.IsComparison():
		return truth(op.Holds(cmp.Compare(int64(x.bits), int64(y.bits))))
	case unsigned:
		return value{bits: token.Apply(op, x.bits, y.bits), unsigned: true}
	}
	return value{bits: uint64(token.Apply(op, int64(x.bits), int64(y.bits)))}
}

func (e *evaluator) unary(live bool) value {
	e.enter()
	defer e.leave()
	switch op := e.tok.Kind; op {
	case token.LParen:
		e.next()
		v := e.comma(live)
		e.expect(token.RParen)
		return v
	case token.Add, token.Sub:
		e.next()
		v := e.unary(live)
		if op == token.Sub && v.negatesToLeast {
			return value{bits: v.bits}
		}
		return apply(op, value{}, v)
	case token.Tilde:
		e.next()
		return apply(token.Xor, value{bits: ^uint64(0)}, e.unary(live))
	case token.Not:
		e.next()
		return truth(e.unary(live).bits == 0)
	}
	v := e.operand()
	e.next()
	return v
}

func (e *evaluator) operand() value {
	text := e.tok.Text()
	switch e.tok.Kind {
	case token.Ident:
		if text == "defined" {
			return e.defined()
		}
		return truth(text == "true")
	case token.CharLit:
		c, err := token.ParseChar(text)
		if err != nil {
			return e.fail(err.Error())
		}
		return value{bits: uint64(c)}
	case token.Number:
		if token.IsFloat(text) {
			return e.fail("floating point literal in preprocessor expression")
		}
		n, err := token.ParseInteger(text)
		if err != nil {
			return e.fail(err.Error())
		}
		return value{n.Value, n.Unsigned || int64(n.Value) < 0, n.NegatesToLeastLong()}
	case token.EOF:
		return e.fail("expected value in expression")
	}
	return e.fail("invalid token at start of a preprocessor expression")
}

func (e *evaluator) defined() value {
	e.tok = e.raw()
	parenthesised := e.tok.Kind == token.LParen
	if parenthesised {
		e.tok = e.raw()
	}
	if e.tok.Kind != token.Ident {
		return e.fail("macro name must be an identifier")
	}
	v := truth(e.macros.Get(e.tok.Sym) != nil)
	if parenthesised {
		if e.tok = e.raw(); e.tok.Kind != token.RParen {
			return e.fail("missing ')' after 'defined'")
		}
	}
	return v
}
