package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

const immutable = cl.MEM_IMMUTABLE_EXT | cl.MEM_COPY_HOST_PTR

func TestImmutableBuffersAreOnlyRead(t *testing.T) {
	w := newWorld(t)
	content := cl.Bytes([]uint32{7, 0, 0, 0})
	m := makes[cl.Mem](w.call("clCreateBuffer context flags size host ERR", w.Context, immutable, len(content), content).
		refuses(cl.INVALID_VALUE, with{"flags": cl.MEM_IMMUTABLE_EXT, "host": nil}, with{"flags": immutable | cl.MEM_READ_WRITE},
			with{"flags": immutable | cl.MEM_WRITE_ONLY}, with{"flags": immutable | cl.MEM_HOST_WRITE_ONLY}))
	part := makes[cl.Mem](w.call("clCreateSubBuffer parent flags type region ERR", m, cl.MEM_READ_ONLY, cl.BUFFER_CREATE_TYPE_REGION, w.words(0, 4)).
		refuses(cl.INVALID_VALUE, with{"flags": cl.MEM_READ_WRITE}, with{"flags": cl.MEM_HOST_WRITE_ONLY}))
	k, out := w.Kernel("kernel void k(global uint *out, constant uint *a, global const uint *b) { *out = *a * *b; }", ""), harness.Zeros[uint32](w.Session, 1)
	for _, m := range []cl.Mem{m, part} {
		assert.ErrorIs(t, w.Queue.WriteBuffer(m, 0, content[:4]), cl.INVALID_OPERATION)
		assert.ErrorIs(t, w.Queue.FillBuffer(m, content[:4], 0, 4), cl.INVALID_OPERATION)
		assert.ErrorIs(t, w.Queue.CopyBuffer(w.buffer, m, 0, 0, 4), cl.INVALID_OPERATION)
		assert.ErrorIs(t, w.Queue.CopyImageToBuffer(w.square(0), m, [3]int{}, [3]int{1, 1, 1}, 0), cl.INVALID_OPERATION)
		w.call("clEnqueueMapBuffer queue buffer blocking flags offset size WAIT ERR", w.Queue, m, 1, cl.MAP_WRITE, 0, 4).always(cl.INVALID_OPERATION)
		assert.ErrorIs(t, k.SetArg(0, m), cl.INVALID_ARG_VALUE)
	}
	w.Launch(k, cl.Global(1), out, m, part)
	assert.Equal(t, []uint32{49}, harness.Read[uint32](w.Session, out))
}

func TestImmutableImagesAreOnlyRead(t *testing.T) {
	w := newWorld(t)
	content, origin, pixel := []byte{1, 2, 3, 4}, [3]int{}, [3]int{1, 1, 1}
	m := newImage(w.Session, immutable, rgba8, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 1, Height: 1}, content)
	assert.ErrorIs(t, w.Queue.WriteImage(m, cl.Rect{}, pixel, content), cl.INVALID_OPERATION)
	assert.ErrorIs(t, w.Queue.FillImage(m, make([]byte, 16), origin, pixel), cl.INVALID_OPERATION)
	assert.ErrorIs(t, w.Queue.CopyImage(w.square(0), m, origin, origin, pixel), cl.INVALID_OPERATION)
	assert.ErrorIs(t, w.Queue.CopyBufferToImage(w.buffer, m, 0, origin, pixel), cl.INVALID_OPERATION)

	k := w.Kernel("kernel void k(read_only image2d_t in, write_only image2d_t out) {}", "")
	require.NoError(t, k.SetArgs(m, w.square(0)))
	assert.ErrorIs(t, k.SetArg(1, m), cl.INVALID_ARG_VALUE)
	_, err := w.Context.CreateImage(0, rgba8, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 1, Height: 1, Parent: m}, nil)
	assert.ErrorIs(t, err, cl.INVALID_VALUE)

	got := make([]byte, 4)
	require.NoError(t, w.Queue.ReadImage(m, cl.Rect{}, pixel, got))
	assert.Equal(t, content, got)
}
