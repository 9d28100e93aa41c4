package printf

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPieces(t *testing.T) {
	assert.Equal(t, []Piece{
		{Text: "a "},
		{Text: "%-#06.2v4hlf", Conversion: &Conversion{Left: true, Alternate: true, Zero: true, Width: 6, Precision: 2, Lanes: 4, Size: 4, Verb: 'f'}},
		{Text: "%"},
		{Text: "%*.*s", Conversion: &Conversion{StarWidth: true, StarPrecision: true, Verb: 's'}},
		{Text: "%99999999999999999999d", Conversion: &Conversion{Width: MaxField, Precision: -1, Verb: 'd'}},
		{Text: "%", Malformed: true},
		{Text: "5y"},
		{Text: "%", Malformed: true},
	}, slices.Collect(Pieces("a %-#06.2v4hlf%%%*.*s%99999999999999999999d%5y%")))
}

func TestVerbs(t *testing.T) {
	for format, want := range map[string]string{
		"%d %s":       "ds",
		"%%s %v2hhx":  "x",
		"%*.*s %c":    "**sc",
		"%y words %s": "s",
	} {
		assert.Equal(t, want, string(Verbs(format)), format)
	}
}
