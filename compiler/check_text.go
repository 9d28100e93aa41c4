package compiler

import (
	"iter"
	"strconv"
	"strings"

	"scoria/compiler/layout"
)

// maxQuotedLine is the most bytes of a line that a report shows. Macros can make lines of any length.
const maxQuotedLine = 200

type sourceLine struct {
	file   string
	number int
}

// quotePlaces gives each checked place the text of its line, since a program's source has no file to look it up in.
// A line that two units both have gets none, unless they agree on it.
func quotePlaces(checks *layout.Checks, units []*unit) {
	texts := map[sourceLine]string{}
	for _, p := range checks.Places {
		texts[sourceLine{p.File, p.Line}] = ""
	}
	ambiguous := map[sourceLine]bool{}
	for _, u := range units {
		if u.format != tagSource {
			continue
		}
		for at, text := range preprocessedLines(string(u.code)) {
			if known, wanted := texts[at]; wanted {
				ambiguous[at] = ambiguous[at] || known != "" && known != text
				texts[at] = text
			}
		}
	}
	for i := range checks.Places {
		p := &checks.Places[i]
		if at := (sourceLine{p.File, p.Line}); !ambiguous[at] {
			p.Text = shortened(texts[at])
		}
	}
}

func shortened(text string) string {
	if len(text) <= maxQuotedLine {
		return text
	}
	return strings.ToValidUTF8(text[:maxQuotedLine], "") + "…"
}

// preprocessedLines yields the lines of code, without their indentation, where the line markers put them.
func preprocessedLines(source string) iter.Seq2[sourceLine, string] {
	return func(yield func(sourceLine, string) bool) {
		var at sourceLine
		for line := range strings.Lines(source) {
			text := strings.TrimSpace(line)
			if marked, isMarker := parseLineMarker(text); isMarker {
				at = marked
				continue
			}
			if text != "" && text[0] != '#' && !yield(at, text) {
				return
			}
			at.number++
		}
	}
}

// parseLineMarker reads a line such as: # 12 "program.cl".
func parseLineMarker(text string) (at sourceLine, ok bool) {
	rest, ok := strings.CutPrefix(text, "# ")
	if !ok {
		return at, false
	}
	number, quoted, _ := strings.Cut(rest, " ")
	// A name with an escape that Go lacks only costs the file its quotations.
	at.file, _ = strconv.Unquote(quoted)
	var err error
	at.number, err = strconv.Atoi(number)
	return at, err == nil
}
