package main

// #include <string.h>
import "C"

import (
	"math"
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

// cArray returns the caller's array, or nil if it is null.
func cArray[T any](array unsafe.Pointer, length uint64) []T {
	if array == nil {
		return nil
	}
	return unsafe.Slice((*T)(array), length)
}

// A cString is the caller's string, which may be null.
type cString struct{ pointer unsafe.Pointer }

// String returns a copy, which is empty for null.
func (s cString) String() string { return C.GoString((*C.char)(s.pointer)) }

// Bytes returns the caller's own bytes, of a string that is not null.
func (s cString) Bytes() []byte {
	return cArray[byte](s.pointer, uint64(C.strlen((*C.char)(s.pointer))))
}

// A query is the place for the value of a clGet*Info function.
type query struct {
	capacity uint64
	value    unsafe.Pointer
	size     *uint64
}

// reserve reports a value's size, and checks that it fits if the caller wants it.
func (q query) reserve(size uint64) error {
	if q.value != nil {
		if err := validation.AnswerFits(size, q.capacity); err != nil {
			return err
		}
	}
	if q.size != nil {
		*q.size = size
	}
	return nil
}

func (q query) reply(answer frontend.Answer, err error) error {
	if err == nil {
		err = q.reserve(uint64(len(answer)))
	}
	if err == nil {
		copy(cArray[byte](q.value, uint64(len(answer))), answer)
	}
	return err
}

// An outList is the place for a list that a call returns.
type outList struct {
	capacity uint32
	items    unsafe.Pointer
	count    *uint32
}

func (o outList) results() validation.Results {
	return validation.Results{Capacity: o.capacity, HasItems: o.items != nil, HasCount: o.count != nil}
}

func (o outList) setCount(n int) {
	if o.count != nil {
		*o.count = uint32(n)
	}
}

// putList stores the length of a list, and as many of its items as fit.
func putList[T, Raw any](o outList, items []T, convert func(T) Raw) {
	o.setCount(len(items))
	out := cArray[Raw](o.items, uint64(o.capacity))
	for i := range min(len(out), len(items)) {
		out[i] = convert(items[i])
	}
}

// listProperties are followed by a zero-terminated list instead of one value.
var listProperties = map[enum.Property]bool{
	enum.PropMemDeviceHandleListKHR:        true,
	enum.PropSemaphoreDeviceHandleListKHR:  true,
	enum.PropSemaphoreExportHandleTypesKHR: true,
}

// readProperties copies a zero-terminated property list. It stops at an unknown
// name, since that does not tell how many words follow.
func readProperties(array unsafe.Pointer) (props frontend.Properties) {
	if array == nil {
		return props
	}
	next := func() uint64 {
		word := *(*uint64)(unsafe.Add(array, 8*len(props.Raw)))
		props.Raw = append(props.Raw, word)
		return word
	}
	for name := next(); name != 0; name = next() {
		item := frontend.Property{Name: enum.PropertyFromCL(uint32(min(name, math.MaxUint32)))}
		switch {
		case item.Name == enum.PropertyInvalid:
			props.Items = append(props.Items, item)
			return props
		case listProperties[item.Name]:
			for word := next(); word != 0; word = next() {
				item.List = append(item.List, word)
			}
		default:
			item.Value = next()
		}
		props.Items = append(props.Items, item)
	}
	return props
}

func order(count uint32, waitList, event unsafe.Pointer, scratch []*frontend.Event) validation.Order {
	return validation.Order{Wait: list(count, waitList, scratch), Event: (*uintptr)(event)}
}

// placed returns a checked order as the front end takes it.
func placed(o validation.Order, blocking bool) frontend.Order {
	return frontend.Order{Wait: o.Wait.Items, Event: o.Event, Blocking: blocking}
}

func syncPoints(count uint32, waitList, result, mutable unsafe.Pointer) validation.SyncPoints {
	return validation.SyncPoints{
		Count: count, Wait: cArray[uint32](waitList, uint64(count)), Result: (*uint32)(result), Mutable: (*uintptr)(mutable),
	}
}
