package probe

import (
	"fmt"
	"math"

	"scoria/backend"
	"scoria/compiler/layout"
)

// Every Vulkan device filters this format.
var (
	pixelFormat = layout.ImageFormat{Order: layout.OrderRGBA, Type: layout.UNorm8}
	imageSize   = backend.Extent{GroupSize, 1, 1}
)

// Pixels returns the image of a probe: one row of GroupSize pixels, in RGBA with 8 normalised bits each.
func Pixels() []byte {
	pixels := make([]byte, 4*GroupSize)
	for i := range GroupSize {
		pixels[4*i] = red(i)
	}
	return pixels
}

// red alternates between dark and bright, so that a coarse weight shows.
func red(x int) byte { return byte(x%2*180 + x) }

func filtered(in Inputs) float64 {
	left, weight := math.Modf(floatFormat.value(in.A)*GroupSize - 0.5)
	return (float64(red(int(left)))*(1-weight) + float64(red(int(left)+1))*weight) / 255
}

var imageProbes = []*Probe{
	{
		Name: "image-filter", Title: "Linear filtering is right to the format's last bit",
		Workaround: "Kernels filter by themselves (precise-filtering is off).",
		groups:     4,
		input: func(i uint32) Inputs {
			return Inputs{A: floatFormat.bits((0.5 + float64(i%(GroupSize-1)) + float64(i)/256) / GroupSize), B: floatFormat.bits(0.5)}
		},
		want:    each(func(in Inputs) uint64 { return floatFormat.bits(filtered(in)) }),
		accepts: func(in Inputs, got uint64) bool { return math.Abs(floatFormat.value(got)-filtered(in)) <= 1.0/255 },
		shader:  filterShader,
		Kernel: Kernel{
			Image: "read_only", Needs: "__opencl_c_images",
			Body: `const sampler_t linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
				*result = as_uint(read_imagef(image, linear, (float2)(x, y)).x);`,
		},
	},
	{
		Name: "image-read-write", Title: "A kernel reads an image that it has written",
		Workaround: "SCORIA_FEATURES=-read-without-format,-write-without-format compiles the kernel for each format.",
		input:      func(uint32) Inputs { return Inputs{B: floatFormat.bits(10.0 / 255)} },
		want:       func(_ []Lane, i int) uint64 { return uint64(red(i)) + 10 },
		Kernel: Kernel{
			Image: "read_write", Needs: "__opencl_c_read_write_images", Options: "-cl-std=CL3.0",
			Body: `int2 at = (int2)(lane, 0);
				write_imagef(image, at, read_imagef(image, at) + y);
				barrier(CLK_IMAGE_MEM_FENCE);
				*result = convert_uint_rte(read_imagef(image, at).x * 255);`,
		},
	},
}

func filterShader(device *layout.Capabilities) (Source, error) {
	if !device.Images {
		return Source{}, fmt.Errorf("images are %w", ErrNotApplicable)
	}
	return join(floatFormat.plain(`%image = OpLoad %image_type %image_variable
		%sampler = OpLoad %sampler_type %sampler_variable
		%sampled = OpSampledImage %sampled_type %image %sampler
		%at = OpCompositeConstruct %vec2 %p %q
		%texel = OpImageSampleExplicitLod %vec4 %sampled %at Lod %zero
		%r = OpCompositeExtract %real %texel 0`), Source{
		samples: true,
		Decorations: `OpDecorate %image_variable DescriptorSet 0
			OpDecorate %image_variable Binding 1
			OpDecorate %sampler_variable DescriptorSet 0
			OpDecorate %sampler_variable Binding 2`,
		Declarations: `%vec2 = OpTypeVector %float 2
			%vec4 = OpTypeVector %float 4
			%image_type = OpTypeImage %float 2D 0 0 0 1 Unknown
			%sampler_type = OpTypeSampler
			%sampled_type = OpTypeSampledImage %image_type
			%image_pointer = OpTypePointer UniformConstant %image_type
			%sampler_pointer = OpTypePointer UniformConstant %sampler_type
			%image_variable = OpVariable %image_pointer UniformConstant
			%sampler_variable = OpVariable %sampler_pointer UniformConstant`,
	}), nil
}
