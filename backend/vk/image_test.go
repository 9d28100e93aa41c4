package vk

import (
	"bytes"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoria/backend"
	"scoria/compiler/layout"
)

var rgbaFloat = layout.ImageFormat{Order: layout.OrderRGBA, Type: layout.Float32}

var imageSizes = map[layout.ImageShape]backend.Extent{
	layout.Image1D: {7, 1, 1}, layout.Image1DBuffer: {7, 1, 1}, layout.Image1DArray: {7, 5, 1},
	layout.Image2D: {7, 5, 1}, layout.Image2DArray: {7, 5, 3}, layout.Image3D: {7, 5, 3},
}

// picture is an image, and its model with no gaps.
type picture struct {
	backend.Image
	size  backend.Extent
	model []byte
}

func drawPicture(t *rapid.T, d *device, f *format) picture {
	shape := rapid.SampledFrom([]layout.ImageShape{
		layout.Image1D, layout.Image1DBuffer, layout.Image1DArray, layout.Image2D, layout.Image2DArray, layout.Image3D,
	}).Draw(t, "shape")
	desc := backend.ImageDesc{Shape: shape, Format: f.ImageFormat, Size: imageSizes[shape]}
	if shape == layout.Image1DBuffer || shape == layout.Image2D && rapid.Bool().Draw(t, "from buffer") {
		desc.Buffer, desc.RowPitch = whole(newBuffer(t, d, make([]byte, 5*64*f.unit))), 64*f.unit
	}
	return picture{owned(d.NewImage(desc))(t), desc.Size, noise(byte(shape), int(volume(desc.Size)*f.unit))}
}

func TestImageTransfers(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *device) {
		rapid.Check(t, func(t *rapid.T) {
			f := d.formats()[rapid.SampledFrom([]layout.ImageFormat{
				rgbaFloat, {Order: layout.OrderR, Type: layout.UInt8}, {Order: layout.OrderRGBA, Type: layout.UNorm8},
			}).Draw(t, "format")]
			a, b := drawPicture(t, d, f), drawPicture(t, d, f)
			between := newBuffer(t, d, make([]byte, 4096))
			host := owned(d.NewBuffer(backend.BufferDesc{Size: 8192, Pinned: true}))(t).Host()
			if rapid.Bool().Draw(t, "ordinary memory") {
				host = hostMemory(t, 8192)
			}
			s := newStream(t, d)
			for _, p := range []picture{a, b} {
				require.NoError(t, s.WriteImage(p.Image, bytes.Clone(p.model), backend.Origin{}, tight(p.size, f.unit), p.size))
			}

			var size backend.Extent
			var to, from backend.Origin
			for i := range size {
				size[i] = rapid.Uint64Range(1, min(a.size[i], b.size[i])).Draw(t, "size")
				to[i] = rapid.Uint64Range(0, a.size[i]-size[i]).Draw(t, "to")
				from[i] = rapid.Uint64Range(0, b.size[i]-size[i]).Draw(t, "from")
			}
			gap := rapid.SampledFrom([]uint64{0, 1, 16})
			at := backend.Pitched{Offset: gap.Draw(t, "offset"), Row: size[0]*f.unit + gap.Draw(t, "row")}
			at.Slice = at.Row*size[1] + gap.Draw(t, "slice")
			source := b.model
			switch rapid.IntRange(0, 3).Draw(t, "route") {
			case 0:
				require.NoError(t, s.CopyImage(a.Image, b.Image, to, from, size))
			case 1:
				require.NoError(t, s.CopyImageToBuffer(between, b.Image, at.Offset, from, size))
				require.NoError(t, s.CopyBufferToImage(a.Image, between, to, at.Offset, size))
			case 2:
				require.NoError(t, s.ReadImage(host, b.Image, at, from, size))
				require.NoError(t, s.WriteImage(a.Image, host, to, at, size))
			default:
				require.NoError(t, s.FillImage(a.Image, to, size, floats(1, 0, 0.5, 1)))
				source = bytes.Repeat(f.encode(floats(1, 0, 0.5, 1)), int(volume(b.size)))
			}
			copyBox(a.model, source, shifted(tight(a.size, f.unit), to, f.unit), shifted(tight(b.size, f.unit), from, f.unit),
				inBytes(size, f.unit))

			got := make([]byte, len(a.model))
			require.NoError(t, s.ReadImage(got, a.Image, tight(a.size, f.unit), backend.Origin{}, a.size))
			finish(t, s)
			require.Equal(t, a.model, got)
		})
	})
}

func TestCopyBetweenLargeArrays(t *testing.T) {
	f := layout.ImageFormat{Order: layout.OrderRGBA, Type: layout.UNorm8}
	onEachProfile(t, func(t *testing.T, d *device) {
		for shape, c := range map[layout.ImageShape]struct {
			size, part backend.Extent
			to, from   backend.Origin
		}{
			layout.Image1DArray: {backend.Extent{652, 40, 1}, backend.Extent{200, 19, 1}, backend.Origin{354, 15}, backend.Origin{31, 4}},
			layout.Image2DArray: {backend.Extent{329, 349, 12}, backend.Extent{300, 200, 9}, backend.Origin{0, 0, 1}, backend.Origin{7, 99, 2}},
		} {
			desc, all := backend.ImageDesc{Shape: shape, Format: f, Size: c.size}, tight(c.size, 4)
			dst, src := owned(d.NewImage(desc))(t), owned(d.NewImage(desc))(t)
			want, source := noise(1, int(all.End(inBytes(c.size, 4)))), noise(2, int(all.End(inBytes(c.size, 4))))
			got, s := make([]byte, len(want)), newStream(t, d)
			require.NoError(t, s.WriteImage(dst, want, backend.Origin{}, all, c.size))
			require.NoError(t, s.WriteImage(src, source, backend.Origin{}, all, c.size))
			require.NoError(t, s.CopyImage(dst, src, c.to, c.from, c.part))
			require.NoError(t, s.ReadImage(got, dst, all, backend.Origin{}, c.size))
			finish(t, s)
			copyBox(want, source, shifted(all, c.to, 4), shifted(all, c.from, 4), inBytes(c.part, 4))
			assert.True(t, bytes.Equal(want, got), "shape %d", shape)
		}
	})
}

// The driver's sampler is an independent judge of the format table and of encode.
func TestEveryFloatFormatSamplesAsFilled(t *testing.T) {
	const r, g, b, a = 0.25, 0.5, 0.75, 0.125
	colours := map[layout.ChannelOrder][4]float32{
		layout.OrderR: {r, 0, 0, 1}, layout.OrderDepth: {r, 0, 0, 1}, layout.OrderA: {0, 0, 0, a},
		layout.OrderRG: {r, g, 0, 1}, layout.OrderRA: {r, 0, 0, a}, layout.OrderRGB: {r, g, b, 1},
		layout.OrderIntensity: {r, r, r, r}, layout.OrderLuminance: {r, r, r, 1},
	}
	d := open(t, "")
	kernel := owned(d.NewKernel("sample", sampleCode(t, input(layout.ArgMemory, 3))))(t)
	out, one := newBuffer(t, d, make([]byte, 32)), backend.Extent{1, 1, 1}
	s := newStream(t, d)
	formats := d.ImageFormats(layout.Image2D)
	require.Contains(t, formats, backend.FormatSupport{ImageFormat: rgbaFloat, Read: true, Write: true, ReadWrite: true})
	for _, f := range formats {
		// Software drivers compile for each format, so the rest are left to symmetry.
		if f.Type.Integer() || f.Type != layout.UNorm8 && f.Order != layout.OrderRGBA && f.Order != layout.OrderRGB {
			continue
		}
		i := owned(d.NewImage(backend.ImageDesc{Shape: layout.Image2D, Format: f.ImageFormat, Size: one}))(t)
		require.NoError(t, s.FillImage(i, backend.Origin{}, one, floats(r, g, b, a)))
		require.NoError(t, s.Launch(sampleLaunch(kernel, i, 0, 0, whole(out))))
		want, ok := colours[f.Order]
		if !ok {
			want = [4]float32{r, g, b, a}
		}
		got := sampled(t, s, out)
		assert.InDeltaSlice(t, want[:], got[:], 0.02, "format %#x", f.ImageFormat)
	}
}

func TestImagesShareMemoryWithTheirSources(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *device) {
		kernel := owned(d.NewKernel("sample", sampleCode(t, input(layout.ArgMemory, 3))))(t)
		pixels, out := newBuffer(t, d, make([]byte, 4*256)), newBuffer(t, d, make([]byte, 32))
		desc := backend.ImageDesc{
			Shape: layout.Image2D, Format: layout.ImageFormat{Order: layout.OrderSRGBA, Type: layout.UNorm8},
			Size: backend.Extent{64, 4, 1}, RowPitch: 256,
		}
		for _, source := range []backend.Span{whole(pixels), {}} {
			desc.Buffer = source
			parent := owned(d.NewImage(desc))(t)
			child := owned(d.NewImage(backend.ImageDesc{
				Shape: desc.Shape, Format: layout.ImageFormat{Order: layout.OrderRGBA, Type: layout.UNorm8}, Size: desc.Size, Parent: parent,
			}))(t)
			s, pixel := newStream(t, d), []byte{51, 102, 153, 255}
			if source.Buffer != nil {
				require.NoError(t, s.Write(pixels, 2*256+3*4, pixel))
			} else {
				one := backend.Extent{1, 1, 1}
				require.NoError(t, s.WriteImage(parent, pixel, backend.Origin{3, 2}, tight(one, 4), one))
			}
			require.NoError(t, s.Launch(sampleLaunch(kernel, child, 3, 2, whole(out))))
			got := sampled(t, s, out)
			assert.InDeltaSlice(t, []float32{0.2, 0.4, 0.6, 1}, got[:], 1e-3)
		}
	})
}

func TestEncodeRoundsAndSaturates(t *testing.T) {
	f := math.Float32bits
	for _, c := range []struct {
		t        layout.ChannelType
		in, want uint32
	}{
		{layout.UNorm8, f(0.5), 128}, {layout.UNorm8, f(-1), 0}, {layout.UNorm16, f(2), 0xffff},
		{layout.UNorm8, f(float32(math.NaN())), 0}, {layout.SNorm8, f(-3), 0x81},
		{layout.UInt8, 300, 255}, {layout.SInt8, 200, 127}, {layout.SInt16, 1 << 31, 0x8000},
		{layout.Half, f(0), 0}, {layout.Half, f(-1), 0xbc00}, {layout.Half, f(65519), 0x7bff}, {layout.Half, f(65520), 0x7c00},
		{layout.Half, f(0x1p-24), 1}, {layout.Half, f(0x1p-25), 0}, {layout.Half, f(1 + 0x1p-11), 0x3c00},
		{layout.Half, f(1 + 0x3p-11), 0x3c02},
	} {
		bits := 8 * int(c.t.Size())
		assert.Equal(t, c.want, encodeChannel(c.t, c.in)&(1<<bits-1), "%#x as %#x", c.in, c.t)
	}
}
