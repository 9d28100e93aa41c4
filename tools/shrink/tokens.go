package shrink

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
)

var lineMarker = regexp.MustCompile(`^#\s*(line\s+)?\d`)

// tokenize splits a source. A directive is one token, and comments and line markers are left out.
func tokenize(text string) (tokens []string) {
	clean := source.NewText(text).Clean
	lexer := token.NewLexer(clean, 0, token.NewTable(), nil)
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		if t.Kind != token.Hash || t.Flags&token.LineStart == 0 {
			tokens = append(tokens, t.Text())
			continue
		}
		directive := "#"
		for t = lexer.NextInLine(); t.Kind != token.EOF; t = lexer.NextInLine() {
			if t.Flags&token.SpaceBefore != 0 {
				directive += " "
			}
			directive += t.Text()
		}
		if !lineMarker.MatchString(directive) {
			tokens = append(tokens, directive)
		}
	}
	return tokens
}

func isDirective(t string) bool { return len(t) > 1 && t[0] == '#' && t != "##" }

// isWord reports whether a token is an identifier or a keyword.
func isWord(t string) bool {
	first, size := utf8.DecodeRuneInString(t)
	return size > 0 && (unicode.IsLetter(first) || first == '_') && !strings.ContainsAny(t, `'"`)
}

func isNumber(t string) bool {
	digits := strings.TrimPrefix(t, ".")
	return digits != "" && digits[0] >= '0' && digits[0] <= '9'
}

func isOneOf(t string, choices ...string) bool { return slices.Contains(choices, t) }

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

// matchBrackets returns, for each token, the index of the last one of the group that it opens, or else its own.
func matchBrackets(tokens []string) []int {
	last := make([]int, len(tokens))
	var open []int
	for i, t := range tokens {
		last[i] = i
		if closers[t] != "" {
			open = append(open, i)
		} else if n := len(open) - 1; n >= 0 && closers[tokens[open[n]]] == t {
			last[open[n]], open = i, open[:n]
		}
	}
	return last
}
