package builtins

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

func newImage(s *harness.Session, format cl.ImageFormat, desc cl.ImageDesc, data []byte) cl.Mem {
	s.T.Helper()
	image, err := s.Context.CreateImage(cl.MEM_READ_WRITE|cl.MEM_COPY_HOST_PTR, format, desc, data)
	s.Own(image, err)
	return image
}

// volume is a 3D image with one channel, and a way to sample it.
type volume struct {
	size               [3]int
	normalized, linear bool
	addressing         uint32
}

func (v volume) texel(at [3]int) float64 {
	for axis, i := range at {
		size := v.size[axis]
		switch v.addressing {
		case cl.ADDRESS_REPEAT:
			at[axis] = (i%size + size) % size
		case cl.ADDRESS_MIRRORED_REPEAT:
			i = (i%(2*size) + 2*size) % (2 * size)
			at[axis] = min(i, 2*size-1-i)
		case cl.ADDRESS_CLAMP_TO_EDGE:
			at[axis] = min(max(i, 0), size-1)
		default:
			if i < 0 || i >= size {
				return 0
			}
		}
	}
	return float64(1 + at[0] + v.size[0]*(at[1]+v.size[1]*at[2]))
}

// sample takes a position in texels.
func (v volume) sample(position [3]float64) (value float64) {
	for corner := range 8 {
		at, weight := [3]int{}, 1.0
		for axis, x := range position {
			at[axis] = int(math.Floor(x))
			if v.linear {
				at[axis] = int(math.Floor(x-0.5)) + corner>>axis&1
				weight *= 1 - math.Abs(x-0.5-float64(at[axis]))
			} else {
				weight /= 2
			}
		}
		value += weight * v.texel(at)
	}
	return value
}

func (v volume) check(t *testing.T, s *harness.Session, kernel cl.Kernel, image cl.Mem) {
	t.Helper()
	sampler, err := s.Context.CreateSampler(v.normalized, v.addressing, []uint32{cl.FILTER_NEAREST, cl.FILTER_LINEAR}[int(truth(v.linear))])
	s.Own(sampler, err)
	positions, coordinates := make([][3]float64, 200), make([][4]float32, 200)
	for i := range positions {
		for axis, size := range v.size {
			// Odd eighths are never on the edge between texels.
			x := float64((i*(5+2*axis)+i/7)%(12*size)*2+1)/8 - float64(size)
			positions[i][axis], coordinates[i][axis] = x, float32(x/math.Pow(float64(size), truth(v.normalized)))
		}
	}
	out := harness.Zeros[[2]float32](s, len(positions))
	s.Launch(kernel, cl.Global(len(positions)), out, harness.Buffer(s, coordinates), image, sampler)
	for i, got := range harness.Read[[2]float32](s, out) {
		require.InDelta(t, v.sample(positions[i]), got[0], 0.1, "%+v at %v", v, positions[i])
		require.InDelta(t, 1, got[1], 0.01, "the alpha of %+v at %v", v, positions[i])
	}
}

func TestSamplers(t *testing.T) {
	s := harness.Open(t)
	s.Need("__opencl_c_images")
	texels := make([]float32, 4*3*2)
	for i := range texels {
		texels[i] = float32(i + 1)
	}
	desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE3D, Width: 4, Height: 3, Depth: 2}
	image := newImage(s, cl.ImageFormat{Order: cl.R, Type: cl.FLOAT}, desc, cl.Bytes(texels))
	kernel := s.Kernel(`kernel void sample(global float2 *out, global const float4 *at, read_only image3d_t image, sampler_t s) {
		out[get_global_id(0)] = read_imagef(image, s, at[get_global_id(0)]).xw;
	}`, "")
	for i, addressing := range []uint32{cl.ADDRESS_CLAMP, cl.ADDRESS_CLAMP_TO_EDGE, cl.ADDRESS_REPEAT, cl.ADDRESS_MIRRORED_REPEAT} {
		for _, linear := range []bool{false, true} {
			volume{[3]int{4, 3, 2}, true, linear, addressing}.check(t, s, kernel, image)
			if i < 2 {
				volume{[3]int{4, 3, 2}, false, linear, addressing}.check(t, s, kernel, image)
			}
		}
	}
}

func readImage(s *harness.Session, image cl.Mem, width, height, size int) []byte {
	s.T.Helper()
	data := make([]byte, size)
	require.NoError(s.T, s.Queue.ReadImage(image, cl.Rect{}, [3]int{width, height, 1}, data))
	return data
}

func TestLeastSignedChannelIsFilteredAsMinusOne(t *testing.T) {
	s := harness.Open(t)
	s.Need("__opencl_c_images")
	desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 2, Height: 1}
	image := newImage(s, cl.ImageFormat{Order: cl.R, Type: cl.SNORM_INT8}, desc, cl.Bytes([]int8{-128, 127}))
	got := harness.Compute[float32](s, `kernel void k(global float *out, read_only image2d_t image) {
		const sampler_t blend = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
		*out = read_imagef(image, blend, (float2)(1, 0.5f)).x;
	}`, 1, image)
	assert.InDelta(t, 0, got[0], 1e-6)
}

func TestBGRAIsWrittenAndRead(t *testing.T) {
	s := harness.Open(t)
	s.Need("__opencl_c_images")
	format, desc := cl.ImageFormat{Order: cl.BGRA, Type: cl.UNORM_INT8}, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 1, Height: 1}
	in, out := newImage(s, format, desc, []byte{1, 2, 3, 4}), newImage(s, format, desc, make([]byte, 4))
	seen := harness.Compute[[4]uint32](s, `kernel void k(global uint4 *seen, read_only image2d_t in, write_only image2d_t out) {
		*seen = convert_uint4_rte(255 * read_imagef(in, (int2)0));
		write_imagef(out, (int2)0, (float4)(10, 20, 30, 40) / 255);
	}`, 1, in, out)
	assert.Equal(t, [4]uint32{3, 2, 1, 4}, seen[0])
	written := make([]byte, 4)
	require.NoError(t, s.Queue.ReadImage(out, cl.Rect{}, [3]int{1, 1, 1}, written))
	assert.Equal(t, []byte{30, 20, 10, 40}, written)
}

func TestIntegerWritesSaturate(t *testing.T) {
	s := harness.Open(t)
	s.Need("__opencl_c_images")
	desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 1, Height: 1}
	signed := newImage(s, cl.ImageFormat{Order: cl.RGBA, Type: cl.SIGNED_INT8}, desc, make([]byte, 4))
	unsigned := newImage(s, cl.ImageFormat{Order: cl.RGBA, Type: cl.UNSIGNED_INT16}, desc, make([]byte, 8))
	s.Run(`kernel void write(write_only image2d_t a, write_only image2d_t b) {
		write_imagei(a, (int2)0, (int4)(-300, 128, -5, 127));
		write_imageui(b, (int2)0, (uint4)(65536, 300, UINT_MAX, 0));
	}`, cl.Global(1), signed, unsigned)
	assert.Equal(t, cl.Bytes([]int8{-128, 127, -5, 127}), readImage(s, signed, 1, 1, 4))
	assert.Equal(t, cl.Bytes([]uint16{65535, 300, 65535, 0}), readImage(s, unsigned, 1, 1, 8))
}

func TestImageBlocksMoveBytes(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(`kernel `+requiring(8)+` void copy(global ushort *out, read_only image2d_t from, write_only image2d_t to) {
		int2 corner = (int2)(2 * get_sub_group_id() * get_max_sub_group_size(), 0);
		ushort x = out[get_global_id(0)] = intel_sub_group_block_read_us(from, corner);
		intel_sub_group_block_write_us(to, corner, x);
	}`, "")
	data := cl.Bytes(counting(128))
	for format, bytes := range map[cl.ImageFormat]int{
		{Order: cl.RGBA, Type: cl.UNORM_INT8}: 4, {Order: cl.BGRA, Type: cl.UNORM_INT8}: 4,
		{Order: cl.R, Type: cl.UNSIGNED_INT8}: 1, {Order: cl.R, Type: cl.SIGNED_INT16}: 2,
	} {
		desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: len(data) / bytes, Height: 1}
		out, to := harness.Zeros[byte](s, len(data)), newImage(s, format, desc, make([]byte, len(data)))
		s.Launch(kernel, cl.Global(128).In(128), out, newImage(s, format, desc, slices.Clone(data)), to)
		assert.Equal(t, data, harness.Read[byte](s, out), fmt.Sprint("read ", format))
		assert.Equal(t, data, readImage(s, to, desc.Width, 1, len(data)), fmt.Sprint("written ", format))
	}
}
