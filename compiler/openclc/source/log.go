package source

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxErrors is the number of errors after which a compilation stops.
var MaxErrors = 20

const (
	maxWarnings = 100
	// maxTrail is the number of macro expansions shown for one diagnostic.
	maxTrail = 6
	// maxWidth is the number of bytes of a source line shown on each side of the caret.
	maxWidth   = 120
	maxMessage = 1000
)

// Level is the treatment that a pragma asks for a warning.
type Level uint8

// The levels.
const (
	Default Level = iota
	Ignored
	Warning
	Error
)

// Levels maps the names of warnings to their treatment.
type Levels map[string]Level

type levelChange struct {
	// serial orders changes and positions across files; see Log.serial.
	at     []uint32
	levels Levels
}

// Log collects diagnostics in clang's format.
type Log struct {
	Map                          *Map
	NoWarnings, WarningsAsErrors bool

	text             strings.Builder
	firstError       string
	errors, warnings int
	changes          []levelChange
	// muted is set while the diagnostic that notes would belong to was left out.
	muted    bool
	lastFile *File
}

// abort is what Fatalf panics with.
type abort struct{}

// Run calls compile, which Fatalf may cut short, and reports whether there was no error.
func (l *Log) Run(compile func()) (ok bool) {
	defer func() {
		if r := recover(); r != nil && r != (abort{}) {
			panic(r)
		}
	}()
	compile()
	return l.errors == 0
}

// Errors returns the number of errors so far.
func (l *Log) Errors() int { return l.errors }

// Errorf reports an error.
func (l *Log) Errorf(pos Pos, format string, args ...any) {
	if l.errors == MaxErrors {
		l.Fatalf(Pos{}, "too many errors emitted, stopping now")
	}
	l.reportError(pos, "error", fmt.Sprintf(format, args...))
}

// Fatalf reports an error and returns from Run.
func (l *Log) Fatalf(pos Pos, format string, args ...any) {
	l.reportError(pos, "fatal error", fmt.Sprintf(format, args...))
	panic(abort{})
}

func (l *Log) reportError(pos Pos, severity, message string) {
	if l.errors == 0 {
		l.firstError = l.headline(l.Map.Root(pos), severity, message)
	}
	l.errors++
	l.report(pos, severity, message)
}

// FirstError returns the first error's place and message, or "".
func (l *Log) FirstError() string { return l.firstError }

// Warnf reports a warning, by the name that clang has for it.
func (l *Log) Warnf(pos Pos, name, format string, args ...any) {
	level := l.level(pos, name)
	switch {
	case l.NoWarnings || level == Ignored:
		l.muted = true
	case level == Error || level == Default && l.WarningsAsErrors:
		l.Errorf(pos, "%s [-Werror,-W%s]", fmt.Sprintf(format, args...), name)
	case l.warnings >= maxWarnings:
		l.warnings++
		l.muted = true
	default:
		l.warnings++
		l.report(pos, "warning", fmt.Sprintf(format, args...)+" [-W"+name+"]")
	}
}

// Notef adds a note to the last error or warning.
func (l *Log) Notef(pos Pos, format string, args ...any) {
	if !l.muted && pos != (Pos{}) {
		l.report(pos, "note", fmt.Sprintf(format, args...))
	}
}

// Levels returns a copy of the levels that were set last.
func (l *Log) Levels() Levels {
	levels := Levels{}
	if n := len(l.changes); n > 0 {
		maps.Copy(levels, l.changes[n-1].levels)
	}
	return levels
}

// SetLevels changes the treatment of warnings about what follows pos.
func (l *Log) SetLevels(pos Pos, levels Levels) {
	l.changes = append(l.changes, levelChange{l.serial(pos), levels})
}

// serial returns the offsets of the #include directives that lead to pos, and
// its own. Such lists compare as the positions come in the translation unit.
func (l *Log) serial(pos Pos) []uint32 {
	var path []uint32
	for offset := l.Map.Root(pos); offset != 0; {
		path = append(path, offset)
		f, _ := l.Map.find(offset)
		offset = f.IncludedAt.Offset
	}
	slices.Reverse(path)
	return path
}

func (l *Log) level(pos Pos, name string) Level {
	if len(l.changes) == 0 {
		return Default
	}
	i, _ := slices.BinarySearchFunc(l.changes, l.serial(pos), func(c levelChange, at []uint32) int {
		return slices.Compare(c.at, at)
	})
	if i == 0 {
		return Default
	}
	levels := l.changes[i-1].levels
	if level, ok := levels[name]; ok {
		return level
	}
	return levels["everything"]
}

// String returns the build log.
func (l *Log) String() string {
	var counts []string
	for _, c := range []struct {
		n    int
		noun string
	}{{l.warnings, "warning"}, {l.errors, "error"}} {
		if c.n == 1 {
			counts = append(counts, "1 "+c.noun)
		} else if c.n > 1 {
			counts = append(counts, fmt.Sprintf("%d %ss", c.n, c.noun))
		}
	}
	if counts == nil {
		return ""
	}
	return l.text.String() + strings.Join(counts, " and ") + " generated.\n"
}

func (l *Log) report(pos Pos, severity, message string) {
	l.muted = false
	l.show(l.Map.Root(pos), severity, message)

	var trail []Pos
	for ; pos.Expansion != 0; pos = l.Map.expansions[pos.Expansion-1].site {
		trail = append(trail, pos)
	}
	slices.Reverse(trail)
	if len(trail) > maxTrail {
		trail = slices.Delete(trail, maxTrail/2, len(trail)-maxTrail/2)
	}
	for _, step := range trail {
		f, offset := l.Map.find(l.Map.expansions[step.Expansion-1].name)
		name := f.Clean[offset:]
		if end := strings.IndexAny(name, "( \t\n"); end >= 0 {
			name = name[:end]
		}
		l.show(step.Offset, "note", "expanded from macro '"+name+"'")
	}
}

// headline returns a message with its place, if it has one.
func (l *Log) headline(where uint32, severity, message string) string {
	text := severity + ": " + printable(message)
	f, offset := l.Map.find(where)
	if f == nil {
		return text
	}
	at := f.Position(offset)
	at.File = printable(at.File)
	return at.String() + ": " + text
}

// show writes one message, its source line and a caret.
func (l *Log) show(where uint32, severity, message string) {
	f, offset := l.Map.find(where)
	if f == nil {
		fmt.Fprintln(&l.text, l.headline(where, severity, message))
		return
	}
	if f != l.lastFile && severity != "note" {
		l.lastFile = f
		for _, from := range l.serial(f.IncludedAt) {
			p := l.Map.Position(Pos{Offset: from})
			fmt.Fprintf(&l.text, "In file included from %s:%d:\n", printable(p.File), p.Line)
		}
	}
	line, column := f.locate(offset)
	text := f.lineText(line)
	before, after := text[:min(column-1, len(text))], text[min(column-1, len(text)):]
	if len(before) > maxWidth {
		before = "..." + before[len(before)-maxWidth:]
	}
	if len(after) > maxWidth {
		after = after[:maxWidth] + "..."
	}
	before = printable(before)
	fmt.Fprintf(&l.text, "%s\n%s%s\n%*s^\n", l.headline(where, severity, message),
		before, printable(after), utf8.RuneCountInString(before), "")
}

// printable escapes what a terminal would act on and what is not UTF-8, and cuts what is very long.
func printable(s string) string {
	if len(s) > maxMessage {
		s = s[:maxMessage] + "..."
	}
	var out strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\t':
			out.WriteString("    ")
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, "<%02X>", s[0])
		case !unicode.IsPrint(r):
			fmt.Fprintf(&out, "<U+%04X>", r)
		default:
			out.WriteRune(r)
		}
		s = s[size:]
	}
	return out.String()
}
