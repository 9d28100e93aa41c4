// Package frontend holds OpenCL's objects and their rules: lifetimes, queries,
// events and the order of commands. It knows neither C nor Vulkan, and it
// trusts package validation to have checked its arguments.
//
// Exported fields do not change once an object has been made. Any goroutine may
// call any method, and the application's callbacks run with no lock held.
package frontend

import (
	"slices"
	"sync"
	"sync/atomic"

	enum "scoria/packedenums"
)

// Handles gives objects the names by which the application knows them.
type Handles interface {
	// Open returns a new handle, which is not 0.
	Open(*Object) (uintptr, error)
	Close(uintptr)
}

// Resource is anything that lives until the last of its users lets go.
type Resource interface{ destroy() }

// A lifetime counts the users of a Resource: the application, other objects and
// unfinished commands.
type lifetime struct {
	holds atomic.Int32
	owner Resource
}

func (l *lifetime) begin(owner Resource) {
	l.owner = owner
	l.holds.Store(1)
}

func (l *lifetime) hold() { l.holds.Add(1) }

// tryHold is hold for a resource that may be gone.
func (l *lifetime) tryHold() bool {
	for n := l.holds.Load(); n > 0; n = l.holds.Load() {
		if l.holds.CompareAndSwap(n, n+1) {
			return true
		}
	}
	return false
}

// drop may run the application's callbacks, so no lock must be held.
func (l *lifetime) drop() {
	if l.holds.Add(-1) == 0 {
		l.owner.destroy()
	}
}

// dropAfterUse is drop for a command's hold. Other commands may be waiting for this
// goroutine, so the destructors of a memory object are left to the context's callbacks.
func (l *lifetime) dropAfterUse() {
	if l.holds.Add(-1) != 0 {
		return
	}
	if m, ok := l.owner.(*Memory); ok && m.announcesEnd() {
		m.free()
		m.Context.callbacks.post(m.end)
		return
	}
	l.owner.destroy()
}

// Object is the part that all objects with a handle share. The handle stays
// valid for as long as the object lives, even at a reference count of zero,
// since queries and callbacks can hand it out again.
type Object struct {
	lifetime
	refs    atomic.Int32
	handle  uintptr
	handles Handles
}

// publish gives the object a handle, and turns its first hold into the
// application's reference. On failure the object is destroyed.
func (o *Object) publish(handles Handles) error {
	handle, err := handles.Open(o)
	if err != nil {
		o.drop()
		return err
	}
	o.handle, o.handles = handle, handles
	o.refs.Store(1)
	return nil
}

// published is publish for the last line of a constructor.
func published[T interface{ publish(Handles) error }](object T, handles Handles) (T, error) {
	if err := object.publish(handles); err != nil {
		var none T
		return none, err
	}
	return object, nil
}

func (o *Object) unpublish() {
	if o.handle != 0 {
		o.handles.Close(o.handle)
	}
}

// Handle returns the application's name for the object.
func (o *Object) Handle() uintptr { return o.handle }

// Owner returns the object that o is part of.
func (o *Object) Owner() Resource { return o.owner }

// Retain adds a reference of the application. It reports false if the object is gone.
func (o *Object) Retain() bool {
	if !o.tryHold() {
		return false
	}
	o.refs.Add(1)
	return true
}

// Release takes a reference of the application away. It reports false if there is none.
func (o *Object) Release() bool {
	for n := o.refs.Load(); n > 0; n = o.refs.Load() {
		if !o.refs.CompareAndSwap(n, n-1) {
			continue
		}
		if a, ok := o.owner.(interface{ abandon() }); ok && n == 1 {
			a.abandon()
		}
		o.drop()
		return true
	}
	return false
}

func (o *Object) refCount() Answer { return u32(uint32(o.refs.Load())) }

// destructors are the callbacks that announce an object's end.
type destructors struct {
	destructorMu sync.Mutex
	onDestroy    []func()
}

// OnDestroy registers a callback. The last one registered is called first.
func (d *destructors) OnDestroy(callback func()) {
	d.destructorMu.Lock()
	defer d.destructorMu.Unlock()
	d.onDestroy = append(d.onDestroy, callback)
}

func (d *destructors) hasDestructors() bool {
	d.destructorMu.Lock()
	defer d.destructorMu.Unlock()
	return len(d.onDestroy) > 0
}

func (d *destructors) runDestructors() {
	for _, callback := range slices.Backward(d.onDestroy) {
		callback()
	}
}

// Property is one entry of a property list.
type Property struct {
	Name  enum.Property
	Value uint64
	// List stands in for Value where the property takes a list.
	List []uint64
}

// Properties is the property list that an object was made with.
type Properties struct {
	Items []Property
	// Raw is the list as given, with its terminator, for queries to return.
	Raw []uint64
}

// Get returns the first entry with a name.
func (p Properties) Get(name enum.Property) (Property, bool) {
	i := slices.IndexFunc(p.Items, func(item Property) bool { return item.Name == name })
	if i < 0 {
		return Property{}, false
	}
	return p.Items[i], true
}

// Value returns the value of an entry, or a default if there is none.
func (p Properties) Value(name enum.Property, byDefault uint64) uint64 {
	if item, ok := p.Get(name); ok {
		return item.Value
	}
	return byDefault
}
