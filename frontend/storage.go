package frontend

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"scoria/backend"
)

// A storage is the memory behind a buffer or image and all the views of it. In
// a context of several devices it has a copy on each device that has used it,
// and knows which copies are current. It tracks ranges, so that devices can
// work on different sub-buffers at the same time.
type storage struct {
	lifetime
	context *Context
	size    uint64
	// image is the image that owns the memory, or nil if buffers do.
	image *Image
	// shared is set for shared virtual memory.
	shared bool
	// unified is nil but for unified shared memory, which stays on home. Other devices have views of it.
	unified *Allocation
	// foreign is set for memory of another device's, which was imported to home.
	foreign bool
	home    int
	// acquired says whether the last handover that has been recorded was to us.
	acquired atomic.Bool
	// direct is the host's view of the only copy, or nil if mapping needs a transfer.
	direct []byte

	mu sync.Mutex
	// buffers has an element for each device, which once set does not change.
	buffers []backend.Buffer
	// segments cover the storage in order. There are none in a context of one device.
	segments []segment
	// shadow is the host's copy for mappings.
	shadow backend.Buffer
}

// A segment is a range that ends where the next one starts.
type segment struct {
	start uint64
	// current has a bit for each device whose copy is up to date.
	current uint64
}

// anyDevice is the state of memory that nothing has written.
const anyDevice = ^uint64(0)

// newStorage returns a storage whose content, if it has any, is on one device.
func newStorage(c *Context, size uint64, device int, hasContent bool) *storage {
	s := &storage{context: c, size: size, home: device, buffers: make([]backend.Buffer, len(c.Devices))}
	if len(c.Devices) > 1 {
		s.segments = []segment{{current: anyDevice}}
		if hasContent {
			s.segments[0].current = 1 << device
		}
	}
	s.begin(s)
	return s
}

func (s *storage) destroy() {
	for _, b := range s.buffers {
		if b != nil {
			b.Release()
		}
	}
	if s.shadow != nil {
		s.shadow.Release()
	}
}

// hostCopy returns host memory of the storage's size.
func (s *storage) hostCopy() ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shadow == nil {
		shadow, err := s.context.members[0].NewBuffer(backend.BufferDesc{Size: s.size, Pinned: true})
		if err != nil {
			return nil, err
		}
		s.shadow = shadow
	}
	return s.shadow.Host(), nil
}

// placeOn makes the back end's objects for m on a device, without content.
func (m *Memory) placeOn(device int) error {
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	return m.place(device)
}

func (m *Memory) place(device int) error {
	if m.Parent != nil {
		if err := m.Parent.place(device); err != nil {
			return err
		}
	}
	s := m.store
	if m.Image != nil {
		return m.placeImage(device, backend.Handle{})
	}
	if s.buffers[device] != nil {
		return nil
	}
	if s.unified != nil {
		return s.reachFrom(device)
	}
	b, err := s.context.members[device].NewBuffer(backend.BufferDesc{Size: s.size})
	if err == nil {
		s.buffers[device] = b
	}
	return err
}

// moveTo brings m up to date on a device. The commands that wrote it on other
// devices are complete, since a command waits for those on the host.
func (m *Memory) moveTo(t *target, writes bool) error {
	s, device := m.store, t.device
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := m.place(device); err != nil || s.unified != nil {
		return err
	}
	first := s.split(m.base)
	last := s.split(m.base + m.Size)
	for i := first; i < last; i++ {
		seg := &s.segments[i]
		if seg.current&(1<<device) == 0 {
			if !t.patient {
				return backend.ErrWouldWait
			}
			if err := s.fetch(device, bits.TrailingZeros64(seg.current), seg.start, s.end(i)); err != nil {
				return err
			}
		}
		seg.current = 1<<device | when(!writes, seg.current)
	}
	s.segments = slices.CompactFunc(s.segments, func(a, b segment) bool { return a.current == b.current })
	return nil
}

// split returns the index of the segment that starts at an offset, making one if need be.
func (s *storage) split(offset uint64) int {
	if offset >= s.size {
		return len(s.segments)
	}
	i, found := slices.BinarySearchFunc(s.segments, offset, func(seg segment, offset uint64) int {
		return cmp.Compare(seg.start, offset)
	})
	if !found {
		s.segments = slices.Insert(s.segments, i, segment{offset, s.segments[i-1].current})
	}
	return i
}

func (s *storage) end(i int) uint64 {
	if i+1 < len(s.segments) {
		return s.segments[i+1].start
	}
	return s.size
}

// fetch copies a range between devices, through the host. An image goes whole.
func (s *storage) fetch(to, from int, start, end uint64) error {
	c := s.context
	staging, err := c.members[from].NewBuffer(backend.BufferDesc{Size: end - start, Pinned: true})
	if err != nil {
		return err
	}
	defer staging.Release()
	host, image := staging.Host(), s.image
	err = c.transfer(from, func(stream backend.Stream) error {
		if image != nil {
			return stream.ReadImage(host, image.on[from], image.packed(), backend.Origin{}, image.Extent)
		}
		return stream.Read(host, s.buffers[from], start)
	})
	if err != nil {
		return err
	}
	return c.transfer(to, func(stream backend.Stream) error {
		if image != nil {
			return stream.WriteImage(image.on[to], host, backend.Origin{}, image.packed(), image.Extent)
		}
		return stream.Write(s.buffers[to], start, host)
	})
}
