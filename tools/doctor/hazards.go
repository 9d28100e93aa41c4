package doctor

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"scoria/backend/vk/probe"
	"scoria/tools/cl"
	"scoria/tools/clrun"
)

// routines are the calls of the probes that have no kernel. Each says what went wrong, or returns "".
var routines = map[string]func(*clrun.Session) string{
	"array-copy": copyImageArrays, "image-sizes": readManySizes, "forked-exit": forkAndGoOn,
}

var bytePixels = cl.ImageFormat{Order: cl.RGBA, Type: cl.UNORM_INT8}

const bytesPerPixel = 4

// copyImageArrays tries the most layers, the widest rows and the tallest columns.
func copyImageArrays(s *clrun.Session) string {
	s.Need("__opencl_c_images")
	limit := func(name uint32) int {
		return clrun.Make(s, func() (int, error) { return cl.Info[int](s.Device, name) })
	}
	layers, width, height := limit(cl.DEVICE_IMAGE_MAX_ARRAY_SIZE), limit(cl.DEVICE_IMAGE2D_MAX_WIDTH), limit(cl.DEVICE_IMAGE2D_MAX_HEIGHT)
	for _, desc := range []cl.ImageDesc{
		{Type: cl.MEM_OBJECT_IMAGE2D_ARRAY, Width: 33, Height: 19, ArraySize: layers},
		{Type: cl.MEM_OBJECT_IMAGE2D_ARRAY, Width: width, Height: 7, ArraySize: 5},
		{Type: cl.MEM_OBJECT_IMAGE2D_ARRAY, Width: 7, Height: height, ArraySize: 5},
		{Type: cl.MEM_OBJECT_IMAGE1D_ARRAY, Width: 301, ArraySize: layers},
	} {
		if s.Err() == nil && !copiesLayers(s, desc) {
			return fmt.Sprintf("a copy of %d layers of %d x %d pixels differs", desc.ArraySize-1, desc.Width, max(desc.Height, 1))
		}
	}
	return ""
}

// copiesLayers copies each layer but the last to the next layer of another array.
func copiesLayers(s *clrun.Session, desc cl.ImageDesc) bool {
	layerSize := bytesPerPixel * desc.Width * max(desc.Height, 1)
	pixels := make([]byte, layerSize*desc.ArraySize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(pixels) // it cannot fail
	from := clrun.Make(s, func() (cl.Mem, error) { return s.Context.CreateImage(cl.MEM_COPY_HOST_PTR, bytePixels, desc, pixels) })
	to := clrun.Make(s, func() (cl.Mem, error) { return s.Context.CreateImage(0, bytePixels, desc, nil) })
	second, region := [3]int{0, 0, 1}, [3]int{desc.Width, desc.Height, desc.ArraySize - 1}
	if desc.Type == cl.MEM_OBJECT_IMAGE1D_ARRAY {
		second, region = [3]int{0, 1, 0}, [3]int{desc.Width, desc.ArraySize - 1, 1}
	}
	copied := make([]byte, len(pixels)-layerSize)
	s.Do(func() error { return s.Queue.CopyImage(from, to, [3]int{}, second, region) })
	s.Do(func() error { return s.Queue.ReadImage(to, cl.Rect{Origin: second}, region, copied) })
	return bytes.HasPrefix(pixels, copied)
}

// readManySizes looks whether the process's generated code still grows once Scoria would pad images.
func readManySizes(s *clrun.Session) string {
	const firstWidth, settling, watched, pageSize = 129, 34, 16, 4096
	s.Need("__opencl_c_images")
	kernel := s.Kernel(s.Build(`kernel void k(global float4 *out, read_only image2d_t image) {
		*out = read_imagef(image, CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST, (int2)(0, 0));
	}`, ""), "k")
	out := clrun.Buffer(s, make([]float32, 4))
	var before uint64
	for i := range settling + watched {
		if i == settling {
			before = clrun.Make(s, generatedCode)
		}
		image := s.Image(cl.MEM_READ_ONLY, bytePixels, firstWidth+i, 1, make([]byte, bytesPerPixel*(firstWidth+i)))
		s.Do(func() error { return kernel.SetArgs(out, image) })
		s.Launch(kernel, cl.Global(1).In(1))
		s.Finish()
		s.Do(image.Release)
	}
	if after := clrun.Make(s, generatedCode); after >= before+watched*pageSize/2 {
		return fmt.Sprintf("%d more sizes left %d KiB more code in the process", watched, (after-before)>>10)
	}
	return ""
}

// generatedCode returns the bytes of the process that can be executed, and come from no file.
func generatedCode() (total uint64, err error) {
	mappings, err := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(mappings)) {
		var start, end, offset, inode uint64
		var access, device string
		_, err := fmt.Sscanf(line, "%x-%x %s %x %s %d", &start, &end, &access, &offset, &device, &inode)
		if err == nil && inode == 0 && strings.Contains(access, "x") {
			total += end - start
		}
	}
	return total, err
}

func forkAndGoOn(s *clrun.Session) string {
	counter := clrun.Buffer(s, []int32{0})
	kernel := s.Kernel(s.Build("kernel void k(global int *counter) { ++*counter; }", ""), "k", counter)
	s.Launch(kernel, cl.Global(1))
	s.Finish()
	if status := clrun.Make(s, forkAndExit); status != 0 {
		return fmt.Sprintf("the child ended with the wait status %#x", status)
	}
	s.Launch(kernel, cl.Global(1))
	if count := clrun.Read[int32](s, counter, 1)[0]; count != 2 {
		return "the parent's next launch did nothing"
	}
	return ""
}

func runRoutine(routine func(*clrun.Session) string, s *clrun.Session) probe.Answer {
	if fault := routine(s); fault != "" {
		return probe.Answer{Verdict: probe.Wrong, Detail: fault}
	}
	return probe.Answer{Verdict: probe.Right}
}
