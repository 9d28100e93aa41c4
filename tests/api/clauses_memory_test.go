package api

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

var rgba8 = cl.ImageFormat{Order: cl.RGBA, Type: cl.UNSIGNED_INT8}

func newImage(s *harness.Session, flags uint64, format cl.ImageFormat, desc cl.ImageDesc, host []byte) cl.Mem {
	m, err := s.Context.CreateImage(flags, format, desc, host)
	s.Own(m, err)
	return m
}

func (w *world) square(flags uint64) cl.Mem {
	return newImage(w.Session, flags, rgba8, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 8, Height: 8}, nil)
}

func creationClauses(a *attempt) *attempt {
	host := make([]byte, bufferSize)
	return a.refuses(cl.INVALID_VALUE, with{"flags": 1 << 30}, with{"flags": cl.MEM_READ_ONLY | cl.MEM_READ_WRITE},
		with{"flags": cl.MEM_HOST_READ_ONLY | cl.MEM_HOST_NO_ACCESS},
		with{"flags": cl.MEM_USE_HOST_PTR | cl.MEM_COPY_HOST_PTR, "host": host},
		with{"flags": cl.MEM_USE_HOST_PTR | cl.MEM_ALLOC_HOST_PTR, "host": host}).
		refuses(cl.INVALID_HOST_PTR, with{"host": host}, with{"flags": cl.MEM_USE_HOST_PTR}, with{"flags": cl.MEM_COPY_HOST_PTR})
}

func TestBufferCreationClauses(t *testing.T) {
	w := newWorld(t)
	tooLarge := harness.Info[uint64](w.Session, w.Device, cl.DEVICE_MAX_MEM_ALLOC_SIZE) + 1
	makes[cl.Mem](creationClauses(w.call("clCreateBuffer context flags size host ERR", w.Context, 0, 16, nil)).
		refuses(cl.INVALID_BUFFER_SIZE, with{"size": 0}, with{"size": tooLarge}))
	makes[cl.Mem](creationClauses(w.call("clCreateBufferWithProperties context list flags size host ERR", w.Context, w.words(0), 0, 16, nil)).
		refuses(cl.INVALID_PROPERTY, with{"list": w.words(0x7777, 1, 0)}, with{"list": w.words(cl.MEM_DEVICE_HANDLE_LIST_KHR, w.Device, 0, 0)}).
		refuses(cl.INVALID_DEVICE, with{"list": w.words(cl.MEM_DEVICE_HANDLE_LIST_KHR, w.buffer, 0, 0)}))
	makes[cl.Mem](w.call("clCreateSubBuffer parent flags type region ERR", w.buffer, 0, cl.BUFFER_CREATE_TYPE_REGION, w.words(0, 16)).
		refuses(cl.INVALID_MEM_OBJECT, with{"parent": w.subBuffer(w.buffer, 0, 64)}, with{"parent": w.square(0)}).
		refuses(cl.INVALID_VALUE, with{"type": 1}, with{"region": nil}, with{"region": w.words(0, bufferSize+1)},
			with{"region": w.words(512, huge)}, with{"flags": cl.MEM_ALLOC_HOST_PTR},
			with{"parent": w.newBuffer(cl.MEM_READ_ONLY), "flags": cl.MEM_READ_WRITE},
			with{"parent": w.newBuffer(cl.MEM_WRITE_ONLY), "flags": cl.MEM_READ_ONLY},
			with{"parent": w.newBuffer(cl.MEM_HOST_READ_ONLY), "flags": cl.MEM_HOST_WRITE_ONLY},
			with{"parent": w.newBuffer(cl.MEM_HOST_NO_ACCESS), "flags": cl.MEM_HOST_READ_ONLY}).
		refuses(cl.INVALID_BUFFER_SIZE, with{"region": w.words(0, 0)}).
		refuses(cl.MISALIGNED_SUB_BUFFER_OFFSET, with{"region": w.words(4, 16)}))
	w.call("clGetMemObjectInfo object param INFO", w.buffer, cl.MEM_SIZE).
		refuses(cl.INVALID_OPERATION, with{"param": cl.MEM_DEVICE_ADDRESS_EXT}).succeeds()
	notify, data := cl.Notify(func() {})
	w.call("clSetMemObjectDestructorCallback object notify data", w.buffer, notify, data).refuses(cl.INVALID_VALUE, with{"notify": nil}).succeeds()
	w.call("clRetainMemObject object", w.buffer).succeeds()
	w.call("clReleaseMemObject object", w.buffer).succeeds()
}

// bufferClauses checks the parameters that must be buffers of the queue's context.
func bufferClauses(a *attempt, params ...string) *attempt {
	for _, name := range params {
		a.refuses(cl.INVALID_MEM_OBJECT, with{name: a.square(0)}).refuses(cl.INVALID_CONTEXT, with{name: harness.Zeros[byte](a.other, bufferSize)})
	}
	return a
}

// forbidding has, for each direction of transfer, the flag that forbids only it.
var forbidding = map[string]uint64{"Read": cl.MEM_HOST_WRITE_ONLY, "Write": cl.MEM_HOST_READ_ONLY}

func TestBufferTransferClauses(t *testing.T) {
	w := newWorld(t)
	host, zero := make([]byte, 4*bufferSize), w.words(0, 0, 0)
	for direction, flag := range forbidding {
		forbidden := []with{{"buffer": w.newBuffer(flag)}, {"buffer": w.newBuffer(cl.MEM_HOST_NO_ACCESS)}, {"buffer": w.subBuffer(w.newBuffer(flag), 0, 512)}}
		bufferClauses(w.call("clEnqueue"+direction+"Buffer queue buffer blocking offset size host WAIT", w.Queue, w.buffer, 1, 0, 16, host), "buffer").
			refuses(cl.INVALID_VALUE, with{"host": nil}, with{"offset": bufferSize - 15}, with{"offset": huge}).
			refuses(cl.INVALID_OPERATION, forbidden...).succeeds()
		bufferClauses(w.call("clEnqueue"+direction+"BufferRect queue buffer blocking origin host_origin region row slice host_row host_slice host WAIT",
			w.Queue, w.buffer, 1, zero, zero, w.words(8, 4, 2), 0, 0, 0, 0, host), "buffer").
			refuses(cl.INVALID_VALUE, with{"host": nil}, with{"origin": nil}, with{"host_origin": nil}, with{"region": nil},
				with{"region": w.words(8, 0, 1)}, with{"origin": w.words(0, 0, 31)}, with{"origin": w.words(0, 1<<61, 0)},
				with{"row": 7}, with{"host_row": 7}, with{"slice": 24}, with{"host_slice": 24}, with{"slice": 33}, with{"host_slice": 33}).
			refuses(cl.INVALID_OPERATION, forbidden...).succeeds()
	}
}

func TestBufferCommandClauses(t *testing.T) {
	w := newWorld(t)
	second, zero := w.newBuffer(0), w.words(0, 0, 0)
	low, high := w.subBuffer(second, 0, 1024), w.subBuffer(second, 512, 512)
	bufferClauses(w.call("clEnqueueCopyBuffer queue src dst from to size WAIT", w.Queue, w.buffer, second, 0, 0, 16), "src", "dst").
		refuses(cl.INVALID_VALUE, with{"from": bufferSize}, with{"to": bufferSize}, with{"size": huge}).
		refuses(cl.MEM_COPY_OVERLAP, with{"src": second, "to": 15}, with{"src": low, "dst": high, "from": 500}).succeeds()
	// The valid call copies between interleaved rows of one buffer.
	bufferClauses(w.call("clEnqueueCopyBufferRect queue src dst from to region row slice dst_row dst_slice WAIT",
		w.Queue, second, second, zero, w.words(8, 0, 0), w.words(8, 4, 2), 16, 0, 16, 0), "src", "dst").
		refuses(cl.INVALID_VALUE, with{"from": nil}, with{"to": w.words(0, 0, 16)}, with{"region": zero}, with{"row": 7},
			with{"dst_slice": 65}, with{"dst_row": 32}).
		refuses(cl.MEM_COPY_OVERLAP, with{"to": w.words(7, 0, 0)}, with{"to": w.words(9, 0, 0)}, with{"src": low, "to": w.words(0, 3, 1)}).succeeds()
	bufferClauses(w.call("clEnqueueFillBuffer queue buffer pattern length offset size WAIT", w.Queue, w.buffer, make([]byte, 256), 4, 0, 768), "buffer").
		refuses(cl.INVALID_VALUE, with{"pattern": nil}, with{"length": 0}, with{"length": 3}, with{"length": 256},
			with{"offset": 2}, with{"size": 6}, with{"offset": 512}).succeeds()
	mapped := bufferClauses(w.call("clEnqueueMapBuffer queue buffer blocking flags offset size WAIT ERR", w.Queue, w.buffer, 1, cl.MAP_READ, 0, 16), "buffer").
		refuses(cl.INVALID_VALUE, with{"size": 0}, with{"offset": bufferSize}, with{"flags": 8}, with{"flags": cl.MAP_READ | cl.MAP_WRITE_INVALIDATE_REGION}).
		refuses(cl.INVALID_OPERATION, with{"buffer": w.newBuffer(cl.MEM_HOST_WRITE_ONLY)},
			with{"buffer": w.newBuffer(cl.MEM_HOST_READ_ONLY), "flags": cl.MAP_WRITE_INVALIDATE_REGION}).succeeds()
	unmap := w.call("clEnqueueUnmapMemObject queue object pointer WAIT", w.Queue, w.buffer, mapped).
		refuses(cl.INVALID_VALUE, with{"pointer": mapped + 1}, with{"object": second})
	unmap.succeeds()
	unmap.always(cl.INVALID_VALUE)
	for _, name := range []string{"clEnqueueMigrateMemObjects", "clEnqueueMigrateMemObjectEXT"} {
		w.call(name+" queue count objects flags WAIT", w.Queue, 1, w.words(w.buffer), cl.MIGRATE_MEM_OBJECT_HOST).
			refuses(cl.INVALID_VALUE, with{"count": 0}, with{"objects": nil}, with{"flags": 4}).
			refuses(cl.INVALID_MEM_OBJECT, with{"objects": w.words(w.event)}).
			refuses(cl.INVALID_CONTEXT, with{"objects": w.words(harness.Zeros[byte](w.other, 1))}).succeeds()
	}
	w.call("clEnqueueAcquireExternalMemObjectsKHR queue count objects WAIT", w.Queue, 0, nil).
		refuses(cl.INVALID_VALUE, with{"count": 1}).refuses(cl.INVALID_MEM_OBJECT, with{"count": 1, "objects": w.words(w.buffer)}).succeeds()
}

func TestImageCreationClauses(t *testing.T) {
	w := newWorld(t)
	const flat, line, solid = cl.MEM_OBJECT_IMAGE2D, cl.MEM_OBJECT_IMAGE1D_BUFFER, cl.MEM_OBJECT_IMAGE3D
	desc := func(d cl.ImageDesc) with { return with{"desc": &d} }
	hosted := func(d cl.ImageDesc) with {
		return with{"desc": &d, "flags": cl.MEM_COPY_HOST_PTR, "host": make([]byte, 4096)}
	}
	format := func(order, kind uint32) with { return with{"format": &cl.ImageFormat{Order: order, Type: kind}} }
	image := makes[cl.Mem](creationClauses(w.call("clCreateImage context flags format desc host ERR",
		w.Context, 0, &rgba8, &cl.ImageDesc{Type: flat, Width: 4, Height: 4}, nil)).
		refuses(cl.INVALID_IMAGE_FORMAT_DESCRIPTOR, with{"format": nil}, format(0, cl.FLOAT), format(cl.R, 0), format(cl.RGB, cl.FLOAT),
			format(cl.BGRA, cl.FLOAT), format(cl.LUMINANCE, cl.SIGNED_INT8), format(cl.R, cl.UNORM_SHORT_565), format(cl.DEPTH, cl.UNORM_INT8),
			desc(cl.ImageDesc{Type: flat, Width: 1, Height: 2, RowPitch: 12, Parent: w.buffer}),
			with{"format": &cl.ImageFormat{Order: cl.R, Type: cl.FLOAT}, "desc": &cl.ImageDesc{Type: flat, Width: 8, Height: 8, Parent: w.square(0)}}).
		refuses(cl.IMAGE_FORMAT_NOT_SUPPORTED, format(cl.RGx, cl.FLOAT)).
		refuses(cl.INVALID_IMAGE_SIZE, desc(cl.ImageDesc{Type: flat, Width: 1 << 30, Height: 1}),
			desc(cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_ARRAY, Width: 1, ArraySize: 1 << 30})).
		refuses(cl.INVALID_IMAGE_DESCRIPTOR, with{"desc": nil}, desc(cl.ImageDesc{Type: cl.MEM_OBJECT_BUFFER, Width: 4}),
			desc(cl.ImageDesc{Type: flat, Width: 4}), desc(cl.ImageDesc{Type: flat, Width: 4, Height: 4, MipLevels: 2}),
			desc(cl.ImageDesc{Type: flat, Width: 4, Height: 4, RowPitch: 16}), desc(cl.ImageDesc{Type: line, Width: 4}),
			desc(cl.ImageDesc{Type: line, Width: 4, Parent: w.square(0)}),
			desc(cl.ImageDesc{Type: solid, Width: 8, Height: 8, Depth: 1, Parent: w.square(0)}),
			desc(cl.ImageDesc{Type: flat, Width: 4, Height: 4, Parent: w.square(0)}),
			hosted(cl.ImageDesc{Type: flat, Width: 4, Height: 4, RowPitch: 12}), hosted(cl.ImageDesc{Type: flat, Width: 4, Height: 4, RowPitch: 18}),
			hosted(cl.ImageDesc{Type: solid, Width: 4, Height: 4, Depth: 2, SlicePitch: 48}),
			hosted(cl.ImageDesc{Type: solid, Width: 4, Height: 4, Depth: 2, SlicePitch: 68})).
		refuses(cl.INVALID_IMAGE_SIZE, desc(cl.ImageDesc{Type: line, Width: bufferSize, Parent: w.buffer})).
		refuses(cl.INVALID_VALUE, with{"flags": cl.MEM_READ_WRITE, "desc": &cl.ImageDesc{Type: line, Width: 4, Parent: w.newBuffer(cl.MEM_READ_ONLY)}}))
	makes[cl.Mem](creationClauses(w.call("clCreateImage2D context flags format width height row host ERR", w.Context, 0, &rgba8, 4, 4, 0, nil)).
		refuses(cl.INVALID_IMAGE_SIZE, with{"width": 0}, with{"row": 16}))
	makes[cl.Mem](w.call("clCreateImage3D context flags format width height depth row slice host ERR", w.Context, 0, &rgba8, 4, 4, 2, 0, 0, nil).
		refuses(cl.INVALID_IMAGE_SIZE, with{"depth": 1}, with{"height": 1 << 30}))
	w.call("clGetImageInfo image param INFO", image, cl.IMAGE_WIDTH).refuses(cl.INVALID_MEM_OBJECT, with{"image": w.buffer}).succeeds()
	w.call("clGetSupportedImageFormats context flags type entries list count", w.Context, 0, flat, 1, make([]byte, 8), nil).
		refuses(cl.INVALID_VALUE, with{"flags": 1 << 30}, with{"type": cl.MEM_OBJECT_BUFFER}, with{"entries": 0}).succeeds()
}

// boxClauses checks an image parameter with its origin and the region.
func boxClauses(a *attempt, image, origin string) *attempt {
	foreign := newImage(a.other, 0, rgba8, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 8, Height: 8}, nil)
	return a.refuses(cl.INVALID_MEM_OBJECT, with{image: a.buffer}).refuses(cl.INVALID_CONTEXT, with{image: foreign}).
		refuses(cl.INVALID_VALUE, with{origin: nil}, with{"region": nil}, with{"region": a.words(4, 0, 1)}, with{"region": a.words(4, 4, 2)},
			with{origin: a.words(5, 0, 0)}, with{origin: a.words(0, 0, 1)}, with{origin: a.words(0, huge, 0)})
}

func TestImageCommandClauses(t *testing.T) {
	w := newWorld(t)
	image, host, zero, region := w.square(0), make([]byte, 4096), w.words(0, 0, 0), w.words(4, 4, 1)
	solid := newImage(w.Session, 0, rgba8, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE3D, Width: 4, Height: 4, Depth: 4}, nil)
	for direction, flag := range forbidding {
		boxClauses(w.call("clEnqueue"+direction+"Image queue image blocking origin region row slice host WAIT",
			w.Queue, image, 1, zero, region, 0, 0, host), "image", "origin").
			refuses(cl.INVALID_VALUE, with{"host": nil}, with{"row": 15}, with{"slice": 64}, with{"image": solid, "slice": 63}).
			refuses(cl.INVALID_OPERATION, with{"image": w.square(flag)}).succeeds()
	}
	floats := newImage(w.Session, 0, cl.ImageFormat{Order: cl.R, Type: cl.FLOAT}, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 8, Height: 8}, nil)
	boxClauses(w.call("clEnqueueCopyImage queue src dst from to region WAIT", w.Queue, image, solid, zero, zero, region), "src", "from").
		refuses(cl.INVALID_VALUE, with{"to": w.words(0, 0, 4)}).refuses(cl.IMAGE_FORMAT_MISMATCH, with{"dst": floats}).
		refuses(cl.MEM_COPY_OVERLAP, with{"dst": image, "to": w.words(3, 3, 0)}).succeeds()
	line := newImage(w.Session, 0, rgba8, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_BUFFER, Width: 8, Parent: w.buffer}, nil)
	for _, a := range []*attempt{
		w.call("clEnqueueCopyImageToBuffer queue image buffer origin region offset WAIT", w.Queue, image, w.buffer, zero, region, 0),
		w.call("clEnqueueCopyBufferToImage queue buffer image offset origin region WAIT", w.Queue, w.buffer, image, 0, zero, region),
	} {
		bufferClauses(boxClauses(a, "image", "origin"), "buffer").refuses(cl.INVALID_VALUE, with{"offset": bufferSize - 63}).
			refuses(cl.INVALID_MEM_OBJECT, with{"image": line, "region": w.words(4, 1, 1)}).succeeds()
	}
	boxClauses(w.call("clEnqueueFillImage queue image color origin region WAIT", w.Queue, image, host, zero, region), "image", "origin").
		refuses(cl.INVALID_VALUE, with{"color": nil}).succeeds()
	mapped := boxClauses(w.call("clEnqueueMapImage queue image blocking flags origin region row slice WAIT ERR",
		w.Queue, image, 1, cl.MAP_WRITE, zero, region, new(uint64), nil), "image", "origin").
		refuses(cl.INVALID_VALUE, with{"row": nil}, with{"image": solid}, with{"flags": 8}).
		refuses(cl.INVALID_OPERATION, with{"image": w.square(cl.MEM_HOST_READ_ONLY)}).succeeds()
	w.call("clEnqueueUnmapMemObject queue object pointer WAIT", w.Queue, image, mapped).succeeds()
}

func TestPipeClauses(t *testing.T) {
	w := newWorld(t)
	largest := harness.Info[uint32](w.Session, w.Device, cl.DEVICE_PIPE_MAX_PACKET_SIZE)
	pipe := makes[cl.Mem](w.call("clCreatePipe context flags size count list ERR", w.Context, 0, 4, 4, nil).
		refuses(cl.INVALID_VALUE, with{"flags": cl.MEM_READ_ONLY}, with{"list": w.words(0)}).
		refuses(cl.INVALID_PIPE_SIZE, with{"size": 0}, with{"size": largest + 1}, with{"count": 0}).
		refuses(cl.MEM_OBJECT_ALLOCATION_FAILURE, with{"size": largest, "count": 1 << 30}, with{"size": 1, "count": 1<<32 - 1}))
	w.call("clGetPipeInfo pipe param INFO", pipe, cl.PIPE_PACKET_SIZE).refuses(cl.INVALID_MEM_OBJECT, with{"pipe": w.buffer}).succeeds()
	assert.EqualValues(t, cl.MEM_READ_WRITE|cl.MEM_HOST_NO_ACCESS, harness.Info[uint64](w.Session, pipe, cl.MEM_FLAGS))
	assert.ErrorIs(t, w.Queue.FillBuffer(pipe, []byte{0}, 0, 4), cl.INVALID_MEM_OBJECT)
	_, err := w.Context.CreateImage(0, rgba8, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_BUFFER, Width: 1, Parent: pipe}, nil)
	assert.ErrorIs(t, err, cl.INVALID_IMAGE_DESCRIPTOR)

	k := w.Kernel("kernel void k(write_only pipe int p, global int *q) {}", "-cl-std=CL3.0 -cl-kernel-arg-info")
	set := w.call("clSetKernelArg kernel index size value", k, 0, wordSize, w.words(pipe))
	// The second round meets what the C shell has learnt from the first.
	for range 2 {
		set.refuses(cl.INVALID_MEM_OBJECT, with{"value": w.words(w.buffer)}, with{"value": w.words(0)}, with{"value": nil}, with{"index": 1}).succeeds()
	}
	assert.EqualValues(t, cl.KERNEL_ARG_TYPE_PIPE, harness.Info[uint64](w.Session, k.ArgInfo(0), cl.KERNEL_ARG_TYPE_QUALIFIER))
	assert.EqualValues(t, cl.KERNEL_ARG_ACCESS_WRITE_ONLY, harness.Info[uint32](w.Session, k.ArgInfo(0), cl.KERNEL_ARG_ACCESS_QUALIFIER))
	assert.Equal(t, "int", harness.InfoString(w.Session, k.ArgInfo(0), cl.KERNEL_ARG_TYPE_NAME))
}
