package cl

import "unsafe"

// CreateBuffer creates a buffer. Host is nil unless flags have MEM_USE_HOST_PTR or MEM_COPY_HOST_PTR.
func (c Context) CreateBuffer(flags uint64, size int, host []byte) (Mem, error) {
	return Create[Mem]("clCreateBuffer", uintptr(c), uintptr(flags), uintptr(size), uintptr(Pointer(host)))
}

// CreateSubBuffer creates a view of part of the buffer.
func (m Mem) CreateSubBuffer(flags uint64, origin, size int) (Mem, error) {
	return Create[Mem]("clCreateSubBuffer", uintptr(m), uintptr(flags), BUFFER_CREATE_TYPE_REGION, uintptr(Pointer([]int{origin, size})))
}

// ReadBuffer copies from the buffer to data.
func (q Queue) ReadBuffer(m Mem, offset int, data []byte, options ...Option) error {
	return q.transfer("clEnqueueReadBuffer", m, offset, data, merge(options))
}

// WriteBuffer copies data to the buffer.
func (q Queue) WriteBuffer(m Mem, offset int, data []byte, options ...Option) error {
	return q.transfer("clEnqueueWriteBuffer", m, offset, data, merge(options))
}

func (q Queue) transfer(function string, m Mem, offset int, data []byte, o Option) error {
	return o.enqueue(function, uintptr(q), uintptr(m), o.blocking(), uintptr(offset), uintptr(len(data)), uintptr(Pointer(data)))
}

// CopyBuffer copies between buffers.
func (q Queue) CopyBuffer(src, dst Mem, srcOffset, dstOffset, size int, options ...Option) error {
	return merge(options).enqueue("clEnqueueCopyBuffer", uintptr(q), uintptr(src), uintptr(dst),
		uintptr(srcOffset), uintptr(dstOffset), uintptr(size))
}

// FillBuffer repeats pattern over a range of the buffer.
func (q Queue) FillBuffer(m Mem, pattern []byte, offset, size int, options ...Option) error {
	return merge(options).enqueue("clEnqueueFillBuffer", uintptr(q), uintptr(m),
		uintptr(Pointer(pattern)), uintptr(len(pattern)), uintptr(offset), uintptr(size))
}

// A Rect places a box in linear memory. A pitch of zero means tightly packed.
type Rect struct {
	Origin               [3]int
	RowPitch, SlicePitch int
}

// ReadBufferRect copies a box of the buffer to a box of data.
func (q Queue) ReadBufferRect(m Mem, buffer, host Rect, region [3]int, data []byte, options ...Option) error {
	return q.transferRect("clEnqueueReadBufferRect", m, buffer, host, region, data, merge(options))
}

// WriteBufferRect copies a box of data to a box of the buffer.
func (q Queue) WriteBufferRect(m Mem, buffer, host Rect, region [3]int, data []byte, options ...Option) error {
	return q.transferRect("clEnqueueWriteBufferRect", m, buffer, host, region, data, merge(options))
}

func (q Queue) transferRect(function string, m Mem, buffer, host Rect, region [3]int, data []byte, o Option) error {
	return o.enqueue(function, uintptr(q), uintptr(m), o.blocking(),
		uintptr(triple(buffer.Origin)), uintptr(triple(host.Origin)), uintptr(triple(region)),
		uintptr(buffer.RowPitch), uintptr(buffer.SlicePitch), uintptr(host.RowPitch), uintptr(host.SlicePitch),
		uintptr(Pointer(data)))
}

// CopyBufferRect copies a box between buffers.
func (q Queue) CopyBufferRect(src, dst Mem, from, to Rect, region [3]int, options ...Option) error {
	return merge(options).enqueue("clEnqueueCopyBufferRect", uintptr(q), uintptr(src), uintptr(dst),
		uintptr(triple(from.Origin)), uintptr(triple(to.Origin)), uintptr(triple(region)),
		uintptr(from.RowPitch), uintptr(from.SlicePitch), uintptr(to.RowPitch), uintptr(to.SlicePitch))
}

func triple(v [3]int) unsafe.Pointer { return unsafe.Pointer(&v) }

// MapBuffer maps a range of the buffer with the given MAP_ bits.
func (q Queue) MapBuffer(m Mem, flags uint64, offset, size int, options ...Option) ([]byte, error) {
	o := merge(options)
	p, err := o.enqueueMap("clEnqueueMapBuffer", uintptr(q), uintptr(m), o.blocking(), uintptr(flags), uintptr(offset), uintptr(size))
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(p), size), nil
}

// Unmap ends a mapping of a buffer or an image.
func (q Queue) Unmap(m Mem, mapped []byte, options ...Option) error {
	return merge(options).enqueue("clEnqueueUnmapMemObject", uintptr(q), uintptr(m), uintptr(Pointer(mapped)))
}

// Migrate moves memory objects to the queue's device, or as the MIGRATE_ bits say.
func (q Queue) Migrate(objects []Mem, flags uint64, options ...Option) error {
	return merge(options).enqueue("clEnqueueMigrateMemObjects", uintptr(q), uintptr(len(objects)), uintptr(Pointer(objects)), uintptr(flags))
}
