package token

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"scoria/compiler/openclc/source"
)

// Lexer splits a text without line splices into tokens.
type Lexer struct {
	// Offset is the number of bytes that have been read.
	Offset int

	text    string
	base    uint32
	table   *Table
	log     *source.Log
	midLine bool
}

// NewLexer returns a lexer for text, whose first byte has the offset base. If
// log is nil, an unterminated comment is not reported.
func NewLexer(text string, base uint32, table *Table, log *source.Log) Lexer {
	return Lexer{text: text, base: base, table: table, log: log}
}

type punctuator struct {
	text string
	kind Kind
}

// punctuators lists, for each first byte, the longest spellings first.
var punctuators = func() (byFirst [256][]punctuator) {
	all := []punctuator{{"<:", LBracket}, {":>", RBracket}, {"<%", LBrace}, {"%>", RBrace}, {"%:", Hash}, {"%:%:", HashHash}}
	for k := range kindCount {
		if k.IsPunctuator() {
			all = append(all, punctuator{spellings[k], k})
		}
	}
	slices.SortStableFunc(all, func(a, b punctuator) int { return len(b.text) - len(a.text) })
	for _, p := range all {
		byFirst[p.text[0]] = append(byFirst[p.text[0]], p)
	}
	return byFirst
}()

var wordBytes = func() (set [256]bool) {
	for c := range utf8.RuneSelf {
		set[c] = c == '_' || c == '$' || unicode.IsLetter(rune(c)) || isDigit(byte(c))
	}
	return set
}()

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (l *Lexer) at(i int) byte {
	if i < len(l.text) {
		return l.text[i]
	}
	return 0
}

// Pos returns the position of the next byte.
func (l *Lexer) Pos() source.Pos { return source.Pos{Offset: l.base + uint32(l.Offset)} }

// Next returns the next token.
func (l *Lexer) Next() Token { return l.scan(l.skipSpace(true)) }

// NextInLine returns the next token, or EOF at the end of the line.
func (l *Lexer) NextInLine() Token { return l.scan(l.skipSpace(false)) }

func (l *Lexer) scan(flags Flags) Token {
	t := Token{Pos: l.Pos(), Flags: flags}
	start := l.Offset
	if start == len(l.text) || l.text[start] == '\n' {
		return t
	}
	if !l.midLine {
		t.Flags |= LineStart
		l.midLine = true
	}
	switch c := l.text[start]; {
	case isDigit(c) || c == '.' && isDigit(l.at(start+1)):
		t.Kind = Number
		l.skipNumber()
	case c == '"' || c == '\'':
		t.Kind = l.skipQuoted()
	case c == 'L' && (l.at(start+1) == '\'' || l.at(start+1) == '"'):
		l.Offset++
		t.Kind = l.skipQuoted()
	case wordBytes[c] || c >= utf8.RuneSelf || c == '\\':
		kind, name := l.scanWord()
		t.Kind, t.Sym = kind, l.table.Intern(name)
		return t
	default:
		for _, p := range punctuators[c] {
			if len(p.text) == 1 || l.at(start+1) == p.text[1] && strings.HasPrefix(l.text[start:], p.text) {
				t.Kind = p.kind
				l.Offset += len(p.text)
				return t
			}
		}
		t.Kind = Unknown
		l.Offset++
	}
	t.Sym = l.table.Intern(l.text[start:l.Offset])
	return t
}

// skipSpace skips white space and comments, and returns SpaceBefore if there were any.
func (l *Lexer) skipSpace(crossLines bool) Flags {
	var flags Flags
	for l.Offset < len(l.text) {
		switch c := l.text[l.Offset]; c {
		case ' ', '\t', '\v', '\f', 0:
			l.Offset++
		case '\n':
			if !crossLines {
				return flags
			}
			l.midLine = false
			l.Offset++
		case '/':
			if !l.skipComment() {
				return flags
			}
		default:
			if c < utf8.RuneSelf || !l.skipUnicodeSpace() {
				return flags
			}
		}
		flags = SpaceBefore
	}
	return flags
}

// skipUnicodeSpace also skips the byte-order marks that concatenated files leave behind.
func (l *Lexer) skipUnicodeSpace() bool {
	r, size := utf8.DecodeRuneInString(l.text[l.Offset:])
	if !unicode.IsSpace(r) && r != '\ufeff' {
		return false
	}
	l.Offset += size
	return true
}

func (l *Lexer) skipComment() bool {
	switch l.at(l.Offset + 1) {
	case '/':
		l.Offset = l.lineEnd()
	case '*':
		if n := strings.Index(l.text[l.Offset+2:], "*/"); n >= 0 {
			l.Offset += n + len("/**/")
			break
		}
		if l.log != nil {
			l.log.Errorf(l.Pos(), "unterminated /* comment")
		}
		l.Offset = len(l.text)
	default:
		return false
	}
	return true
}

func (l *Lexer) lineEnd() int {
	if n := strings.IndexByte(l.text[l.Offset:], '\n'); n >= 0 {
		return l.Offset + n
	}
	return len(l.text)
}

func (l *Lexer) skipNumber() {
	for l.Offset++; ; l.Offset++ {
		c := l.at(l.Offset)
		if wordBytes[c] || c == '.' {
			continue
		}
		if before := l.text[l.Offset-1] | 0x20; c != '+' && c != '-' || before != 'e' && before != 'p' {
			return
		}
	}
}

// scanWord reads an identifier, and returns its name with the universal character names in it decoded.
func (l *Lexer) scanWord() (kind Kind, name string) {
	start, named := l.Offset, false
	for {
		i := l.Offset
		for i < len(l.text) && wordBytes[l.text[i]] {
			i++
		}
		l.Offset = i
		r, size := l.extendedCharacter()
		if !unicode.IsLetter(r) && r != '$' && (i == start || !unicode.In(r, unicode.Mark, unicode.Number, unicode.Pc) && r != '·') {
			if i == start {
				l.Offset += max(size, 1)
				return Unknown, l.text[start:l.Offset]
			}
			break
		}
		named = named || l.text[i] == '\\'
		l.Offset += size
	}
	if name = l.text[start:l.Offset]; named {
		name, _ = Unquote(`"` + name + `"`)
	}
	return Ident, name
}

// extendedCharacter returns the character beyond ASCII that comes next, as itself or by its universal name, or 0.
func (l *Lexer) extendedCharacter() (r rune, size int) {
	rest := l.text[l.Offset:]
	if l.at(l.Offset) >= utf8.RuneSelf {
		return utf8.DecodeRuneInString(rest)
	}
	if l.at(l.Offset) == '\\' && l.at(l.Offset+1)|0x20 == 'u' {
		if r, _, tail, err := strconv.UnquoteChar(rest, 0); err == nil && (r >= utf8.RuneSelf || r == '$') {
			return r, len(rest) - len(tail)
		}
	}
	return 0, 0
}

func (l *Lexer) skipQuoted() Kind {
	quote := l.text[l.Offset]
	for l.Offset++; l.Offset < len(l.text) && l.text[l.Offset] != '\n'; l.Offset++ {
		switch c := l.text[l.Offset]; {
		case c == '\\' && l.Offset+1 < len(l.text) && l.text[l.Offset+1] != '\n':
			l.Offset++
		case c == quote:
			l.Offset++
			if quote == '"' {
				return StringLit
			}
			return CharLit
		}
	}
	return Unknown
}

// HeaderName reads <name> if that comes next in the line.
func (l *Lexer) HeaderName() (name string, ok bool) {
	l.skipSpace(false)
	rest, ok := strings.CutPrefix(l.text[l.Offset:l.lineEnd()], "<")
	if ok {
		name, _, ok = strings.Cut(rest, ">")
	}
	if ok {
		l.Offset += len(name) + len("<>")
	}
	return name, ok
}

// SkipLine moves to the end of the line, and returns the text that it passed.
func (l *Lexer) SkipLine() string {
	start := l.Offset
	for l.Offset < len(l.text) {
		switch l.text[l.Offset] {
		case '\n':
			return l.text[start:l.Offset]
		case '"', '\'':
			l.skipQuoted()
		case '/':
			if !l.skipComment() {
				l.Offset++
			}
		default:
			l.Offset++
		}
	}
	return l.text[start:]
}

// SkipToDirective moves past the # of the next directive, if there is one.
func (l *Lexer) SkipToDirective() bool {
	for l.Offset < len(l.text) {
		l.SkipLine()
		flags := l.skipSpace(true)
		if c := l.at(l.Offset); (c == '#' || c == '%') && l.scan(flags).Kind == Hash {
			return true
		}
	}
	return false
}
