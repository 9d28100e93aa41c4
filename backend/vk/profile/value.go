package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
)

// value is any JSON value. Reports spell one number as 1, true, "1", "true", "0x1" or a name
// from Vulkan's header, by their form and age.
type value struct {
	text     string
	elements []value
	members  map[string]value
}

// maxDepth is well beyond any report's.
const maxDepth = 16

// UnmarshalJSON reads tokens, so that the cost does not grow with the depth.
func (v *value) UnmarshalJSON(data []byte) error {
	tokens := json.NewDecoder(bytes.NewReader(data))
	tokens.UseNumber()
	return v.read(tokens, maxDepth)
}

func (v *value) read(tokens *json.Decoder, depthLeft int) error {
	if depthLeft == 0 {
		return errors.New("the JSON is nested more deeply than a report is")
	}
	token, err := tokens.Token()
	switch token := token.(type) {
	case string:
		v.text = token
	case json.Number:
		v.text = token.String()
	case bool:
		v.text = strconv.FormatBool(token)
	case json.Delim:
		return v.readContents(tokens, token, depthLeft-1)
	}
	return err
}

func (v *value) readContents(tokens *json.Decoder, opening json.Delim, depthLeft int) error {
	if opening == '{' {
		v.members = map[string]value{}
	} else {
		v.elements = []value{}
	}
	for tokens.More() {
		var name, item value
		if opening == '{' {
			if err := name.read(tokens, 1); err != nil {
				return err
			}
		}
		if err := item.read(tokens, depthLeft); err != nil {
			return err
		}
		if opening == '{' {
			v.members[name.text] = item
		} else {
			v.elements = append(v.elements, item)
		}
	}
	_, err := tokens.Token()
	return err
}

func (v value) isTrue() bool { return v.text == "1" || strings.EqualFold(v.text, "true") }

func (v value) number() (n uint64, ok bool) {
	if n, err := strconv.ParseUint(v.text, 0, 64); err == nil {
		return n, true
	}
	// Old reports took large 32-bit limits for signed ones, and wrote large 64-bit ones as floats.
	x, err := strconv.ParseFloat(v.text, 64)
	switch {
	case err != nil || x != math.Trunc(x) || x < math.MinInt32:
		return 0, false
	case x < 0:
		return uint64(uint32(int32(x))), true
	case x >= math.MaxUint64:
		return math.MaxUint64, true
	}
	return uint64(x), true
}

// numbers returns a number or an array of them, or nil if v is neither.
func (v value) numbers() []uint64 {
	items := v.elements
	if items == nil {
		items = []value{v}
	}
	var list []uint64
	for _, item := range items {
		n, ok := item.number()
		if !ok {
			return nil
		}
		list = append(list, n)
	}
	return list
}

// flags reads a number, a name or an array of names. Names that are not in the table count for nothing.
func (v value) flags(names map[string]uint32) uint32 {
	if n, ok := v.number(); ok {
		return uint32(n)
	}
	flags := names[v.text]
	for _, name := range v.elements {
		flags |= names[name.text]
	}
	return flags
}
