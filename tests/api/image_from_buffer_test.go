package api

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

const imageRequirements = "clGetImageRequirementsInfoEXT context list flags format desc param"

func (w *world) requirement(format cl.ImageFormat, desc cl.ImageDesc, name uint32) int {
	value := new(int)
	w.do(imageRequirements+" room value size_ret", w.Context, nil, 0, &format, &desc, name, wordSize, value, nil)
	return *value
}

// A kernel doubles each pixel of one buffer into another. What lies between rows and slices must stay.
func TestImagesOfEveryTypeLieInBuffers(t *testing.T) {
	const width, gap = 5, 1 << 20
	format := cl.ImageFormat{Order: cl.R, Type: cl.UNSIGNED_INT32}
	for _, test := range []struct {
		name, at string
		desc     cl.ImageDesc
		// The rows of a 1D array are its layers.
		rows, slices int
	}{
		{"image1d_t", "at.x", cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D}, 1, 1},
		{"image1d_array_t", "at.xy", cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE1D_ARRAY, ArraySize: 3}, 3, 1},
		{"image2d_t", "at.xy", cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Height: 3}, 3, 1},
		{"image2d_array_t", "at", cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D_ARRAY, Height: 3, ArraySize: 2}, 3, 2},
		{"image3d_t", "at", cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE3D, Height: 3, Depth: 2}, 3, 2},
	} {
		t.Run(test.name, func(t *testing.T) {
			w, desc := newWorld(t), test.desc
			desc.Width = width
			alignment := w.requirement(format, desc, cl.IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT)
			desc.RowPitch = (4*width/alignment + 2) * alignment
			if test.slices > 1 {
				desc.SlicePitch = desc.RowPitch * (test.rows + 1)
			}
			words := w.requirement(format, desc, cl.IMAGE_REQUIREMENTS_SIZE_EXT) / 4
			in, before, want := make([]uint32, words), make([]uint32, words), make([]uint32, words)
			for i := range in {
				in[i], before[i], want[i] = uint32(i), gap, gap
				if row := 4 * i / desc.RowPitch; 4*i%desc.RowPitch < 4*width && row%(test.rows+1) < test.rows {
					want[i] = 2 * in[i]
				}
			}
			image := func(buffer cl.Mem) cl.Mem {
				desc.Parent = buffer
				return newImage(w.Session, 0, format, desc, nil)
			}
			out := harness.Buffer(w.Session, before)
			w.Run(fmt.Sprintf(`kernel void k(read_only %s in, write_only %[1]s out) {
				int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
				write_imageui(out, %s, 2 * read_imageui(in, %[2]s));
			}`, test.name, test.at), cl.Global(width, test.rows, test.slices), image(harness.Buffer(w.Session, in)), image(out))
			assert.Equal(t, want, harness.Read[uint32](w.Session, out))
		})
	}
}

func TestImageRequirementsClauses(t *testing.T) {
	w := newWorld(t)
	flat := &cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 4, Height: 4}
	w.call(imageRequirements+" INFO", w.Context, nil, 0, &rgba8, flat, cl.IMAGE_REQUIREMENTS_SIZE_EXT).
		refuses(cl.INVALID_VALUE, with{"flags": 1 << 30}, with{"format": nil}, with{"desc": nil}).
		refuses(cl.INVALID_PROPERTY, with{"list": w.words(0x7777, 1, 0)}).
		refuses(cl.INVALID_IMAGE_FORMAT_DESCRIPTOR, with{"format": &cl.ImageFormat{}}).
		refuses(cl.INVALID_IMAGE_DESCRIPTOR, with{"desc": &cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D}},
			with{"param": cl.IMAGE_REQUIREMENTS_MAX_DEPTH_EXT}).succeeds()
	assert.Equal(t, harness.Info[int](w.Session, w.Device, cl.DEVICE_IMAGE3D_MAX_DEPTH), w.requirement(rgba8, cl.ImageDesc{}, cl.IMAGE_REQUIREMENTS_MAX_DEPTH_EXT))
	assert.Equal(t, harness.Info[int](w.Session, w.Device, cl.DEVICE_IMAGE2D_MAX_WIDTH), w.requirement(rgba8, *flat, cl.IMAGE_REQUIREMENTS_MAX_WIDTH_EXT))
}
