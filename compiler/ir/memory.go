package ir

// Memory is the kind of memory that an access touches, however its place is written at the time.
type Memory uint8

// The kinds of memory.
const (
	// NoMemory is that of an instruction that is no access, or whose place is malformed.
	NoMemory Memory = iota
	PrivateMemory
	LocalMemory
	// DeviceMemory is global and constant memory.
	DeviceMemory
	// GenericMemory may be any of the others.
	GenericMemory
)

// Memory returns the kind of memory that a space is.
func (s Space) Memory() Memory {
	return [...]Memory{Private: PrivateMemory, Local: LocalMemory, GlobalSpace: DeviceMemory, Constant: DeviceMemory, Generic: GenericMemory}[s]
}

// IsDevice reports whether s is global or constant memory.
func (s Space) IsDevice() bool { return s.Memory() == DeviceMemory }

// IsSmall reports whether pointers into s are lowered to 32-bit offsets.
func (s Space) IsSmall() bool { return s == Private || s == Local }

// IsAccess reports whether v is a load, a store or an atomic operation.
func (v *Value) IsAccess() bool { return v.Op.Class() == Access }

// IsDeviceAccess reports whether v is an access to global or constant memory.
func (v *Value) IsDeviceAccess() bool { return v.Memory() == DeviceMemory }

// IsBound reports whether v is an access to a Buffer.
func (v *Value) IsBound() bool {
	_, bound := v.Aux.(*Buffer)
	return bound
}

// Memory returns the kind of memory that v accesses. A new way to write a place
// needs a case here, and until it has one Check refuses it.
func (v *Value) Memory() Memory {
	if !v.IsAccess() || len(v.Args) == 0 {
		return NoMemory
	}
	place := v.Args[0].Type
	switch aux := v.Aux.(type) {
	case *Array:
		if place == I32 {
			return aux.Space.Memory()
		}
	case *Buffer:
		if place == I32 {
			return DeviceMemory
		}
	case nil:
		if place.Kind == KindPointer {
			return place.Space.Memory()
		}
		if place == I64 || place == I32.Vector(2) {
			return DeviceMemory
		}
	}
	return NoMemory
}

// AccessType returns the type that a load, store or atomic operation moves.
func (v *Value) AccessType() Type {
	if v.Type == Void {
		return v.Args[len(v.Args)-1].Type
	}
	return v.Type
}

// MayWriteDeviceMemory reports whether v may change global memory, or show what others have written there.
func (v *Value) MayWriteDeviceMemory() bool {
	return v.HasEffect() && (v.Op != OpStore || v.IsDeviceAccess())
}
