package api

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// profilesToTry returns every built-in profile, unless the whole run is under one.
func profilesToTry(t *testing.T) (names []string) {
	if given := os.Getenv("SCORIA_PROFILE"); given != "" {
		return []string{given}
	}
	files, err := os.ReadDir("../../backend/vk/profile/devices")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".txt"))
	}
	return names
}

// underProfile runs a test with the device's own filters in use, as they are on a GPU.
func underProfile(t *testing.T, profile string, body func(*harness.Session)) {
	env := []string{"SCORIA_PROFILE=" + profile, "SCORIA_FEATURES=" + os.Getenv("SCORIA_FEATURES") + ",+precise-filtering"}
	result := harness.InChild(t, env, func() { body(harness.Open(t)) })
	assert.NotContains(t, result.Stderr, "imitated device")
}

func TestImagesUnderEachProfile(t *testing.T) {
	for _, profile := range profilesToTry(t) {
		t.Run(filepath.Base(profile), func(t *testing.T) {
			underProfile(t, profile, func(s *harness.Session) {
				assert.EqualValues(t, cl.DEVICE_TYPE_GPU, harness.Info[uint64](s, s.Device, cl.DEVICE_TYPE))
				checkMandatoryFormats(s)
				checkFilteringToBGRA(s)
			})
		})
	}
}

func checkMandatoryFormats(s *harness.Session) {
	mandatory := []cl.ImageFormat{{Order: cl.BGRA, Type: cl.UNORM_INT8}}
	for _, channel := range []uint32{
		cl.UNORM_INT8, cl.UNORM_INT16, cl.SIGNED_INT8, cl.SIGNED_INT16, cl.SIGNED_INT32,
		cl.UNSIGNED_INT8, cl.UNSIGNED_INT16, cl.UNSIGNED_INT32, cl.HALF_FLOAT, cl.FLOAT,
	} {
		mandatory = append(mandatory, cl.ImageFormat{Order: cl.RGBA, Type: channel})
	}
	for _, shape := range []uint32{
		cl.MEM_OBJECT_IMAGE1D, cl.MEM_OBJECT_IMAGE1D_BUFFER, cl.MEM_OBJECT_IMAGE1D_ARRAY,
		cl.MEM_OBJECT_IMAGE2D, cl.MEM_OBJECT_IMAGE2D_ARRAY, cl.MEM_OBJECT_IMAGE3D,
	} {
		formats, err := s.Context.ImageFormats(cl.MEM_READ_WRITE, shape)
		require.NoError(s.T, err)
		assert.Subset(s.T, formats, mandatory, "shape %#x", shape)
	}
	assert.GreaterOrEqual(s.T, harness.Info[uint32](s, s.Device, cl.DEVICE_MAX_WRITE_IMAGE_ARGS), uint32(8))
}

func imageOf[T any](s *harness.Session, order, channel uint32, desc cl.ImageDesc, pixels []T) cl.Mem {
	image, err := s.Context.CreateImage(cl.MEM_COPY_HOST_PTR, cl.ImageFormat{Order: order, Type: channel}, desc, cl.Bytes(pixels))
	s.Own(image, err)
	return image
}

func pixelsOf[T any](s *harness.Session, image cl.Mem, region [3]int, count int) []T {
	pixels := make([]T, count)
	require.NoError(s.T, s.Queue.ReadImage(image, cl.Rect{}, region, cl.Bytes(pixels)))
	return pixels
}

func newSampler(s *harness.Session, addressing, filter uint32) cl.Sampler {
	sampler, err := s.Context.CreateSampler(addressing == cl.ADDRESS_REPEAT, addressing, filter)
	s.Own(sampler, err)
	return sampler
}

func flat(width, height int) cl.ImageDesc {
	return cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: width, Height: height}
}

// checkFilteringToBGRA filters the two formats that phones most often cannot, with both kinds of sampler.
func checkFilteringToBGRA(s *harness.Session) {
	floats := imageOf(s, cl.RGBA, cl.FLOAT, flat(2, 1), []float32{0, 0, 0, 0, 0.8, 0, 0, 0})
	shorts := imageOf(s, cl.RGBA, cl.UNORM_INT16, flat(2, 1), []uint16{0, 0, 0, 0, 0, 0xcccc, 0, 0})
	colour := imageOf(s, cl.BGRA, cl.UNORM_INT8, flat(1, 1), []byte{7, 8, 9, 10})
	out := imageOf(s, cl.BGRA, cl.UNORM_INT8, flat(1, 1), make([]byte, 4))
	s.Run(`kernel void k(read_only image2d_t floats, read_only image2d_t shorts, read_only image2d_t colour, sampler_t given,
			write_only image2d_t out) {
		const sampler_t literal = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
		float4 blends = read_imagef(floats, given, (float2)(0.75f, 0.5f)) + read_imagef(shorts, literal, (float2)(1, 0.5f));
		write_imagef(out, (int2)0, blends + read_imagef(colour, (int2)0));
	}`, cl.Global(1), floats, shorts, colour, newSampler(s, cl.ADDRESS_CLAMP_TO_EDGE, cl.FILTER_LINEAR), out)
	assert.Equal(s.T, []byte{7, 8 + 102, 9 + 51, 10}, pixelsOf[byte](s, out, [3]int{1, 1, 1}, 4))
}

func TestWritingMoreImagesThanTheDeviceBinds(t *testing.T) {
	underProfile(t, "raspberry-pi4", func(s *harness.Session) {
		volume := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE3D, Width: 2, Height: 2, Depth: 2}
		rows := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_ARRAY, Width: 2, ArraySize: 2}
		bgra := imageOf(s, cl.BGRA, cl.UNORM_INT8, flat(2, 1), []byte{1, 2, 3, 4, 5, 6, 7, 8})
		halves := imageOf(s, cl.RG, cl.HALF_FLOAT, flat(1, 1), []uint16{0x3c00, 0xc000})
		signed := imageOf(s, cl.R, cl.SNORM_INT16, flat(2, 1), []int16{-32768, 5})
		chars := imageOf(s, cl.RG, cl.SIGNED_INT8, rows, []int8{1, 2, -3, 4, 5, 6, 7, 8})
		words := imageOf(s, cl.R, cl.UNSIGNED_INT32, volume, make([]uint32, 8))
		twice := imageOf(s, cl.R, cl.FLOAT, flat(3, 1), []float32{1, 2, 3})
		read := harness.Zeros[float32](s, 12)
		s.Launch(s.Kernel(`kernel void k(read_write image2d_t bgra, read_write image2d_t halves, read_write image2d_t norms,
				read_write image1d_array_t chars, write_only image3d_t words, write_only image2d_t one, write_only image2d_t same,
				global float4 *read) {
			read[0] = rint(255 * read_imagef(bgra, (int2)(0, 0)));
			read[1] = read_imagef(halves, (int2)(0, 0));
			read[2] = read_imagef(norms, (int2)(0, 0));
			write_imagef(bgra, (int2)(1, 0), (float4)(2, 0.2f, NAN, 0.4f));
			write_imagef(bgra, (int2)(2, 0), 1);
			write_imagef(halves, (int2)(0, 0), (float4)(0.5f, 3, 0, 0));
			write_imagef(norms, (int2)(1, 0), -2);
			write_imagei(chars, (int2)(0, 1), 50 * read_imagei(chars, (int2)(1, 0)).yxzw);
			write_imageui(words, (int4)(1, 0, 1, 0), 70000);
			write_imagef(one, (int2)(0, 0), 10);
			write_imagef(same, (int2)(2, 0), 30);
		}`, "-cl-std=CL3.0"), cl.Global(1), bgra, halves, signed, chars, words, twice, twice, read)
		assert.Equal(t, []float32{3, 2, 1, 4, 1, -2, 0, 1, -1, 0, 0, 1}, harness.Read[float32](s, read))
		assert.Equal(t, []byte{1, 2, 3, 4, 0, 51, 255, 102}, pixelsOf[byte](s, bgra, [3]int{2, 1, 1}, 8))
		assert.Equal(t, []uint16{0x3800, 0x4200}, pixelsOf[uint16](s, halves, [3]int{1, 1, 1}, 2))
		assert.Equal(t, []int16{-32768, -32767}, pixelsOf[int16](s, signed, [3]int{2, 1, 1}, 2))
		assert.Equal(t, []int8{1, 2, -3, 4, 127, -128, 7, 8}, pixelsOf[int8](s, chars, [3]int{2, 2, 1}, 8))
		assert.Equal(t, []uint32{0, 0, 0, 0, 0, 70000, 0, 0}, pixelsOf[uint32](s, words, [3]int{2, 2, 2}, 8))
		assert.Equal(t, []float32{10, 2, 30}, pixelsOf[float32](s, twice, [3]int{3, 1, 1}, 3))
	})
}

// PowerVR cannot write 16-bit normalised or BGRA texel buffers.
func TestImagesOfBuffersInFormatsThatTheDeviceLacks(t *testing.T) {
	underProfile(t, "powervr", func(s *harness.Session) {
		over := func(buffer cl.Mem, order, channel uint32) cl.Mem {
			desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_BUFFER, Width: 2, Parent: buffer}
			image, err := s.Context.CreateImage(0, cl.ImageFormat{Order: order, Type: channel}, desc, nil)
			s.Own(image, err)
			return image
		}
		bytes, shorts := harness.Buffer(s, []byte{1, 2, 3, 4, 0, 0, 0, 0}), harness.Zeros[uint16](s, 8)
		bgra, rgba := over(bytes, cl.BGRA, cl.UNORM_INT8), over(shorts, cl.RGBA, cl.UNORM_INT16)
		kernel := s.Kernel(`kernel void k(read_only image1d_buffer_t in, int from, write_only image1d_buffer_t out) {
			write_imagef(out, 1, read_imagef(in, from));
		}`, "")
		s.Launch(kernel, cl.Global(1), bgra, cl.Value(int32(0)), rgba)
		s.Launch(kernel, cl.Global(1), rgba, cl.Value(int32(1)), bgra)
		assert.Equal(t, []uint16{0, 0, 0, 0, 0x303, 0x202, 0x101, 0x404}, harness.Read[uint16](s, shorts))
		assert.Equal(t, []byte{1, 2, 3, 4, 1, 2, 3, 4}, harness.Read[byte](s, bytes))
	})
}

// The device can read this format from a buffer but not write it, and its conversion may differ from a kernel's in the last bit.
func TestAnImageOfABufferReadsAsAnyOther(t *testing.T) {
	underProfile(t, "powervr", func(s *harness.Session) {
		const width = 4096
		texels := make([]uint16, 4*width)
		for i := range texels {
			texels[i] = uint16(4*i + i%4)
		}
		desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_BUFFER, Width: width, Parent: harness.Buffer(s, texels)}
		over, err := s.Context.CreateImage(0, cl.ImageFormat{Order: cl.RGBA, Type: cl.UNORM_INT16}, desc, nil)
		s.Own(over, err)
		plain := imageOf(s, cl.RGBA, cl.UNORM_INT16, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D, Width: width}, texels)
		same := harness.Compute[int32](s, `kernel void k(global int *same, read_only image1d_buffer_t over, read_only image1d_t plain) {
			int x = get_global_id(0);
			same[x] = all(read_imagef(over, x) == read_imagef(plain, x));
		}`, width, over, plain)
		assert.Equal(t, -1, slices.Index(same, 0), "the first texel that differs")
	})
}

// The module adds a texel to a sample at (0, 0), where a linear filter blends the four corners of a repeating image.
func TestClspvModulesFilterAndWriteBGRA(t *testing.T) {
	underProfile(t, "adreno7xx", func(s *harness.Session) {
		in := imageOf(s, cl.RG, cl.FLOAT, flat(2, 2), []float32{0, 0, 0.8, 0, 0, 0.4, 0, 1.2})
		kernel := kernelOfBinary(s, clspvSample(t, "image_copy.logical.spv"), "image_copy")
		for _, c := range []struct {
			order, addressing, filter uint32
			want                      []byte
		}{
			{cl.BGRA, cl.ADDRESS_REPEAT, cl.FILTER_LINEAR, []byte{0, 102, 51, 255, 0, 102, 255, 255}},
			{cl.RGBA, cl.ADDRESS_REPEAT, cl.FILTER_LINEAR, []byte{51, 102, 0, 255, 255, 102, 0, 255}},
			{cl.BGRA, cl.ADDRESS_CLAMP_TO_EDGE, cl.FILTER_LINEAR, []byte{0, 0, 0, 255, 0, 0, 204, 255}},
			{cl.BGRA, cl.ADDRESS_REPEAT, cl.FILTER_NEAREST, []byte{0, 0, 0, 255, 0, 0, 204, 255}},
		} {
			out := imageOf(s, c.order, cl.UNORM_INT8, flat(2, 1), slices.Repeat([]byte{9}, 8))
			s.Launch(kernel, cl.Global(2, 1), in, out, newSampler(s, c.addressing, c.filter), harness.Zeros[int32](s, 1))
			assert.Equal(t, c.want, pixelsOf[byte](s, out, [3]int{2, 1, 1}, 8), fmt.Sprint(c))
		}
	})
}
