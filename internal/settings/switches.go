package settings

import "strings"

// A Switch is one item of a list such as "-int64,+bounds-check". A name without a sign is on.
type Switch struct {
	// Text is the item as it was written.
	Text, Name string
	On         bool
}

// Switches splits a list at commas and spaces. Of two items with one name, the later should win.
func Switches(list string) (items []Switch) {
	for text := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		name, off := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
		items = append(items, Switch{text, name, !off})
	}
	return items
}
