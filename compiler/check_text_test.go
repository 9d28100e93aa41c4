package compiler

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"scoria/compiler/layout"
)

func quoted(places []layout.Place, sources ...string) (texts []string) {
	var units []*unit
	for _, source := range sources {
		units = append(units, &unit{format: tagSource, code: []byte(source)})
	}
	quotePlaces(&layout.Checks{Places: places}, units)
	for _, p := range places {
		texts = append(texts, p.Text)
	}
	return texts
}

func TestPlacesAreQuotedFromTheirLines(t *testing.T) {
	first := "#pragma x\n# 3 \"a.cl\"\n  three;\n\nfive;\n# 1 \"my b.h\"\none;\n# 9 \"a.cl\"\n" + strings.Repeat("é", maxQuotedLine)
	second := "# 3 \"a.cl\"\nother;\n# 1 \"my b.h\"\none;\n"
	places := []layout.Place{{File: "a.cl", Line: 3}, {File: "a.cl", Line: 5}, {File: "my b.h", Line: 1}, {File: "a.cl", Line: 9}, {}}
	assert.Equal(t, []string{"", "five;", "one;", strings.Repeat("é", maxQuotedLine/2) + "…", ""}, quoted(places, first, second))
}

// A program binary can hold any text.
func FuzzQuotePlaces(f *testing.F) {
	f.Add("# 1 \"a\"\nx = 1;\n")
	f.Add("# -1 \"\\q\n#\n\xff")
	f.Fuzz(func(t *testing.T, source string) {
		text := quoted([]layout.Place{{File: "a", Line: 1}}, source)[0]
		assert.LessOrEqual(t, utf8.RuneCountInString(text), maxQuotedLine+1)
		assert.NotContains(t, text, "\n")
	})
}
