package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

const shiftImage = `
	kernel void shift(read_only image2d_t in, write_only image2d_t out, int2 by) {
		const sampler_t repeating = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
		int2 at = (int2)(get_global_id(0), get_global_id(1));
		write_imagef(out, at, read_imagef(in, repeating, (convert_float2(at + by) + 0.5f) / convert_float2(get_image_dim(in))));
	}`

// checkPaddedImages uses up the sizes that stay exact, and then has a kernel read across the edges of an image.
func checkPaddedImages(t *testing.T) {
	s := harness.Open(t)
	format := cl.ImageFormat{Order: cl.RGBA, Type: cl.UNORM_INT8}
	newImage := func(flags uint64, width, height int, pixels []byte) cl.Mem {
		m, err := s.Context.CreateImage(flags, format, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: width, Height: height}, pixels)
		s.Own(m, err)
		return m
	}
	for width := range 40 {
		newImage(0, 100+width, 1, nil)
	}
	const width, height = 5, 3
	pixels := counting(4 * width * height)
	in, out := newImage(cl.MEM_COPY_HOST_PTR, width, height, pixels), newImage(0, width, height, nil)
	s.Run(shiftImage, cl.Global(width, height), in, out, cl.Value([2]int32{2, 1}))
	got := make([]byte, len(pixels))
	require.NoError(t, s.Queue.ReadImage(out, cl.Rect{}, [3]int{width, height, 1}, got))
	for i := range width * height {
		from := (i/width+1)%height*width + (i%width+2)%width
		assert.InDeltaSlice(t, pixels[4*from:][:4], got[4*i:][:4], 1, "pixel %d", i)
	}

	desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_BUFFER, Width: 5, Parent: harness.Buffer(s, []uint32{1, 2, 3, 4, 5, 6})}
	texels, err := s.Context.CreateImage(0, cl.ImageFormat{Order: cl.R, Type: cl.UNSIGNED_INT32}, desc, nil)
	s.Own(texels, err)
	const last = "kernel void k(global uint *out, read_only image1d_buffer_t in) { *out = read_imageui(in, get_image_width(in) - 1).x; }"
	assert.Equal(t, []uint32{5}, harness.Compute[uint32](s, last, 1, texels))
}

func TestPaddedImagesKeepTheirEdges(t *testing.T) {
	for name, features := range map[string]string{
		"fetched": "-precise-filtering,-fetch-by-sampler", "sampled singly": "-precise-filtering,+fetch-by-sampler",
		"filtered": "+precise-filtering,-fetch-by-sampler",
	} {
		t.Run(name, func(t *testing.T) {
			harness.InChild(t, []string{"SCORIA_FEATURES=+pad-images," + features}, func() { checkPaddedImages(t) })
		})
	}
}
