package frontend

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"scoria/compiler"
	enum "scoria/packedenums"
)

// Answer is the value of a query, laid out as C has it on a 64-bit host.
type Answer []byte

func u32[T ~uint32](values ...T) Answer {
	a := make(Answer, 0, 4*len(values))
	for _, v := range values {
		a = binary.NativeEndian.AppendUint32(a, uint32(v))
	}
	return a
}

// u64 also serves for size_t, bit fields and pointers.
func u64[T ~uint64 | ~uint32 | ~uintptr | ~int](values ...T) Answer {
	a := make(Answer, 0, 8*len(values))
	for _, v := range values {
		a = binary.NativeEndian.AppendUint64(a, uint64(v))
	}
	return a
}

func count[T any](list []T) Answer { return u32(uint32(len(list))) }

func boolean(b bool) Answer { return u32(when(b, uint32(1))) }

func text(s string) Answer { return append(Answer(s), 0) }

// when returns value if the condition holds, and else the zero value.
func when[T any](condition bool, value T) T {
	if !condition {
		var zero T
		return zero
	}
	return value
}

// handles lists objects. A nil one is the null handle.
func handles[T interface {
	comparable
	Handle() uintptr
}](objects ...T) Answer {
	var none T
	list := make([]uintptr, len(objects))
	for i, o := range objects {
		if o != none {
			list[i] = o.Handle()
		}
	}
	return u64(list...)
}

// versioned is an array of cl_name_version.
func versioned(list []compiler.Named) Answer {
	var a Answer
	for _, n := range list {
		var name [64]byte
		copy(name[:len(name)-1], n.Name)
		a = append(append(a, u32(n.Version.Packed())...), name[:]...)
	}
	return a
}

func names(list []compiler.Named) Answer {
	words := make([]string, len(list))
	for i, n := range list {
		words[i] = n.Name
	}
	return text(strings.Join(words, " "))
}

// lasting has the C strings that queries point at, which the application may keep for as long as it runs.
var lasting struct {
	sync.Mutex
	runtime.Pinner
	strings map[string]*byte
}

// pointers is an array of const char *.
func pointers(texts []string) (a Answer) {
	lasting.Lock()
	defer lasting.Unlock()
	if lasting.strings == nil {
		lasting.strings = map[string]*byte{}
	}
	for _, s := range texts {
		if lasting.strings[s] == nil {
			lasting.strings[s] = &text(s)[0]
			lasting.Pin(lasting.strings[s])
		}
		a = append(a, u64(uintptr(unsafe.Pointer(lasting.strings[s])))...)
	}
	return a
}

func unknownQuery(name fmt.Stringer) (Answer, error) {
	return nil, enum.InvalidValue.Errorf("param_name is not a supported query: %v", name)
}

// A queries table answers each of an object's queries, by its packed name.
type queries[T any] []func(T) Answer

func ask[T any, N interface {
	~uint8
	fmt.Stringer
}](table queries[T], object T, name N) (Answer, error) {
	if int(name) >= len(table) || table[name] == nil {
		return unknownQuery(name)
	}
	return table[name](object), nil
}
