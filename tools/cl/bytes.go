package cl

import "unsafe"

// Bytes returns the memory of values, without copying. T must hold no pointers.
func Bytes[T any](values []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(Pointer(values)), len(values)*int(unsafe.Sizeof(zero)))
}

// Slice returns data as values of type T, without copying. T must hold no pointers.
func Slice[T any](data []byte) []T {
	var zero T
	return unsafe.Slice((*T)(Pointer(data)), len(data)/int(unsafe.Sizeof(zero)))
}

// Pointer returns the address of the first value, or nil for a nil slice.
func Pointer[T any](values []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(values)) }

// String returns text as a C string.
func String(text string) unsafe.Pointer { return Pointer(append([]byte(text), 0)) }

// propertyList returns properties with the closing zero, or nil if there are none.
func propertyList(properties []uint64) unsafe.Pointer {
	if len(properties) == 0 {
		return nil
	}
	return Pointer(append(properties[:len(properties):len(properties)], 0))
}

func boolean(b bool) uintptr {
	if b {
		return TRUE
	}
	return FALSE
}
