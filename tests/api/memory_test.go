package api

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// onEachKindOfMemory runs a test as it is, and with the memory of a discrete GPU, of AMD's integrated ones and of Mali.
func onEachKindOfMemory(t *testing.T, body func(*testing.T, *harness.Session)) {
	t.Run("own", func(t *testing.T) { body(t, harness.Open(t)) })
	for name, env := range map[string][]string{
		"staged":   {"SCORIA_PROFILE=discrete"},
		"uncached": {"SCORIA_PROFILE=discrete", "SCORIA_FEATURES=+unified-memory"},
		"flushed":  {"SCORIA_PROFILE=mali-valhall"},
	} {
		t.Run(name, func(t *testing.T) { harness.InChild(t, env, func() { body(t, harness.Open(t)) }) })
	}
}

// pages returns page-aligned memory that does not move.
func pages(t *testing.T, size int) []byte {
	memory := must(syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON))(t)
	t.Cleanup(func() { assert.NoError(t, syscall.Munmap(memory)) })
	return memory
}

func counting(n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(i)
	}
	return data
}

func TestMappingASubBufferWithEveryHostPointerFlag(t *testing.T) {
	onEachKindOfMemory(t, func(t *testing.T, s *harness.Session) {
		const size, origin = 1 << 20, 4096
		k, memory := s.Kernel(appendDigit, ""), pages(t, 2*size)
		for _, c := range []struct {
			flags uint64
			host  []byte
		}{
			{0, nil}, {cl.MEM_ALLOC_HOST_PTR, nil}, {cl.MEM_COPY_HOST_PTR, memory}, {cl.MEM_ALLOC_HOST_PTR | cl.MEM_COPY_HOST_PTR, memory},
			{cl.MEM_USE_HOST_PTR, memory}, {cl.MEM_USE_HOST_PTR, memory[4:]},
		} {
			parent := must(s.Context.CreateBuffer(c.flags, size, c.host))(t)
			sub := must(parent.CreateSubBuffer(0, origin, 64))(t)
			mapped := must(s.Queue.MapBuffer(sub, cl.MAP_WRITE_INVALIDATE_REGION, 0, 8))(t)
			copy(cl.Slice[uint32](mapped), []uint32{1, 2})
			assert.Equal(t, uint32(1), harness.Info[uint32](s, sub, cl.MEM_MAP_COUNT))
			require.NoError(t, s.Queue.Unmap(sub, mapped))
			s.Launch(k, cl.Global(2), sub, cl.Value(uint32(7)))
			mapped = must(s.Queue.MapBuffer(parent, cl.MAP_READ, origin, 8))(t)
			assert.Equal(t, []uint32{17, 27}, cl.Slice[uint32](mapped), "flags %#x", c.flags)
			if c.flags == cl.MEM_USE_HOST_PTR {
				assert.Same(t, &c.host[origin], &mapped[0])
			}
			require.NoError(t, errors.Join(s.Queue.Unmap(parent, mapped), s.Queue.Finish(), sub.Release(), parent.Release()))
		}
	})
}

func TestMappingsSpareTheirNeighbours(t *testing.T) {
	onEachKindOfMemory(t, func(t *testing.T, s *harness.Session) {
		const size = 2000
		for _, c := range []struct{ offset, length int }{{256, 512}, {1792, 208}, {256, 100}, {300, 212}} {
			want, end := make([]byte, size), c.offset+c.length
			buffer := harness.Buffer(s, want)
			fill := func(from, to int, value byte) {
				if from < to {
					require.NoError(t, s.Queue.FillBuffer(buffer, []byte{value}, from, to-from))
					copy(want[from:to], slices.Repeat([]byte{value}, to-from))
				}
			}
			fill(0, size, 1)
			mapped := must(s.Queue.MapBuffer(buffer, cl.MAP_READ|cl.MAP_WRITE, c.offset, c.length))(t)
			require.Equal(t, want[c.offset:end], mapped)
			mapped[0], want[c.offset] = 2, 2
			// The device and the host both work right beside the mapping.
			fill(0, c.offset, 3)
			fill(end, size, 4)
			require.NoError(t, s.Queue.WriteBuffer(buffer, c.offset-1, []byte{5}))
			want[c.offset-1] = 5
			beside := must(s.Queue.MapBuffer(buffer, cl.MAP_READ, 1, c.offset-1))(t)
			assert.Equal(t, want[1:c.offset], beside)
			require.NoError(t, errors.Join(s.Queue.Unmap(buffer, beside), s.Queue.Unmap(buffer, mapped)))
			assert.Equal(t, want, harness.Read[byte](s, buffer), "%+v", c)
		}
	})
}

func TestMappingsServeAsTheHostMemoryOfTransfers(t *testing.T) {
	onEachKindOfMemory(t, func(t *testing.T, s *harness.Session) {
		const size = 1024
		source, relay, last := harness.Buffer(s, counting(size)), harness.Zeros[byte](s, size), harness.Zeros[byte](s, size)
		// The fill keeps the queue busy, and nothing below waits.
		require.NoError(t, s.Queue.FillBuffer(relay, []byte{9}, 0, size))
		mapped := must(s.Queue.MapBuffer(relay, cl.MAP_READ|cl.MAP_WRITE, 0, size, cl.NonBlocking()))(t)
		require.NoError(t, s.Queue.WriteBuffer(last, 0, mapped[:512], cl.NonBlocking()))
		require.NoError(t, s.Queue.ReadBuffer(source, 0, mapped[512:], cl.NonBlocking()))
		require.NoError(t, s.Queue.Unmap(relay, mapped))
		require.NoError(t, s.Queue.CopyBuffer(relay, last, 512, 512, 512))
		assert.Equal(t, append(slices.Repeat([]byte{9}, 512), counting(512)...), harness.Read[byte](s, last))
	})
}

func TestRectanglesOfASubBuffer(t *testing.T) {
	onEachKindOfMemory(t, func(t *testing.T, s *harness.Session) {
		parent := harness.Zeros[byte](s, 8192)
		sub, err := parent.CreateSubBuffer(0, 4096, 64)
		s.Own(sub, err)
		region, left, right := [3]int{2, 2, 2}, cl.Rect{RowPitch: 4, SlicePitch: 12}, cl.Rect{Origin: [3]int{2}, RowPitch: 4, SlicePitch: 12}
		require.NoError(t, s.Queue.WriteBufferRect(sub, left, cl.Rect{Origin: [3]int{1}}, region, counting(9)))
		require.NoError(t, s.Queue.CopyBufferRect(sub, sub, left, right, region))
		assert.Equal(t, []byte{1, 2, 1, 2, 3, 4, 3, 4, 0, 0, 0, 0, 5, 6, 5, 6, 7, 8, 7, 8, 0}, harness.Read[byte](s, parent)[4096:][:21])
		got := make([]byte, 11)
		require.NoError(t, s.Queue.ReadBufferRect(sub, right, cl.Rect{RowPitch: 3}, region, got))
		assert.Equal(t, []byte{1, 2, 0, 3, 4, 0, 5, 6, 0, 7, 8}, got)
	})
}

func TestImagesOfEveryShapeWithPaddedHostMemory(t *testing.T) {
	onEachKindOfMemory(t, func(t *testing.T, s *harness.Session) {
		for _, c := range []struct {
			desc cl.ImageDesc
			// pixel is in the image, and offset is where it is in the host's memory.
			pixel  [3]int
			offset int
		}{
			{cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D, Width: 3}, [3]int{2}, 8},
			{cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_ARRAY, Width: 3, ArraySize: 2, RowPitch: 16, SlicePitch: 32}, [3]int{2, 1}, 40},
			{cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 3, Height: 2, RowPitch: 16}, [3]int{2, 1}, 24},
			{cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D_ARRAY, Width: 3, Height: 2, ArraySize: 2, RowPitch: 16, SlicePitch: 48}, [3]int{2, 1, 1}, 72},
			{cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE3D, Width: 3, Height: 2, Depth: 2, RowPitch: 16}, [3]int{2, 1, 1}, 56},
		} {
			for _, flags := range []uint64{cl.MEM_COPY_HOST_PTR, cl.MEM_USE_HOST_PTR} {
				host, one := s.Keep(counting(96)), [3]int{1, 1, 1}
				m, got := newImage(s, flags, rgba8, c.desc, host), make([]byte, 4)
				require.NoError(t, s.Queue.ReadImage(m, cl.Rect{Origin: c.pixel}, one, got))
				assert.Equal(t, counting(96)[c.offset:][:4], got, "%+v", c.desc)

				require.NoError(t, s.Queue.FillImage(m, cl.Bytes([]uint32{9, 8, 7, 6}), c.pixel, one))
				mapped := must(s.Queue.MapImage(m, cl.MAP_READ|cl.MAP_WRITE, c.pixel, one))(t).Data
				assert.Equal(t, []byte{9, 8, 7, 6}, mapped[:4], "%+v", c.desc)
				assert.Equal(t, flags == cl.MEM_USE_HOST_PTR, &mapped[0] == &host[c.offset])
				mapped[0] = 5
				require.NoError(t, s.Queue.Unmap(m, mapped))
				out := harness.Zeros[byte](s, 4)
				require.NoError(t, s.Queue.CopyImageToBuffer(m, out, c.pixel, one, 0))
				assert.Equal(t, []byte{5, 8, 7, 6}, harness.Read[byte](s, out), "%+v", c.desc)
			}
		}
	})
}

func TestImagesShareTheirBuffersMemory(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_image2d_from_buffer")
	pitch := int(harness.Info[uint32](s, s.Device, cl.DEVICE_IMAGE_PITCH_ALIGNMENT))
	buffer, format := harness.Zeros[uint32](s, 2*pitch), cl.ImageFormat{Order: cl.R, Type: cl.UNSIGNED_INT32}
	flat := newImage(s, 0, format, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 1, Height: 2, RowPitch: 4 * pitch, Parent: buffer}, nil)
	line := newImage(s, 0, format, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_BUFFER, Width: 2 * pitch, Parent: buffer}, nil)
	s.Run("kernel void k(write_only image2d_t m) { write_imageui(m, (int2)(0, 1), (uint4)(42)); }", cl.Global(1), flat)
	assert.Equal(t, uint32(42), harness.Read[uint32](s, buffer)[pitch])
	assert.Equal(t, []uint32{42}, harness.Compute[uint32](s,
		"kernel void k(global uint *p, image1d_buffer_t m, int x) { *p = read_imageui(m, x).x; }", 1, line, cl.Value(int32(pitch))))
}

func TestSamplerArguments(t *testing.T) {
	s := harness.Open(t)
	image := newImage(s, cl.MEM_COPY_HOST_PTR, cl.ImageFormat{Order: cl.R, Type: cl.FLOAT},
		cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D, Width: 4}, cl.Bytes([]float32{10, 20, 30, 40}))
	k, out := s.Kernel("kernel void k(global float *p, image1d_t m, sampler_t s, float x) { *p = read_imagef(m, s, x).x; }", ""), harness.Zeros[float32](s, 1)
	for _, c := range []struct {
		normalized         bool
		addressing, filter uint32
		x, want            float32
	}{
		{false, cl.ADDRESS_CLAMP, cl.FILTER_NEAREST, 7, 0},
		{false, cl.ADDRESS_CLAMP_TO_EDGE, cl.FILTER_NEAREST, 7, 40},
		{false, cl.ADDRESS_NONE, cl.FILTER_LINEAR, 2, 25},
		{true, cl.ADDRESS_REPEAT, cl.FILTER_NEAREST, 1.3, 20},
		{true, cl.ADDRESS_MIRRORED_REPEAT, cl.FILTER_NEAREST, 1.3, 30},
	} {
		sampler, err := s.Context.CreateSampler(c.normalized, c.addressing, c.filter)
		s.Own(sampler, err)
		s.Launch(k, cl.Global(1), out, image, sampler, cl.Value(c.x))
		assert.Equal(t, []float32{c.want}, harness.Read[float32](s, out), "%+v", c)
	}
}

// twoDrivers returns the setting that makes the Vulkan loader list lavapipe twice.
func twoDrivers(t *testing.T) []string {
	manifests, _ := filepath.Glob("/usr/share/vulkan/icd.d/lvp_icd*.json")
	if len(manifests) == 0 {
		t.Skip("lavapipe is not installed")
	}
	twin := filepath.Join(t.TempDir(), "twin.json")
	require.NoError(t, os.WriteFile(twin, must(os.ReadFile(manifests[0]))(t), 0o600))
	both := strings.Join([]string{manifests[0], twin}, ":")
	return []string{"VK_DRIVER_FILES=" + both, "VK_ICD_FILENAMES=" + both}
}

func TestMemoryMovesBetweenDevices(t *testing.T) {
	harness.InChild(t, twoDrivers(t), func() {
		s := harness.Open(t)
		devices := must(s.Platform.Devices(cl.DEVICE_TYPE_ALL))(t)
		require.Len(t, devices, 2)
		s.Context = must(cl.CreateContext(devices))(t)
		s.Own(s.Context, nil)
		s.Queue = s.NewQueue(0)
		far, err := s.Context.CreateQueue(devices[1], 0)
		s.Own(far, err)
		checkRandomOrder(t, s, []cl.Queue{s.Queue, far})

		// The devices work on different parts of one buffer at the same time.
		const words = 1024
		k, whole := s.Kernel(appendDigit, ""), harness.Buffer(s, slices.Repeat([]uint32{1}, 2*words))
		var done []cl.Event
		for i, q := range []cl.Queue{s.Queue, far} {
			part, err := whole.CreateSubBuffer(0, 4*words*i, 4*words)
			s.Own(part, err)
			done = append(done, enqueueDigit(s, q, k, part, uint32(2+i)))
		}
		require.NoError(t, cl.Wait(done...))
		got := harness.Read[uint32](s, whole)
		assert.Equal(t, []uint32{12, 1, 13, 1}, []uint32{got[0], got[1], got[words], got[words+1]})

		image := newImage(s, cl.MEM_COPY_HOST_PTR, rgba8, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 2, Height: 1}, counting(8))
		require.NoError(t, far.WriteImage(image, cl.Rect{}, [3]int{1, 1, 1}, []byte{9, 9, 9, 9}))
		pixels := make([]byte, 8)
		require.NoError(t, s.Queue.ReadImage(image, cl.Rect{}, [3]int{2, 1, 1}, pixels))
		assert.Equal(t, []byte{9, 9, 9, 9, 4, 5, 6, 7}, pixels)
	})
}
