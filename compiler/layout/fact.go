package layout

import "strconv"

// Fact is something true or false of a device, which may be learnt only when
// it is first asked for. Learning runs a shader, so ask as late as possible:
// after finding the code that depends on the answer. The zero value is false.
type Fact struct {
	holds   bool
	inquiry *inquiry
}

type inquiry struct {
	identity string
	answer   func() bool
}

// Known returns a fact that needs no learning.
func Known(holds bool) Fact { return Fact{holds: holds} }

// Learnt returns a fact that answer gives. Facts with equal identities must
// have equal answers, as cached code is looked up by them.
func Learnt(identity string, answer func() bool) Fact {
	return Fact{inquiry: &inquiry{identity, answer}}
}

// Holds reports whether the fact is true. It may block while that is learnt.
func (f Fact) Holds() bool {
	if f.inquiry != nil {
		return f.inquiry.answer()
	}
	return f.holds
}

// MarshalText learns the fact, so that another process can know it.
func (f Fact) MarshalText() ([]byte, error) { return strconv.AppendBool(nil, f.Holds()), nil }

// UnmarshalText reads what MarshalText wrote.
func (f *Fact) UnmarshalText(text []byte) error {
	holds, err := strconv.ParseBool(string(text))
	*f = Known(holds)
	return err
}

// GoString identifies the fact without learning it.
func (f Fact) GoString() string {
	if f.inquiry != nil {
		return strconv.Quote(f.inquiry.identity)
	}
	return strconv.FormatBool(f.holds)
}
