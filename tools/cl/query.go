package cl

import (
	"fmt"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Queryable is something that a clGet...Info function describes. All objects are.
type Queryable interface {
	Query() Query
}

// A Query is a clGet...Info function with the arguments that precede param_name.
type Query struct {
	function string
	subject  []uintptr
}

// A Result is the type that the specification gives a query's value.
type Result struct {
	Function, Name string
	Param          uint32
	// Size is that of an element. Count is their number, or 0 if that varies.
	Size, Count int
}

func newQuery(function string, subject ...uintptr) Query { return Query{function, subject} }

// Query returns q.
func (q Query) Query() Query { return q }

// Get makes one call. It fills value, which may be nil, and returns param_value_size_ret.
func (q Query) Get(param uint32, value []byte) (int, error) {
	var size int
	err := q.call(uintptr(param), uintptr(len(value)), uintptr(Pointer(value)), uintptr(unsafe.Pointer(&size)))
	return size, err
}

//go:uintptrescapes
func (q Query) call(args ...uintptr) error {
	f, err := Lookup(q.function)
	if err != nil {
		return err
	}
	return f.check(Code(f.withLast(q.subject, args...)))
}

// InfoSlice returns a property that is an array of T.
func InfoSlice[T any](of Queryable, param uint32) ([]T, error) {
	q := of.Query()
	size, err := q.Get(param, nil)
	if err != nil || size == 0 {
		return nil, err
	}
	var zero T
	each := int(unsafe.Sizeof(zero))
	if size%each != 0 {
		return nil, fmt.Errorf("%s(%#x) gives %d bytes, not a multiple of %d", q.function, param, size, each)
	}
	values := make([]T, size/each)
	_, err = q.Get(param, Bytes(values))
	return values, err
}

// Info returns a property that is exactly one T. Use int for size_t and uint32 for cl_bool.
func Info[T any](of Queryable, param uint32) (T, error) {
	var value [1]T
	q, data := of.Query(), Bytes(value[:])
	size, err := q.Get(param, data)
	if err == nil && size != len(data) {
		err = fmt.Errorf("%s(%#x) gives %d bytes, not %d", q.function, param, size, len(data))
	}
	return value[0], err
}

// InfoString returns a property that is a string.
func InfoString(of Queryable, param uint32) (string, error) {
	data, err := InfoSlice[byte](of, param)
	text, _, _ := strings.Cut(string(data), "\x00")
	return text, err
}

// A NameVersion is a cl_name_version.
type NameVersion struct {
	Version Version
	RawName [64]byte
}

// Name returns the name as a string.
func (n NameVersion) Name() string {
	name, _, _ := strings.Cut(string(n.RawName[:]), "\x00")
	return name
}

// A Version is a cl_version.
type Version uint32

func (v Version) String() string {
	const minorBits, patchBits = 10, 12
	return fmt.Sprintf("%d.%d.%d", uint32(v>>(minorBits+patchBits)), uint32(v>>patchBits&(1<<minorBits-1)), uint32(v&(1<<patchBits-1)))
}

// list calls a function whose last arguments are num_entries, an array and the count returned:
// once for the count and once for the entries.
func list[T any](function string, subject ...uintptr) ([]T, error) {
	q := newQuery(function, subject...)
	var count uint32
	if err := q.call(0, 0, uintptr(unsafe.Pointer(&count))); err != nil || count == 0 {
		return nil, err
	}
	entries := make([]T, count)
	return entries, q.call(uintptr(count), uintptr(Pointer(entries)), 0)
}

// InfoStrings answers a query whose value is an array of pointers to strings, which the driver owns.
func InfoStrings(of Queryable, param uint32) ([]string, error) {
	addresses, err := InfoSlice[uintptr](of, param)
	texts := make([]string, len(addresses))
	for i, address := range addresses {
		texts[i] = unix.BytePtrToString((*byte)(pointer(address)))
	}
	return texts, err
}
