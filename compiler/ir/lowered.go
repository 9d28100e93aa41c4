package ir

import (
	"fmt"

	"scoria/compiler/layout"
)

// Input is a value that a lowered kernel gets from Vulkan or from the runtime.
type Input struct {
	Kind InputKind
	// BuiltIn is a SPIR-V built-in variable, and Lane its component or -1.
	BuiltIn uint32
	Lane    int
	// Offset is a place in the push constants.
	Offset uint32
	// SpecID is a specialisation constant.
	SpecID uint32
}

// InputKind says which fields of an Input count.
type InputKind uint8

// The kinds of input.
const (
	BuiltInInput InputKind = iota
	PushInput
	SpecInput
)

func (in *Input) auxName() string {
	switch in.Kind {
	case PushInput:
		return fmt.Sprint("push", in.Offset)
	case SpecInput:
		return fmt.Sprint("spec", in.SpecID)
	}
	return fmt.Sprintf("builtin%d.%d", in.BuiltIn, in.Lane)
}

// Array is Private or Local memory after lowering. It is the Aux of the loads,
// stores and atomics that use it, whose first argument is then an I32 index.
// Without one or a Buffer, their first argument is a device address: I64, or two I32 lanes.
type Array struct {
	Name  string
	Space Space
	Elem  Type
	// Length is the number of elements, to which the specialisation constants in
	// Extra are added after multiplying them by ExtraScale.
	Length     int
	Extra      []uint32
	ExtraScale int
	// ViewOf, unless nil, is a Local array whose memory this one shows as another type.
	ViewOf *Array
}

// ViewAlignment is that of each Local array of a kernel that has views.
const ViewAlignment = 16

func (a *Array) auxName() string { return a.Name }

// Buffer is global or constant memory that is bound as a storage buffer. It is the Aux of the loads,
// stores and atomics that use it, whose first argument is then an I32 index, in units of their Stride.
type Buffer struct {
	Binding uint32 // of descriptor set 0
	// Aliased is set if another Buffer may be the same memory.
	Aliased bool
}

func (b *Buffer) auxName() string { return fmt.Sprint("buffer", b.Binding) }

// Stride returns the bytes from one t to the next in a Buffer. Three lanes take the room of four.
func Stride(t Type) int {
	if t.Lanes == 3 {
		t = t.Vector(4)
	}
	return t.Size()
}

// Register is a variable that carries a value between blocks once control flow
// is structured.
type Register struct {
	ID   int
	Type Type
}

func (r *Register) auxName() string { return fmt.Sprint("r", r.ID) }

// Binding is the Aux of an image instruction after lowering, which then has no
// image or sampler arguments.
type Binding struct {
	Image  uint32 // a binding of descriptor set 0
	Kind   layout.DescriptorKind
	Shape  layout.ImageShape
	Access layout.Access
	Format uint32 // a SPIR-V ImageFormat
	// Sampler is the binding that OpImageSample uses.
	Sampler uint32
}

func (b *Binding) auxName() string { return fmt.Sprint("binding", b.Image) }
