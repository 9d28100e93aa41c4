package frontend

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"scoria/backend"
	"scoria/compiler/layout"
	"scoria/internal/log"
	"scoria/internal/round"
	enum "scoria/packedenums"
)

// maxPrintfBuffer bounds CL_PRINTF_BUFFERSIZE_ARM, as each launch that prints has a buffer of its own.
const maxPrintfBuffer = 256 << 20

// ContextHooks are the application's functions that a context calls. Each may be nil.
type ContextHooks struct {
	// Notify takes the reason for a failure that no call could return.
	Notify func(message string)
	// Print takes the output of printf, and whether all of it fitted.
	Print func(text []byte, complete bool)
}

// Context is a set of devices that share objects.
type Context struct {
	Object
	destructors
	Devices    []*Device
	properties Properties
	hooks      ContextHooks
	// members has an element for each device.
	members   []member
	callbacks dispatcher
	// extraPrintf is how far CL_PRINTF_BUFFERSIZE_ARM exceeds the usual size.
	extraPrintf  uint32
	svm, unified addressMap
	// translates is set once there is unified shared memory whose pointer may not be its device address.
	translates atomic.Bool
	// closedGates counts the events that the host has yet to complete.
	closedGates atomic.Int64
	// allocated counts the bytes since the last look at the released memory.
	allocated atomic.Uint64

	mu     sync.Mutex
	queues map[*Queue]struct{}
}

// A member is a device as one context uses it.
type member struct {
	backend.Device
	// addressed has the buffers whose addresses on this device the application knows.
	addressed addressMap

	mu sync.Mutex
	// utility carries the transfers that belong to no queue.
	utility backend.Stream
}

// NewContext opens the devices. One that is listed twice counts once.
func NewContext(devices []*Device, props Properties, hooks ContextHooks) (*Context, error) {
	c := &Context{Devices: distinct(devices), properties: props, hooks: hooks, queues: map[*Queue]struct{}{}}
	printfSize := min(props.Value(enum.PropPrintfBuffersizeARM, 0), maxPrintfBuffer)
	c.extraPrintf = uint32(round.Up(max(printfSize, layout.PrintfBufferSize)-layout.PrintfBufferSize, 4))
	c.members = make([]member, len(c.Devices))
	for i, d := range c.Devices {
		var err error
		if c.members[i].Device, err = d.open(); err != nil {
			c.releaseMembers()
			return nil, err
		}
	}
	c.begin(c)
	return published(c, devices[0].handles)
}

func distinct(devices []*Device) []*Device {
	var list []*Device
	for _, d := range devices {
		if !slices.Contains(list, d) {
			list = append(list, d)
		}
	}
	return list
}

func (c *Context) destroy() {
	c.unpublish()
	c.svm.root.each((*Memory).drop)
	c.unified.root.each((*Memory).drop)
	c.releaseMembers()
	c.runDestructors()
}

func (c *Context) releaseMembers() {
	for i := range c.members {
		m := &c.members[i]
		if m.utility != nil {
			m.utility.Release()
		}
		if m.Device != nil {
			m.Release()
		}
	}
}

// Has reports whether a device belongs to the context.
func (c *Context) Has(d *Device) bool { return c.index(d) >= 0 }

// Any reports whether some device of the context passes a test.
func (c *Context) Any(test func(*Device) bool) bool { return slices.ContainsFunc(c.Devices, test) }

// DeviceByHandle returns the context's device with a handle, or nil.
func (c *Context) DeviceByHandle(handle uint64) *Device {
	i := slices.IndexFunc(c.Devices, func(d *Device) bool { return uint64(d.Handle()) == handle })
	if i < 0 {
		return nil
	}
	return c.Devices[i]
}

// Home returns the device that a property with a list of devices puts first, or
// else the context's first.
func (c *Context) Home(props Properties, list enum.Property) *Device {
	if item, _ := props.Get(list); len(item.List) > 0 {
		return c.DeviceByHandle(item.List[0])
	}
	return c.Devices[0]
}

func (c *Context) index(d *Device) int { return slices.Index(c.Devices, d) }

// report tells the application of a failure that no call could return.
func (c *Context) report(err error) {
	log.Errorf("%v: %v", enum.CodeOf(err), err)
	if notify := c.hooks.Notify; notify != nil {
		c.hold()
		c.callbacks.post(func() {
			notify(err.Error())
			c.drop()
		})
	}
}

// transfer runs commands on a device outside every queue, and waits for them.
func (c *Context) transfer(device int, record func(backend.Stream) error) error {
	m := &c.members[device]
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.utility == nil {
		s, err := m.NewStream(backend.StreamOptions{})
		if err != nil {
			return err
		}
		m.utility = s
	}
	err := record(m.utility)
	if err = cmp.Or(err, m.utility.Wait(m.utility.Ticket())); err != nil {
		// A stream that has lost commands refuses any more.
		m.utility.Release()
		m.utility = nil
	}
	return err
}

func (c *Context) eachQueue(visit func(*Queue)) {
	c.mu.Lock()
	queues := make([]*Queue, 0, len(c.queues))
	for q := range c.queues {
		if q.tryHold() {
			queues = append(queues, q)
		}
	}
	c.mu.Unlock()
	for _, q := range queues {
		visit(q)
		q.drop()
	}
}

// largeAllocation is the size from which it pays to look for memory to free first.
const largeAllocation = 1 << 20

// allocate runs an allocation. Memory that the application has released is freed
// only when the commands that use it are seen to be done, so it looks for those
// first, and waits for them if they hold too much, or memory runs out.
func (c *Context) allocate(size uint64, try func() error) error {
	if size >= largeAllocation {
		c.eachQueue((*Queue).poll)
	}
	c.limitReleased(size)
	err := try()
	if errors.Is(err, backend.ErrOutOfDeviceMemory) || errors.Is(err, backend.ErrOutOfHostMemory) {
		c.eachQueue((*Queue).drain)
		err = try()
	}
	return allocationError(err)
}

var contextQueries = queries[*Context]{
	enum.ContextReferenceCount: (*Context).refCount,
	enum.ContextNumDevices:     func(c *Context) Answer { return count(c.Devices) },
	enum.ContextDevices:        func(c *Context) Answer { return handles(c.Devices...) },
	enum.ContextProperties:     func(c *Context) Answer { return u64(c.properties.Raw...) },
}

// Info answers clGetContextInfo.
func (c *Context) Info(name enum.ContextInfo) (Answer, error) { return ask(contextQueries, c, name) }
