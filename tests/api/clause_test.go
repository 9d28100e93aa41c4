package api

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// This file is the harness of the tests of error clauses. A test gives one valid
// call of an entry point, and for each clause the arguments to change in it.

// A world has an object of each kind, and stale handles of each kind.
type world struct {
	*harness.Session
	t *testing.T
	// other is a second context on the same device.
	other        *harness.Session
	buffer       cl.Mem
	event        cl.Event
	foreignEvent cl.Event
	released     map[reflect.Type]uintptr
	// kept holds the memory that arguments point at.
	kept []any
}

const bufferSize = 1024

func newWorld(t *testing.T) *world {
	w := &world{Session: harness.Open(t), t: t, other: harness.Open(t), released: map[reflect.Type]uintptr{}}
	w.buffer = w.newBuffer(0)
	w.event, w.foreignEvent = userEvent(w.Session), userEvent(w.other)
	require.NoError(t, w.event.SetStatus(cl.COMPLETE))
	stale := func(object cl.Object, err error) {
		require.NoError(t, err)
		require.NoError(t, object.Release())
		w.released[reflect.TypeOf(object)] = w.word(object)
	}
	stale(cl.CreateContext([]cl.Device{w.Device}))
	stale(w.Context.CreateQueue(w.Device, 0))
	stale(w.Context.CreateBuffer(0, 1, nil))
	stale(w.Context.CreateSampler(false, cl.ADDRESS_NONE, cl.FILTER_NEAREST))
	stale(w.Context.CreateProgram(" "))
	stale(w.Context.CreateUserEvent())
	t.Cleanup(func() { assert.NoError(t, w.Queue.Finish()) })
	return w
}

func userEvent(s *harness.Session) cl.Event {
	e, err := s.Context.CreateUserEvent()
	s.Own(e, err)
	return e
}

func (w *world) newBuffer(flags uint64) cl.Mem {
	m, err := w.Context.CreateBuffer(flags, bufferSize, nil)
	w.Own(m, err)
	return m
}

func (w *world) subBuffer(parent cl.Mem, origin, size int) cl.Mem {
	m, err := parent.CreateSubBuffer(0, origin, size)
	w.Own(m, err)
	return m
}

// word turns a number, a handle, a string, a slice or a pointer into an argument.
func (w *world) word(value any) uintptr {
	switch v := reflect.ValueOf(value); {
	case value == nil:
		return 0
	case v.CanInt():
		return uintptr(v.Int())
	case v.CanUint():
		return uintptr(v.Uint())
	case v.Kind() == reflect.String:
		return w.word(append([]byte(v.String()), 0))
	default:
		w.kept = append(w.kept, value)
		return v.Pointer()
	}
}

// words makes an array of size_t, of handles or of properties.
func (w *world) words(values ...any) []uintptr {
	array := make([]uintptr, len(values))
	for i, v := range values {
		array[i] = w.word(v)
	}
	return array
}

// function returns an entry point of the core or of an extension.
func (w *world) function(name string) cl.Func {
	f, err := cl.Lookup(name)
	if err != nil {
		f, err = w.Platform.Extension(name)
	}
	require.NoError(w.t, err)
	return f
}

// with names arguments and gives their values.
type with map[string]any

// An attempt is a valid call, from which invalid ones are made.
type attempt struct {
	*world
	name   string
	params []string
	values []any
	// creates says that the last parameter, which is not listed, is errcode_ret.
	creates bool
}

// call describes a valid call. The signature is the function's name and those of its parameters.
// At its end, WAIT stands for a wait list and an event, and INFO for the room for a query's value.
func (w *world) call(signature string, values ...any) *attempt {
	words := strings.Fields(signature)
	a := &attempt{world: w, name: words[0], params: words[1:], values: values}
	if n := len(a.params) - 1; n >= 0 && a.params[n] == "ERR" {
		a.creates, a.params = true, a.params[:n]
	}
	switch n := len(a.params) - 1; a.params[n] {
	case "WAIT":
		a.params, a.values = append(a.params[:n], "waits", "wait_list", "event"), append(a.values, 0, nil, nil)
	case "INFO":
		a.params, a.values = append(a.params[:n], "room", "value", "size_ret"), append(a.values, 4096, make([]byte, 4096), nil)
	}
	require.Len(w.t, a.values, len(a.params), signature)
	return a
}

func (a *attempt) invoke(changes with) (uintptr, error) {
	args := a.words(a.values...)
	for name, value := range changes {
		i := slices.Index(a.params, name)
		require.GreaterOrEqual(a.t, i, 0, "%s has no parameter %s", a.name, name)
		args[i] = a.word(value)
	}
	f := a.function(a.name)
	if a.creates {
		return f.Create(args...)
	}
	return 0, f.Call(args...)
}

// refuses checks that each of some changes makes the call fail with a code.
func (a *attempt) refuses(code cl.Code, changes ...with) *attempt {
	a.t.Helper()
	for i, change := range changes {
		object, err := a.invoke(change)
		assert.ErrorIs(a.t, err, code, "%s, case %d: %v", a.name, i, describe(change))
		assert.Zero(a.t, object, "%s returned an object with an error", a.name)
	}
	return a
}

func describe(changes with) string {
	text := fmt.Sprint(map[string]any(changes))
	return text[:min(len(text), 200)]
}

// always checks a call that can only fail.
func (a *attempt) always(code cl.Code) *attempt {
	a.t.Helper()
	return a.refuses(code, nil)
}

var handleCodes = map[reflect.Type]cl.Code{
	reflect.TypeFor[cl.Device](): cl.INVALID_DEVICE, reflect.TypeFor[cl.Context](): cl.INVALID_CONTEXT,
	reflect.TypeFor[cl.Queue](): cl.INVALID_COMMAND_QUEUE, reflect.TypeFor[cl.Mem](): cl.INVALID_MEM_OBJECT,
	reflect.TypeFor[cl.Sampler](): cl.INVALID_SAMPLER, reflect.TypeFor[cl.Program](): cl.INVALID_PROGRAM,
	reflect.TypeFor[cl.Kernel](): cl.INVALID_KERNEL, reflect.TypeFor[cl.Event](): cl.INVALID_EVENT,
	reflect.TypeFor[commandBuffer](): cl.INVALID_COMMAND_BUFFER_KHR, reflect.TypeFor[semaphore](): cl.INVALID_SEMAPHORE_KHR,
}

type (
	commandBuffer uintptr
	semaphore     uintptr
)

// common checks the clauses that follow from the parameters: those of handles, wait lists and queries.
func (a *attempt) common() *attempt {
	a.t.Helper()
	for i, name := range a.params {
		kind := reflect.TypeOf(a.values[i])
		if code, isHandle := handleCodes[kind]; isHandle {
			a.refuses(code, with{name: nil}, with{name: a.Platform})
			if stale := a.released[kind]; stale != 0 {
				a.refuses(code, with{name: stale})
			}
		}
	}
	if slices.Contains(a.params, "wait_list") {
		a.refuses(cl.INVALID_EVENT_WAIT_LIST, with{"waits": 1}, with{"wait_list": a.words(a.event)},
			with{"waits": 2, "wait_list": a.words(a.event, a.buffer)})
		a.refuses(cl.INVALID_CONTEXT, with{"waits": 1, "wait_list": a.words(a.foreignEvent)})
	}
	if slices.Contains(a.params, "room") {
		a.refuses(cl.INVALID_VALUE, with{"param": 0x7777}, with{"room": 1})
	}
	return a
}

// succeeds checks the common clauses, and then that the call itself is valid. It returns what the call made.
func (a *attempt) succeeds() uintptr {
	a.t.Helper()
	object, err := a.common().invoke(nil)
	require.NoError(a.t, err, a.name)
	return object
}

// makes is succeeds for a call that creates an object, which is released at the end.
func makes[T interface {
	~uintptr
	cl.Object
}](a *attempt) T {
	a.t.Helper()
	object := T(a.succeeds())
	a.Own(object, nil)
	return object
}

const wordSize = int(unsafe.Sizeof(uintptr(0)))

// huge overflows when anything is added to it.
const huge = ^uintptr(0)
