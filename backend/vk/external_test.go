package vk

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

// exported returns a buffer of one device and a handle to its memory.
func exported(t *testing.T, d *device, size uint64) (backend.Buffer, backend.Handle) {
	if !slices.Contains(d.info.MemoryImports, backend.OpaqueFD) {
		t.Skip("the driver cannot share memory")
	}
	b, err := d.newBufferBlock(blockDesc{size: size, wish: deviceOnly, from: vulkan.External{Kind: vulkan.MemoryOpaqueFD, FD: -1}})
	shared := owned(&buffer{allocation: allocation{place: place{b, 0, size}}, dev: d}, err)(t)
	fd, err := d.vk.ExportMemory(b.memory, vulkan.MemoryOpaqueFD)
	require.NoError(t, err)
	return shared, backend.Handle{Kind: backend.OpaqueFD, FD: fd}
}

func TestMemoryIsSharedBetweenDevices(t *testing.T) {
	one, other := open(t, ""), open(t, "discrete")
	want := noise(1, 1<<16)
	source, handle := exported(t, one, uint64(len(want)))

	stop := inject(t, 0, 1, vulkan.ErrOutOfHostMemory)
	_, err := other.NewBuffer(backend.BufferDesc{Size: source.Size(), External: handle})
	stop()
	require.ErrorIs(t, err, backend.ErrOutOfHostMemory)

	b := owned(other.NewBuffer(backend.BufferDesc{Size: source.Size(), External: handle}))(t)
	s := newStream(t, one)
	require.NoError(t, s.Write(source, 0, want))
	require.NoError(t, s.Handover(source, nil, false))
	finish(t, s)
	reader := newStream(t, other)
	require.NoError(t, reader.Handover(b, nil, true))
	assert.Equal(t, want, contents(t, reader, b))

	_, err = other.NewBuffer(backend.BufferDesc{Size: 1, External: backend.Handle{Kind: backend.OpaqueFD, FD: -1}})
	assert.ErrorIs(t, err, backend.ErrInvalidHandle)
	assert.ErrorIs(t, err, unix.EBADF)
}

func TestSemaphoresOrderDevices(t *testing.T) {
	one, other := open(t, ""), open(t, "discrete")
	if len(one.info.SemaphoreExports) == 0 {
		t.Skip("the driver cannot share semaphores")
	}
	for _, kind := range one.info.SemaphoreExports {
		source, handle := exported(t, one, 1<<22)
		b := owned(other.NewBuffer(backend.BufferDesc{Size: source.Size(), External: handle}))(t)
		signal := owned(one.NewSemaphore(backend.SemaphoreDesc{Export: kind}))(t)
		writer := newStream(t, one)
		require.NoError(t, writer.Fill(whole(source), []byte{7}))
		require.NoError(t, writer.Signal(signal))
		fd, err := signal.Export(kind)
		require.NoError(t, err)

		wait := owned(other.NewSemaphore(backend.SemaphoreDesc{Import: backend.Handle{Kind: kind, FD: fd}}))(t)
		reader := newStream(t, other)
		require.NoError(t, reader.Await(wait))
		assert.True(t, slices.Equal(slices.Repeat([]byte{7}, 1<<22), contents(t, reader, b)))
	}
}
