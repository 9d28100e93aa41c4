package vk

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/compiler/layout"
)

func TestSplitLaunchRunsEachWorkItemOnce(t *testing.T) {
	d := open(t, "minimal")
	kernel := owned(d.NewKernel("mix", mixCode(t)))(t)
	for _, r := range []backend.NDRange{
		{Dims: 3, Global: [3]uint64{7, 5, 3}, Local: [3]uint64{4, 2, 2}},
		{Dims: 1, Global: [3]uint64{3, 1, 1}, Local: [3]uint64{4, 1, 1}},
		{Dims: 2, Global: [3]uint64{1, 2*65536 + 3, 1}, Local: [3]uint64{1, 2, 1}},
	} {
		t.Run(fmt.Sprint(r.Global), func(t *testing.T) {
			size := 4 * int(volume(r.Global))
			want := noise(1, size+64)
			b := newBuffer(t, d, want)
			s := newStream(t, d)
			l := mixLaunch(kernel, whole(b), whole(b), 5)
			l.Range = r
			require.NoError(t, s.Launch(l))
			mix(want[:size], want, 5)
			assert.Equal(t, want, contents(t, s, b))
		})
	}
}

func TestLaunchAllocatesNothing(t *testing.T) {
	d := open(t, "discrete")
	b, i := newBuffer(t, d, make([]byte, 64)), newColoured(t, d)
	launches := []*backend.Launch{
		mixLaunch(owned(d.NewKernel("mix", mixCode(t)))(t), whole(b), whole(b), 1),
		sampleLaunch(owned(d.NewKernel("sample", sampleCode(t, input(layout.ArgMemory, 3))))(t), i, 0, 0, whole(b)),
	}
	s, host := newStream(t, d), hostMemory(t, 64)
	var stamp uint64
	// Checks would allocate, and the stream keeps any failure for the last one.
	assert.Zero(t, testing.AllocsPerRun(50, func() {
		_ = s.Stamp(&stamp)
		_ = s.Write(b, 0, host)
		for _, l := range launches {
			_ = s.Launch(l)
		}
		_ = s.Read(host, b, 0)
		_ = s.Wait(s.Ticket())
	}))
	finish(t, s)
	assert.EqualValues(t, 7, host[0])
}

// newColoured returns a 2D image whose pixels are all (1, 2, 3, 4).
func newColoured(t *testing.T, d *device) backend.Image {
	size := backend.Extent{2, 2, 1}
	i := owned(d.NewImage(backend.ImageDesc{Shape: layout.Image2D, Format: rgbaFloat, Size: size}))(t)
	s := newStream(t, d)
	require.NoError(t, s.FillImage(i, backend.Origin{}, size, floats(1, 2, 3, 4)))
	finish(t, s)
	return i
}

func floats(r, g, b, a float32) backend.Color {
	return backend.Color{math.Float32bits(r), math.Float32bits(g), math.Float32bits(b), math.Float32bits(a)}
}

func sampled(t *testing.T, s backend.Stream, out backend.Buffer) (colour [4]float32) {
	_, err := binary.Decode(contents(t, s, out)[16:], binary.LittleEndian, &colour)
	require.NoError(t, err)
	return colour
}

func TestDescriptorsOutlastTheirPools(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *device) {
		kernel := owned(d.NewKernel("sample", sampleCode(t, input(layout.ArgMemory, 3))))(t)
		i, inside, outside := newColoured(t, d), newBuffer(t, d, noise(1, 32)), newBuffer(t, d, noise(2, 32))
		r := owned(d.NewRecorder())(t)
		require.NoError(t, r.Launch(sampleLaunch(kernel, i, 1, 1, whole(inside))))
		for range setsPerPool {
			require.NoError(t, r.Launch(sampleLaunch(kernel, i, 0, 0, backend.Span{})))
		}
		require.NoError(t, r.Launch(sampleLaunch(kernel, i, 9, 1, whole(outside))))
		require.NoError(t, r.Finish())
		s := newStream(t, d)
		require.NoError(t, s.Replay(r))
		assert.Equal(t, [4]float32{1, 2, 3, 4}, sampled(t, s, inside))
		assert.Equal(t, [4]float32{}, sampled(t, s, outside))
	})
}

func TestPrintingKeepsOrder(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *device) {
		kernel := owned(d.NewKernel("print", sampleCode(t, input(layout.PrintfBuffer, 0))))(t)
		i, r := newColoured(t, d), owned(d.NewRecorder())(t)
		require.NoError(t, r.Launch(sampleLaunch(kernel, i, 9, 9, backend.Span{})))
		require.NoError(t, r.Finish())
		var printed string
		s := owned(d.NewStream(backend.StreamOptions{Print: func(text []byte, complete bool) {
			assert.True(t, complete)
			printed += string(text)
		}}))(t)
		for range 2 {
			require.NoError(t, s.Replay(r))
			require.NoError(t, s.Launch(sampleLaunch(kernel, i, 0, 0, backend.Span{})))
		}
		finish(t, s)
		assert.Equal(t, "0,0,0,0\n1,2,3,4\n0,0,0,0\n1,2,3,4\n", printed)
	})
}

func TestReplaysOverlapAndKeepOrder(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *device) {
		want, pattern := noise(1, 512), noise(2, 16)
		b, kernel := newBuffer(t, d, want), owned(d.NewKernel("mix", mixCode(t)))(t)
		r := owned(d.NewRecorder())(t)
		require.NoError(t, r.Fill(backend.Span{Buffer: b, Size: 16}, pattern))
		require.NoError(t, r.Launch(mixLaunch(kernel, whole(b), whole(b), 1)))
		require.NoError(t, r.Finish())
		s := newStream(t, d)
		for range 5 {
			require.NoError(t, s.Replay(r))
			require.NoError(t, s.Launch(mixLaunch(kernel, whole(b), whole(b), 2)))
			copy(want, pattern)
			mix(want, want, 1)
			mix(want, want, 2)
		}
		assert.Equal(t, want, contents(t, s, b))
	})
}

func TestGlobalsAreRelocated(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *device) {
		b := owned(d.NewGlobals(&layout.Data{Bytes: []byte{9, 9, 9, 9, 9, 9, 9, 9, 3, 0, 0, 0, 0, 0, 0, 0}, Relocations: []uint32{8}}))(t)
		want := binary.LittleEndian.AppendUint64([]byte{9, 9, 9, 9, 9, 9, 9, 9}, b.Address()+3)
		assert.Equal(t, want, contents(t, newStream(t, d), b))
	})
}

func TestSharedMemoryHasOneAddress(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *device) {
		kernel := owned(d.NewKernel("mix", mixCode(t)))(t)
		b := owned(d.NewShared(256, 1<<16))(t)
		host, want := b.Shared(), noise(1, 256)
		require.Equal(t, b.Address(), addressOf(host))
		assert.Zero(t, b.Address()%(1<<16))
		copy(host, want)
		s := newStream(t, d)
		require.NoError(t, s.Write(b, 0, host))
		// The kernel gets a bare pointer, as if it had loaded one.
		l := mixLaunch(kernel, whole(b), backend.Span{}, 1)
		l.Args[1].Address = addressOf(host)
		require.NoError(t, s.Launch(l))
		require.NoError(t, s.Read(host, b, 0))
		finish(t, s)
		mix(want, want, 1)
		assert.Equal(t, want, host)
	})
}

func TestMirrorNeverReplacesMemory(t *testing.T) {
	taken := hostMemory(t, 1<<16)
	taken[0] = 1
	_, err := mapAt(addressOf(taken), 1<<16)
	assert.ErrorIs(t, err, errAddressTaken)
	assert.EqualValues(t, 1, taken[0])
	// RADV's and ANV's addresses are in the kernel's half.
	_, err = mapAt(0xffff_8001_0000_0000, 1<<16)
	assert.ErrorIs(t, err, errForeignAddress)
}

func TestSharedMemoryAvoidsTakenAddresses(t *testing.T) {
	d := open(t, "")
	if d.config.hostAddresses.Holds() {
		t.Skip("device addresses are the host's own")
	}
	// Drivers give the address of a freed block to the next one.
	first, err := d.NewShared(largestBlock, 0)
	require.NoError(t, err)
	address := first.Address()
	first.Release()
	taken, err := mapAt(address, largestBlock)
	require.NoError(t, err)
	defer unmap(taken)

	b := owned(d.NewShared(largestBlock, 0))(t)
	assert.NotEqual(t, address, b.Address())
	assert.Equal(t, b.Address(), addressOf(b.Shared()))
}

func TestBadLayoutsAreRefused(t *testing.T) {
	d := open(t, "minimal")
	for message, spoil := range map[string]func(*layout.Kernel){
		"push constants":   func(k *layout.Kernel) { k.BlockSizes[0] = 132 },
		"outside block 0":  func(k *layout.Kernel) { k.Fields[0].Offset = math.MaxUint32 },
		"outside block 1":  func(k *layout.Kernel) { k.Fields[0].Block = 1 },
		"no input 3":       func(k *layout.Kernel) { k.SpecConstants[0].Index = 3 },
		"no input 1":       func(k *layout.Kernel) { k.Fields[0].Input = input(layout.BlockData, 1) },
		"more descriptors": func(k *layout.Kernel) { k.Descriptors = make([]layout.Descriptor, descriptorsPerPool+1) },
		"descriptor set":   func(k *layout.Kernel) { k.Descriptors = []layout.Descriptor{{Set: 1000}} },
	} {
		code := mixCode(t)
		spoil(code)
		_, err := d.NewKernel("mix", code)
		assert.ErrorContains(t, err, message)
	}
}

func TestRangesThatAModuleCannotServeAreRefused(t *testing.T) {
	d := open(t, "minimal")
	code := mixCode(t)
	code.Fields = slices.DeleteFunc(code.Fields, func(f layout.Field) bool { return f.Source == layout.RegionOffset })
	numbered := owned(d.NewKernel("mix", code))(t).(*kernel)
	anonymous := owned(d.NewKernel("sample", sampleCode(t, input(layout.ArgMemory, 3))))(t).(*kernel)
	one := [3]uint64{1, 1, 1}
	assert.NoError(t, numbered.checkRange(&backend.NDRange{Global: [3]uint64{1, 65535, 1}, Local: one}))
	for _, r := range []backend.NDRange{
		{Global: [3]uint64{1, 65536, 1}, Local: one},
		{Global: [3]uint64{3, 1, 1}, Local: [3]uint64{2, 1, 1}},
		{Offset: [3]uint64{0, 0, 1}, Global: one, Local: one},
	} {
		assert.ErrorContains(t, numbered.checkRange(&r), "compiled without support")
		assert.NoError(t, anonymous.checkRange(&r))
	}
}

func BenchmarkLaunch(b *testing.B) {
	d := open(b, "")
	buffer := newBuffer(b, d, make([]byte, 1024))
	l := mixLaunch(owned(d.NewKernel("mix", mixCode(b)))(b), whole(buffer), whole(buffer), 1)
	s := newStream(b, d)
	for _, chain := range []int{1, 2000} {
		b.Run(fmt.Sprint("chain=", chain), func(b *testing.B) {
			for b.Loop() {
				for range chain {
					_ = s.Launch(l)
				}
				finish(b, s)
			}
		})
	}
}

func TestCopyModuleIsCurrent(t *testing.T) {
	const header = 5
	assert.Equal(t, assemble(t, copyText)[header:], copyCode().SPIRV[header:], "run go generate")
}

func TestASilentPrintfCostsLittle(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *device) {
		code := mixCode(t)
		code.BlockSizes[0] += 8
		code.Fields = append(code.Fields, layout.Field{Input: input(layout.PrintfBuffer, 0), Offset: 56, Size: 8})
		code.Printf = new(layout.Printf)
		want := noise(1, 64)
		kernel, b, r := owned(d.NewKernel("silent", code))(t), newBuffer(t, d, want), owned(d.NewRecorder())(t)
		const launches = 200
		for range launches {
			require.NoError(t, r.Launch(mixLaunch(kernel, whole(b), whole(b), 1)))
			mix(want, want, 1)
		}
		require.NoError(t, r.Finish())
		assert.Zero(t, r.(*recorder).stream.open.heldBytes, "a recording keeps no buffers")
		s := owned(d.NewStream(backend.StreamOptions{Print: func([]byte, bool) { t.Error("something was printed") }}))(t)
		require.NoError(t, s.Replay(r))
		assert.Equal(t, want, contents(t, s, b))
	})
}
