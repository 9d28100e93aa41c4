// Package source owns the text of a translation unit: its files, positions in
// them and in macro expansions, the limits on its size, and the build log.
package source

import (
	"slices"
	"sort"
	"strings"
	"sync"
)

// Text is the content of a file. Every inclusion of the file shares it.
type Text struct {
	// Clean is the content without line splices and trigraphs. Offsets refer to it.
	Clean string

	raw    string
	shifts []shift

	linesOnce sync.Once
	lines     []int32 // where each line of raw starts
}

// A shift says that from a clean offset on, the raw text is that far ahead.
type shift struct{ from, ahead int32 }

// NewText prepares content for the lexer. It drops a byte-order mark and
// trailing NULs, which hosts often count as part of a source.
func NewText(content string) *Text {
	raw := strings.TrimRight(strings.TrimPrefix(content, "\xef\xbb\xbf"), "\x00")
	if strings.Contains(raw, "\r") {
		raw = strings.ReplaceAll(strings.ReplaceAll(raw, "\r\n", "\n"), "\r", "\n")
	}
	t := &Text{Clean: raw, raw: raw}
	if strings.Contains(raw, `\`) || strings.Contains(raw, "??") {
		t.clean()
	}
	return t
}

func (t *Text) clean() {
	var out strings.Builder
	out.Grow(len(t.raw))
	copied := 0
	for i := 0; i < len(t.raw); i++ {
		if c := t.raw[i]; c != '\\' && c != '?' {
			continue
		}
		with, length := replacement(t.raw[i:])
		if length == 0 {
			continue
		}
		out.WriteString(t.raw[copied:i])
		out.WriteString(with)
		copied = i + length
		i = copied - 1
		t.shifts = append(t.shifts, shift{int32(out.Len()), int32(copied - out.Len())})
	}
	if copied > 0 {
		out.WriteString(t.raw[copied:])
		t.Clean = out.String()
	}
}

// replacement recognises a trigraph or line splice at the start of s.
func replacement(s string) (with string, length int) {
	const trigraphs, meanings = `=/'()!<>-`, `#\^[]|{}~`
	first, width := s[:1], 1
	if len(s) > 2 && s[:2] == "??" {
		if i := strings.IndexByte(trigraphs, s[2]); i >= 0 {
			first, width = meanings[i:i+1], 3
		}
	}
	if first == `\` {
		if rest := strings.TrimLeft(s[width:], " \t"); strings.HasPrefix(rest, "\n") {
			return "", len(s) - len(rest) + 1
		}
	}
	if width == 1 {
		return "", 0
	}
	return first, width
}

// locate returns the line and column of a clean offset, counting from 1.
func (t *Text) locate(offset int) (line, column int) {
	t.linesOnce.Do(func() {
		t.lines = make([]int32, 0, strings.Count(t.raw, "\n")+1)
		start := 0
		for text := range strings.SplitSeq(t.raw, "\n") {
			t.lines = append(t.lines, int32(start))
			start += len(text) + 1
		}
	})
	if i := sort.Search(len(t.shifts), func(i int) bool { return int(t.shifts[i].from) > offset }); i > 0 {
		offset += int(t.shifts[i-1].ahead)
	}
	line, _ = slices.BinarySearch(t.lines, int32(offset+1))
	return line, offset - int(t.lines[line-1]) + 1
}

// lineText returns a line that locate has returned.
func (t *Text) lineText(line int) string {
	text, _, _ := strings.Cut(t.raw[t.lines[line-1]:], "\n")
	return text
}

// File is one inclusion of a Text.
type File struct {
	*Text
	Name string
	// Base is the Pos.Offset of the file's first byte.
	Base       uint32
	IncludedAt Pos

	markers []marker
}

// A marker is the effect of a #line directive.
type marker struct {
	offset, lineDelta int
	name              string
}

// SetLine makes the line after the one at offset count as the given line of the named file.
func (f *File) SetLine(offset, line int, name string) {
	physical, _ := f.locate(offset)
	f.markers = append(f.markers, marker{offset, line - physical - 1, name})
}

// Position returns the place of an offset as the user knows it.
func (f *File) Position(offset int) Position {
	line, column := f.locate(offset)
	if i := sort.Search(len(f.markers), func(i int) bool { return f.markers[i].offset >= offset }); i > 0 {
		m := f.markers[i-1]
		return Position{m.name, line + m.lineDelta, column}
	}
	return Position{f.Name, line, column}
}
