package checklog

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func race(line, otherLine int) Entry {
	return Entry{Finding: &Finding{
		Kind: DataRace, Kernel: "k", Event: Event{Place: Place{File: "a.cl", Line: line}, Action: Write, Bytes: 4, Item: &WorkItem{}},
		Variable: &Variable{Name: "l", Memory: "local", Bytes: 8}, Offset: new(int64(4)),
		Other: &Event{Place: Place{File: "a.cl", Line: otherLine}, Action: Read},
	}}
}

func encoded(t testing.TB, entries ...Entry) []byte {
	t.Helper()
	var text bytes.Buffer
	for _, e := range entries {
		require.NoError(t, json.NewEncoder(&text).Encode(e))
	}
	return text.Bytes()
}

func TestARaceIsNewsIfEitherLineIs(t *testing.T) {
	var seen Seen
	for _, c := range []struct {
		line, other int
		isNews      bool
	}{{1, 2, true}, {2, 1, false}, {2, 0, false}, {2, 3, true}, {4, 0, true}} {
		assert.Equal(t, c.isNews, seen.Add(new(race(c.line, c.other))), "%+v", c)
	}
}

func TestALineCountsOnceItHasEnded(t *testing.T) {
	text := encoded(t, Entry{Launched: "hung"}, Entry{Launched: "k"}, Entry{Checked: "k"}, race(1, 2))
	var file bytes.Buffer
	reader := NewReader(&file)
	poll := func(added []byte) []*Finding {
		file.Write(added)
		found, err := reader.Poll()
		require.NoError(t, err)
		return found
	}
	assert.Empty(t, poll(text[:len(text)-9]))
	assert.Equal(t, 1, reader.Summary().Damaged)
	assert.Equal(t, []*Finding{race(1, 2).Finding}, poll(text[len(text)-9:]))
	assert.Empty(t, poll(text), "another process says the same")
	assert.Equal(t, Summary{
		Findings: []*Finding{race(1, 2).Finding}, Notes: []Note{}, Checked: []string{"k"}, Unchecked: []string{"hung"},
	}, reader.Summary())
}

func FuzzReader(f *testing.F) {
	f.Add(encoded(f, race(1, 2), Entry{Note: &Note{"k", "text"}}, Entry{Checked: "k"}))
	f.Add([]byte("{\"finding\": {}}\n{\"finding\": {\"kind\": \"divergent-barrier\", \"other\": {}}}\nnull\n{"))
	f.Fuzz(func(t *testing.T, text []byte) {
		reader := NewReader(bytes.NewReader(text))
		found, err := reader.Poll()
		require.NoError(t, err)
		for _, finding := range found {
			assert.Contains(t, finding.String(), "in kernel")
		}
		s := reader.Summary()
		assert.LessOrEqual(t, len(s.Findings)+len(s.Notes)+len(s.Checked)+len(s.Unchecked)+s.Damaged, bytes.Count(text, []byte("\n"))+1)
	})
}
