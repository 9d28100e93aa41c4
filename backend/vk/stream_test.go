package vk

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoria/backend"
)

// world is buffers and host memory, and a model that does each command at once.
type world struct {
	streams [2]backend.Stream
	stream  backend.Stream
	kernel  backend.Kernel

	buffers, hosts []area
}

// area is memory and its model. A buffer and its Host slice share one model.
type area struct {
	buffer      backend.Buffer
	host, model []byte
}

const areaSize = 2048

func newWorld(t *rapid.T, d *device, kernel backend.Kernel) *world {
	w := &world{kernel: kernel}
	ordinary, imported := hostMemory(t, areaSize), hostMemory(t, areaSize)
	w.hosts = []area{{host: ordinary, model: make([]byte, areaSize)}}
	// The large buffer is past the window, so that it is not mapped under any staged profile.
	descs := []backend.BufferDesc{{Size: areaSize}, {Size: 2 * windowBuffer}, {Size: areaSize, Pinned: true}}
	if d.info.ImportsHostMemory {
		descs = append(descs, backend.BufferDesc{Size: areaSize, Import: imported})
	}
	for _, desc := range descs {
		a := area{buffer: owned(d.NewBuffer(desc))(t), model: make([]byte, areaSize)}
		w.buffers = append(w.buffers, a)
		if host := a.buffer.Host(); host != nil && a.buffer.Coherent() {
			w.hosts = append(w.hosts, area{host: host[:areaSize], model: a.model})
		}
	}
	w.streams = [2]backend.Stream{newStream(t, d), newStream(t, d)}
	w.stream = w.streams[0]
	for i, a := range w.buffers {
		copy(a.model, noise(byte(i), areaSize))
		require.NoError(t, w.stream.Write(a.buffer, 0, slices.Clone(a.model)))
	}
	return w
}

// two picks areas that are different memory.
func two(t *rapid.T, as, bs []area) (a, b area) {
	a = rapid.SampledFrom(as).Draw(t, "one")
	b = rapid.SampledFrom(bs).Filter(func(b area) bool { return &b.model[0] != &a.model[0] }).Draw(t, "other")
	return a, b
}

func drawRange(t *rapid.T, unit uint64) (a, b, size uint64) {
	size = unit * rapid.Uint64Range(1, areaSize/unit).Draw(t, "size")
	offset := rapid.Uint64Range(0, (areaSize-size)/unit)
	return unit * offset.Draw(t, "a"), unit * offset.Draw(t, "b"), size
}

func drawBox(t *rapid.T) (a, b backend.Pitched, size backend.Extent) {
	small := rapid.Uint64Range(0, 5)
	size = backend.Extent{1 + small.Draw(t, "w"), 1 + small.Draw(t, "h"), 1 + small.Draw(t, "d")}
	at := func() backend.Pitched {
		row := size[0] + small.Draw(t, "row gap")
		return backend.Pitched{Offset: small.Draw(t, "offset"), Row: row, Slice: row*size[1] + small.Draw(t, "slice gap")}
	}
	return at(), at(), size
}

func copyBox(dst, src []byte, to, from backend.Pitched, size backend.Extent) {
	for i := range volume(size) {
		x, y, z := i%size[0], i/size[0]%size[1], i/size[0]/size[1]
		dst[to.At(y, z)+x] = src[from.At(y, z)+x]
	}
}

func (w *world) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"write": func(t *rapid.T) {
			dst, src := two(t, w.buffers, w.hosts)
			to, from, size := drawRange(t, rapid.SampledFrom([]uint64{1, 4}).Draw(t, "unit"))
			require.NoError(t, w.stream.Write(dst.buffer, to, src.host[from:][:size]))
			copy(dst.model[to:], src.model[from:][:size])
		},
		"read": func(t *rapid.T) {
			src, dst := two(t, w.buffers, w.hosts)
			to, from, size := drawRange(t, 1)
			require.NoError(t, w.stream.Read(dst.host[to:][:size], src.buffer, from))
			copy(dst.model[to:], src.model[from:][:size])
		},
		"copy": func(t *rapid.T) {
			dst, src := two(t, w.buffers, w.buffers)
			to, from, size := drawRange(t, 1)
			require.NoError(t, w.stream.Copy(dst.buffer, src.buffer, to, from, size))
			copy(dst.model[to:], src.model[from:][:size])
		},
		"write box": func(t *rapid.T) {
			dst, src := two(t, w.buffers, w.hosts)
			to, from, size := drawBox(t)
			require.NoError(t, w.stream.WriteRect(dst.buffer, src.host, to, from, size))
			copyBox(dst.model, src.model, to, from, size)
		},
		"read box": func(t *rapid.T) {
			src, dst := two(t, w.buffers, w.hosts)
			to, from, size := drawBox(t)
			require.NoError(t, w.stream.ReadRect(dst.host, src.buffer, to, from, size))
			copyBox(dst.model, src.model, to, from, size)
		},
		"copy box": func(t *rapid.T) {
			dst, src := two(t, w.buffers, w.buffers)
			to, from, size := drawBox(t)
			require.NoError(t, w.stream.CopyRect(dst.buffer, src.buffer, to, from, size))
			copyBox(dst.model, src.model, to, from, size)
		},
		"fill": func(t *rapid.T) {
			dst := rapid.SampledFrom(w.buffers).Draw(t, "buffer")
			pattern := noise(rapid.Byte().Draw(t, "seed"), 1<<rapid.IntRange(0, 3).Draw(t, "period"))
			pattern = bytes.Repeat(pattern, 1<<rapid.IntRange(0, 4).Draw(t, "repeats"))
			at, _, size := drawRange(t, uint64(len(pattern)))
			require.NoError(t, w.stream.Fill(backend.Span{Buffer: dst.buffer, Offset: at, Size: size}, pattern))
			copy(dst.model[at:], bytes.Repeat(pattern, int(size)/len(pattern)))
		},
		"launch": func(t *rapid.T) {
			dst, src := two(t, w.buffers, w.buffers)
			to, from, size := drawRange(t, granule)
			require.NoError(t, w.stream.Launch(mixLaunch(w.kernel,
				backend.Span{Buffer: dst.buffer, Offset: to, Size: size}, backend.Span{Buffer: src.buffer, Offset: from, Size: size}, 7)))
			mix(dst.model[to:][:size], src.model[from:], 7)
		},
		"change stream": func(t *rapid.T) {
			earlier := w.stream
			w.stream = rapid.SampledFrom(w.streams[:]).Draw(t, "stream")
			require.NoError(t, w.stream.After(earlier, earlier.Ticket()))
		},
		"flush": func(t *rapid.T) { require.NoError(t, w.stream.Flush()) },
		"wait":  func(t *rapid.T) { finish(t, w.stream) },
	}
}

func TestCommandsTakeEffectInOrder(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *device) {
		kernel := owned(d.NewKernel("mix", mixCode(t)))(t)
		rapid.Check(t, func(t *rapid.T) {
			w := newWorld(t, d, kernel)
			t.Repeat(w.actions())
			finish(t, w.stream)
			for _, a := range w.hosts {
				require.Equal(t, a.model, a.host)
			}
			for _, a := range w.buffers {
				require.Equal(t, a.model, contents(t, w.stream, a.buffer)[:areaSize])
			}
		})
	})
}

func TestLargeTransfersAndFills(t *testing.T) {
	const size = maxBytesInFlight + maxPiece + 128
	want, pattern := noise(1, size), noise(2, 128)
	onEachProfile(t, func(t *testing.T, d *device) {
		a, b := newBuffer(t, d, want), owned(d.NewBuffer(backend.BufferDesc{Size: size}))(t)
		s := newStream(t, d)
		relay := hostMemory(t, size)
		require.NoError(t, s.Read(relay, a, 0))
		require.NoError(t, s.Write(b, 0, relay))
		require.NoError(t, s.Copy(a, b, 16, 0, size-21))
		assert.True(t, bytes.Equal(slices.Concat(want[:16], want[:size-21], want[size-5:]), contents(t, s, a)))
		require.NoError(t, s.Fill(whole(a), pattern))
		assert.True(t, bytes.Equal(want, contents(t, s, b)))
		assert.True(t, bytes.Equal(bytes.Repeat(pattern, size/len(pattern)), contents(t, s, a)))
	})
}

func TestParallelHostCopyKeepsGaps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		to, from, size := drawBox(t)
		src, got, want := noise(1, areaSize), noise(2, areaSize), noise(2, areaSize)
		hostCopy{got, src, to, from, size, rapid.Bool().Draw(t, "only changes")}.share(rapid.Uint64Range(1, 50).Draw(t, "grain"), 1)
		copyBox(want, src, to, from, size)
		require.Equal(t, want, got)
	})
}

func TestStreamsRunConcurrently(t *testing.T) {
	const launches = 300
	d := open(t, "discrete")
	kernel := owned(d.NewKernel("mix", mixCode(t)))(t)
	var wg sync.WaitGroup
	for seed := range byte(4) {
		want := noise(seed, 256)
		b := newBuffer(t, d, want)
		s := newStream(t, d)
		tickets := make(chan backend.Ticket, launches)
		wg.Go(func() {
			for ticket := range tickets {
				assert.NoError(t, s.Wait(ticket))
				done, err := s.Poll()
				assert.NoError(t, err)
				assert.GreaterOrEqual(t, done, ticket)
			}
		})
		wg.Go(func() {
			defer close(tickets)
			for k := range uint32(launches) {
				assert.NoError(t, s.Launch(mixLaunch(kernel, whole(b), whole(b), k)))
				mix(want, want, k)
				tickets <- s.Ticket()
			}
			got := make([]byte, len(want))
			assert.NoError(t, errors.Join(s.Read(got, b, 0), s.Wait(s.Ticket())))
			assert.Equal(t, want, got)
		})
	}
	wg.Wait()
}

func TestStampsLieBetweenRecordingAndWaiting(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *device) {
		b := newBuffer(t, d, make([]byte, 1<<16))
		s := newStream(t, d)
		times := make([]uint64, 2*maxStamps+3)
		times[0] = backend.Now()
		for i := 1; i < len(times)-1; i++ {
			require.NoError(t, s.Stamp(&times[i]))
			require.NoError(t, s.Fill(whole(b), []byte{1}))
		}
		finish(t, s)
		times[len(times)-1] = backend.Now()
		assert.True(t, slices.IsSorted(times))
		assert.Less(t, times[1], times[len(times)-2])
	})
}

func TestClock(t *testing.T) {
	var c clock
	convert := func(from, to uint64, ticks ...uint64) []uint64 {
		c.convert(ticks, 8, 10, from, to)
		return ticks
	}
	assert.Equal(t, []uint64{1000, 1100}, convert(1000, 5000, 200, 210), "the first batch starts at its submission")
	assert.Equal(t, []uint64{1500, 1600}, convert(1050, 5000, 250, 4), "intervals survive, and ticks wrap")
	assert.Equal(t, []uint64{9000, 9050}, convert(9000, 9900, 10, 15), "a slow device clock is moved forward")
	assert.Equal(t, []uint64{9900, 10000}, convert(9500, 10000, 200, 210), "a fast one is moved back")
}

func BenchmarkTransfer(b *testing.B) {
	d := open(b, "")
	for _, size := range []int{256, 1 << 20, 16 << 20, 256 << 20} {
		buffer, host := owned(d.NewBuffer(backend.BufferDesc{Size: uint64(size)}))(b), hostMemory(b, size)
		s := newStream(b, d)
		for name, move := range map[string]func() error{
			"read":  func() error { return s.Read(host, buffer, 0) },
			"write": func() error { return s.Write(buffer, 0, host) },
		} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(size))
				require.NoError(b, errors.Join(s.Read(host, buffer, 0), s.Wait(s.Ticket())))
				for b.Loop() {
					require.NoError(b, move())
					finish(b, s)
				}
			})
		}
	}
}

func BenchmarkCopy(b *testing.B) {
	for _, features := range []string{"-copy-kernel", "+copy-kernel"} {
		d := openNew(b, Options{Features: features})
		for _, size := range []uint64{minKernelCopy, 256 << 20} {
			b.Run(fmt.Sprint(features, "/", size), func(b *testing.B) {
				desc := backend.BufferDesc{Size: size}
				dst, src := owned(d.NewBuffer(desc))(b), owned(d.NewBuffer(desc))(b)
				s := newStream(b, d)
				b.SetBytes(int64(size))
				for b.Loop() {
					require.NoError(b, s.Copy(dst, src, 0, 0, size))
					finish(b, s)
				}
			})
		}
	}
}
