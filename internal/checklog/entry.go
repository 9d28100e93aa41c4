package checklog

import "fmt"

// Entry is one line of the file, in JSON. It has one of its fields.
type Entry struct {
	// Launched names a kernel that was enqueued, and Checked one of which a checked launch has ended.
	Launched string   `json:"launched,omitempty"`
	Checked  string   `json:"checked,omitempty"`
	Finding  *Finding `json:"finding,omitempty"`
	Note     *Note    `json:"note,omitempty"`
}

// Note says what could not be checked in a kernel, or what the checks did to it.
type Note struct {
	Kernel string `json:"kernel"`
	Text   string `json:"text"`
}

func (n Note) String() string { return fmt.Sprintf("kernel %s: %s", n.Kernel, n.Text) }

// Seen tells news from what has been said. Its zero value has seen nothing.
type Seen struct{ keys map[key]bool }

type key struct {
	launched, checked string
	note              Note

	kind                     Kind
	kernel, variable, memory string
	argument                 int
	place                    Place
}

// Add reports whether an entry is news. A finding is if its kind is new for its line and variable, and a race if it is for either line.
func (s *Seen) Add(e *Entry) bool {
	k := key{launched: e.Launched, checked: e.Checked}
	if e.Note != nil {
		k.note = *e.Note
	}
	f := e.Finding
	if f == nil {
		return s.add(k)
	}
	k.kind, k.kernel, k.place = f.Kind, f.Kernel, f.Place
	if v := f.Variable; v != nil {
		k.variable, k.memory = v.Name, v.Memory
		if v.Name == "" && v.Argument != nil {
			k.argument = 1 + *v.Argument
		}
	}
	isNews := s.add(k)
	if f.Other != nil && f.Other.Line != 0 {
		k.place = f.Other.Place
		isNews = s.add(k) || isNews
	}
	return isNews
}

func (s *Seen) add(k key) bool {
	if s.keys[k] {
		return false
	}
	if s.keys == nil {
		s.keys = map[key]bool{}
	}
	s.keys[k] = true
	return true
}
