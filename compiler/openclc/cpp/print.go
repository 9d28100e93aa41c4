package cpp

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
)

// maxGap is the number of empty lines that may stand in for a line marker.
const maxGap = 8

// printer writes tokens as text that gives the same tokens, on the same lines.
type printer struct {
	out       *bufio.Writer
	positions *source.Map
	size      int

	file string
	line int
	// last is the kind of the line's last token, or EOF if it has none.
	last     token.Kind
	inPragma bool
}

func newPrinter(w io.Writer, positions *source.Map) *printer {
	p := &printer{out: bufio.NewWriter(w), positions: positions, line: -maxGap}
	p.write("#pragma " + verbatimPragma + "\n")
	return p
}

func (p *printer) write(s string) {
	// The writer remembers an error, and flush returns it.
	_, _ = p.out.WriteString(s)
	p.size += len(s)
}

func (p *printer) flush() error {
	p.endLine()
	return p.out.Flush()
}

func (p *printer) endLine() {
	if p.last != token.EOF {
		p.write("\n")
		p.line++
		p.last = token.EOF
	}
}

// print returns the size of the output so far.
func (p *printer) print(t token.Token) int {
	text := t.Text()
	switch {
	case t.Kind == token.EOF, t.Kind == token.PragmaEnd:
		p.endLine()
		p.inPragma = false
		return p.size
	case t.Kind == token.Pragma:
		p.moveTo(t.Pos)
		text, p.inPragma = "#pragma", true
	case !p.inPragma && (p.last == token.EOF || t.Flags&token.LineStart != 0):
		p.moveTo(t.Pos)
	case t.Flags&token.SpaceBefore != 0 || mayMerge(p.last, t.Kind):
		p.write(" ")
	}
	if t.Kind == token.StringLit || t.Kind == token.CharLit {
		for strings.Contains(text, "??") { // Or it might be read as a trigraph.
			text = strings.ReplaceAll(text, "??", `?\?`)
		}
	}
	p.write(text)
	p.last = t.Kind
	return p.size
}

// moveTo begins a line that counts as that of pos.
func (p *printer) moveTo(pos source.Pos) {
	p.endLine()
	at := p.positions.Position(pos)
	if gap := at.Line - p.line; at.File == p.file && 0 <= gap && gap <= maxGap {
		p.write(strings.Repeat("\n", gap))
	} else {
		p.write(fmt.Sprintf("# %d %s\n", at.Line, token.Quote(at.File)))
	}
	p.file, p.line = at.File, at.Line
	const indent = "                "
	p.write(indent[:min(at.Column-1, len(indent))])
}

// mayMerge reports whether tokens of those kinds might be read differently with no space between them.
func mayMerge(a, b token.Kind) bool {
	standsAlone := func(k token.Kind) bool {
		return k.IsBracket() || k == token.Comma || k == token.Semicolon
	}
	switch {
	case standsAlone(a) || standsAlone(b):
		return false
	case a == token.Ident:
		return !b.IsPunctuator()
	}
	return !a.IsPunctuator() || b != token.Ident
}
