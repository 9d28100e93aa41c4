// Package checklog is what checked kernels find, in words and in the file through which
// any number of processes tell `scoria check`.
package checklog

import (
	"fmt"
	"strconv"
	"strings"
)

// Kind is a kind of bug.
type Kind string

// The kinds.
const (
	OutOfBounds      Kind = "out-of-bounds"
	DataRace         Kind = "data-race"
	UnsetRead        Kind = "unset-read"
	DivergentBarrier Kind = "divergent-barrier"
)

// Finding is a bug, as the first work-item to meet it saw it.
type Finding struct {
	Kind   Kind   `json:"kind"`
	Kernel string `json:"kernel"`
	Event
	// Variable is nil for a barrier.
	Variable *Variable `json:"variable,omitempty"`
	// One of these says where in the variable: a byte, an element of an inner array, or a pixel.
	Offset      *int64  `json:"offset,omitempty"`
	Index       *int64  `json:"index,omitempty"`
	Coordinates []int64 `json:"coordinates,omitempty"`
	// Other is the other access of a race, or a work-item that did not come to a barrier.
	Other *Event `json:"other,omitempty"`
}

// Event is what a work-item did at a place. What is not known is left out.
type Event struct {
	Place
	Action Action `json:"action,omitempty"`
	// Bytes is the size of an access.
	Bytes uint32    `json:"bytes,omitempty"`
	Item  *WorkItem `json:"work_item,omitempty"`
}

// Place is a line of the source.
type Place struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Text is the line after preprocessing.
	Text string `json:"text,omitempty"`
}

// Action is a kind of access or barrier.
type Action string

// The actions.
const (
	Read            Action = "read"
	Write           Action = "write"
	AtomicRead      Action = "atomic-read"
	AtomicUpdate    Action = "atomic-update"
	Barrier         Action = "barrier"
	SubgroupBarrier Action = "sub-group-barrier"
)

// WorkItem has a work-item's ids. Those of a kernel that cannot tell its groups are only global.
type WorkItem struct {
	Global [3]uint64  `json:"global_id"`
	Local  *[3]uint64 `json:"local_id,omitempty"`
	Group  *[3]uint64 `json:"group_id,omitempty"`
}

// Variable is a variable of the source, or what an argument points at.
type Variable struct {
	Name string `json:"name,omitempty"`
	// Memory is global, constant, local, private or image.
	Memory   string `json:"memory,omitempty"`
	Argument *int   `json:"argument,omitempty"`
	Bytes    uint64 `json:"bytes,omitempty"`
	// Length counts the elements of the inner array that Finding.Index is for.
	Length int64 `json:"length,omitempty"`
}

var titles = map[Kind]string{
	OutOfBounds: "access out of bounds", DataRace: "data race", UnsetRead: "read of unset local memory", DivergentBarrier: "divergent barrier",
}

var verbs = map[Action]string{Read: "reads", Write: "writes", AtomicRead: "atomically reads", AtomicUpdate: "atomically updates"}

// String returns a few lines: what and where, and then each work-item's part with its line of the source.
func (f *Finding) String() string {
	lines := []string{fmt.Sprintf("%v: %s in kernel %s", f.Place, titles[f.Kind], f.Kernel)}
	if f.Kind == DivergentBarrier {
		lines = append(lines, fmt.Sprintf("  %v reaches it", f.Item))
	} else {
		lines = append(lines, fmt.Sprintf("  %v %s %s", f.Item, verbs[f.Action], f.target()))
	}
	lines = append(lines, f.quoted()...)
	switch other := f.Other; {
	case other == nil:
	case f.Kind == DivergentBarrier:
		lines = append(lines, fmt.Sprintf("  %v does not", other.Item))
	case other.Line == 0:
		lines = append(lines, fmt.Sprintf("  %v accesses it too, and nothing orders the two", other.Item))
	default:
		lines = append(lines, fmt.Sprintf("  %v %s it at %v, and nothing orders the two", other.Item, verbs[other.Action], other.Place))
		if other.Place != f.Place {
			lines = append(lines, other.quoted()...)
		}
	}
	return strings.Join(lines, "\n")
}

// Brief returns one line about an access out of bounds.
func (f *Finding) Brief() string {
	what := verbs[f.Action] + " " + f.target()
	if v := f.Variable; f.Offset != nil && v.Argument != nil && v.Memory != "local" {
		what = fmt.Sprintf("byte %d is outside the buffer of argument %d", *f.Offset, *v.Argument)
	}
	return fmt.Sprintf("%v: kernel %s, work-item %s: %s; bad accesses are suppressed", f.Place, f.Kernel, tuple(f.Item.Global[:]), what)
}

// target says what an access was of.
func (f *Finding) target() string {
	v := f.Variable
	switch {
	case v == nil:
		return "memory"
	case f.Index != nil:
		return fmt.Sprintf("element %d of an array of %d in %v", *f.Index, v.Length, v)
	case f.Offset == nil:
		return fmt.Sprintf("pixel %s of %v", tuple(f.Coordinates), v)
	}
	bytes := fmt.Sprintf("%s at offset %d", Count(int(f.Bytes), "byte"), *f.Offset)
	switch {
	case v.Bytes == 0 && v.Argument == nil:
		return fmt.Sprintf("%s of no %s variable", bytes, v.Memory)
	case v.Bytes == 0:
		return fmt.Sprintf("%s of %v, which is null or empty", bytes, v)
	case f.Kind == OutOfBounds:
		return fmt.Sprintf("%s of %v, which has %s", bytes, v, Count(int(v.Bytes), "byte"))
	}
	return fmt.Sprintf("%s of %v", bytes, v)
}

func (v *Variable) String() string {
	words := []string{v.Memory}
	switch {
	case v.Argument != nil:
		words = append(words, "argument", strconv.Itoa(*v.Argument))
	case v.Memory != "image":
		words = append(words, "variable")
	}
	if v.Name != "" {
		words = append(words, "'"+v.Name+"'")
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

func (p Place) String() string {
	if p.Line == 0 {
		return "unknown position"
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

func (p Place) quoted() []string {
	if p.Text == "" {
		return nil
	}
	return []string{fmt.Sprintf("  %5d | %s", p.Line, p.Text)}
}

func (w *WorkItem) String() string {
	switch {
	case w == nil:
		return "another work-item"
	case w.Local == nil || w.Group == nil:
		return "work-item " + tuple(w.Global[:])
	}
	return fmt.Sprintf("work-item %s, local id %s in group %s,", tuple(w.Global[:]), tuple(w.Local[:]), tuple(w.Group[:]))
}

func tuple[T int64 | uint64](numbers []T) string {
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ") + ")"
}

// Count returns a number with a noun that takes an s for its plural.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
