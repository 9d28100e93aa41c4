// Package cpp is the C preprocessor. It hands out one token at a time, and can
// print what it hands out as text that needs no other file.
package cpp

import (
	"io"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
)

// Input is a named text.
type Input struct{ Name, Text string }

// Config is the environment of a translation unit.
type Config struct {
	// Prelude is read before the main file.
	Prelude     []Input
	IncludeDirs []string
	// Headers are found before any file on disk.
	Headers map[string]string
	// HasBuiltin and HasAttribute answer __has_builtin and __has_attribute.
	HasBuiltin, HasAttribute func(name string) bool
	// Extensions may be enabled by a pragma, as may the name of any macro.
	Extensions []string
	// Output, if not nil, receives the preprocessed text.
	Output io.Writer
	// Dependencies, if not nil, receives what the run reads from outside.
	Dependencies *Dependencies
}

// Preprocessor is a stream of preprocessed tokens.
type Preprocessor struct {
	cfg     Config
	log     *source.Log
	table   *token.Table
	printer *printer
	// OnEnable, if not nil, is told of each extension that a pragma enables.
	OnEnable func(name string)
	main     string

	// file is being read; includers wait for it to end.
	file      *openFile
	includers []*openFile
	texts     map[string]*source.Text
	once      map[string]bool
	includes  int

	macros   token.SymbolMap[*macro]
	pushed   map[*token.Symbol][]*macro
	contexts []context
	buffers  [][]token.Token
	// leading holds the flags that the next token inherits from a macro's name.
	leading token.Flags
	// verbatim is set in text that has been preprocessed before.
	verbatim bool

	levels  []source.Levels
	counter int

	// These are held against the limits.
	nesting, work, tokens, bytes, made, loaded int
}

// New returns a preprocessor for main. It reports to log, and stops through log.Fatalf.
func New(main Input, cfg Config, table *token.Table, log *source.Log) *Preprocessor {
	p := &Preprocessor{
		cfg: cfg, log: log, table: table, main: main.Name,
		texts: map[string]*source.Text{}, once: map[string]bool{}, pushed: map[*token.Symbol][]*macro{},
	}
	if cfg.Output != nil {
		p.printer = newPrinter(cfg.Output, log.Map)
	}
	p.defineBuiltins()
	for _, in := range cfg.Prelude {
		p.open(in.Name, source.NewText(in.Text), source.Pos{})
		p.fromFile()
	}
	log.Check(source.Pos{}, &source.SourceSize, len(main.Text))
	p.open(main.Name, source.NewText(main.Text), source.Pos{})
	return p
}

// Next returns the next token for the parser.
func (p *Preprocessor) Next() token.Token {
	for {
		t := p.expanded()
		switch {
		case t.Kind == token.Ident && t.Sym.Name == "_Pragma":
			p.pragmaOperator(t)
			continue
		case t.Kind == token.Pragma && t.Index != forParser:
			for p.emit(t); t.Kind != token.PragmaEnd && t.Kind != token.EOF; p.emit(t) {
				t = p.raw()
			}
			continue
		}
		p.emit(t)
		if t.Kind == token.Ident {
			t.Kind = t.Sym.Keyword
		}
		return t
	}
}

func (p *Preprocessor) emit(t token.Token) {
	p.tokens++
	p.log.Check(t.Pos, &source.Tokens, p.tokens)
	if t.Sym != nil {
		p.bytes += len(t.Sym.Name)
		p.log.Check(t.Pos, &source.ExpandedSize, p.bytes)
	}
	if p.printer != nil {
		p.log.Check(t.Pos, &source.SourceSize, p.printer.print(t))
	}
}

// Flush completes Config.Output.
func (p *Preprocessor) Flush() error {
	if p.printer == nil {
		return nil
	}
	return p.printer.flush()
}

// A context is a list of tokens to read before those of the file.
type context struct {
	tokens []token.Token
	next   int
	// macro may not be expanded until the context is left.
	macro *macro
	// expansion is put in each token's position if the tokens are a macro's own body.
	expansion uint32
	// pooled tokens go back to the buffers.
	pooled bool
	// closed contexts end in EOF, in place of what lies below them.
	closed bool
}

// raw returns the next token without expanding it.
func (p *Preprocessor) raw() token.Token {
	t := p.fromContext()
	t.Flags |= p.leading
	p.leading = 0
	return t
}

func (p *Preprocessor) fromContext() token.Token {
	for len(p.contexts) > 0 {
		c := &p.contexts[len(p.contexts)-1]
		if c.next == len(c.tokens) {
			if c.closed {
				return token.Token{Pos: p.file.lexer.Pos()}
			}
			p.pop()
			continue
		}
		t := c.tokens[c.next]
		c.next++
		if c.expansion != 0 {
			t.Pos.Expansion = c.expansion
		}
		if t.Kind == token.Ident {
			if m := p.macros.Get(t.Sym); m != nil && m.active {
				t.Flags |= token.NoExpand
			}
		}
		return t
	}
	return p.fromFile()
}

func (p *Preprocessor) push(c context) {
	if c.macro != nil {
		c.macro.active = true
	}
	p.contexts = append(p.contexts, c)
}

func (p *Preprocessor) pop() {
	c := &p.contexts[len(p.contexts)-1]
	if c.macro != nil {
		c.macro.active = false
	}
	if c.pooled {
		p.release(c.tokens)
	}
	p.contexts = p.contexts[:len(p.contexts)-1]
}

// within calls read with tokens as the whole input.
func (p *Preprocessor) within(tokens []token.Token, read func()) {
	depth, leading := len(p.contexts), p.leading
	p.leading = 0
	p.push(context{tokens: tokens, closed: true})
	read()
	for len(p.contexts) > depth {
		p.pop()
	}
	p.leading = leading
}

// unread makes t the next token.
func (p *Preprocessor) unread(t token.Token) {
	if t.Kind != token.EOF {
		p.push(context{tokens: append(p.buffer(), t), pooled: true})
	}
}

func (p *Preprocessor) buffer() []token.Token {
	n := len(p.buffers)
	if n == 0 {
		return make([]token.Token, 0, 16)
	}
	b := p.buffers[n-1]
	p.buffers = p.buffers[:n-1]
	return b
}

func (p *Preprocessor) release(b []token.Token) { p.buffers = append(p.buffers, b[:0]) }

// fromFile returns the next token that is no part of a directive.
func (p *Preprocessor) fromFile() token.Token {
	for {
		t := p.file.lexer.Next()
		switch {
		case t.Kind == token.Hash && t.Flags&token.LineStart != 0:
			if p.directive(); len(p.contexts) > 0 {
				return p.fromContext()
			}
		case t.Kind != token.EOF || !p.closeFile():
			return t
		}
	}
}

// line returns the remaining tokens of a directive.
func (p *Preprocessor) line() []token.Token {
	b := p.buffer()
	for t := p.file.lexer.NextInLine(); t.Kind != token.EOF; t = p.file.lexer.NextInLine() {
		b = append(b, t)
		p.log.Check(t.Pos, &source.MacroLength, len(b))
	}
	p.charge(p.file.lexer.Pos(), len(b))
	return b
}

// charge counts n tokens of work.
func (p *Preprocessor) charge(pos source.Pos, n int) {
	p.work += n
	p.log.Check(pos, &source.MacroWork, p.work)
}

// makeToken returns a token whose spelling is in no file.
func (p *Preprocessor) makeToken(kind token.Kind, text string, at token.Token) token.Token {
	p.made += len(text)
	p.log.Check(at.Pos, &source.ExpandedSize, p.made)
	return token.Token{Kind: kind, Sym: p.table.Intern(text), Pos: at.Pos, Flags: at.Flags & placement}
}

// placement are the flags that the result of a macro takes from its name.
const placement = token.SpaceBefore | token.LineStart
