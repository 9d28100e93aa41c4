// Package replay runs a captured launch on an OpenCL device, compares the
// result with the capture's, and searches for the switches that change it.
package replay

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"scoria/internal/capture"
	"scoria/tools/cl"
)

// A run is a replay in progress. It releases nothing, since a process makes only one.
type run struct {
	*capture.Capture
	device  cl.Device
	context cl.Context
	queue   cl.Queue
	// objects has the buffer or image of each block, and shared the SVM beneath those that need it.
	objects []cl.Mem
	shared  []cl.SVM
}

func newRun(c *capture.Capture, device cl.Device) (r *run, err error) {
	r = &run{Capture: c, device: device, objects: make([]cl.Mem, len(c.Blocks)), shared: make([]cl.SVM, len(c.Blocks))}
	if r.context, err = cl.CreateContext([]cl.Device{device}); err != nil {
		return nil, err
	}
	r.queue, err = r.context.CreateQueue(device, 0)
	return r, err
}

// Run launches the kernel, and returns what each block holds afterwards.
func Run(c *capture.Capture, device cl.Device) (results [][]byte, err error) {
	r, err := newRun(c, device)
	if err != nil {
		return nil, err
	}
	kernel, err := r.prepare()
	if err != nil {
		return nil, err
	}
	if err := r.launch(kernel); err != nil {
		return nil, err
	}
	for i, b := range c.Blocks {
		results = append(results, make([]byte, len(b.Before)))
		if err := r.transfer(i, results[i], r.queue.ReadBuffer, r.queue.ReadImage); err != nil {
			return nil, err
		}
	}
	return results, r.queue.Finish()
}

// prepare returns the kernel with its arguments set.
func (r *run) prepare() (cl.Kernel, error) {
	program, err := r.build()
	if err != nil {
		return 0, err
	}
	kernel, err := program.CreateKernel(r.Kernel)
	if err != nil {
		return 0, err
	}
	for i := range r.Blocks {
		if err := r.restore(i); err != nil {
			return 0, err
		}
	}
	for i := range r.Args {
		arg, err := r.argument(&r.Args[i])
		if err == nil {
			err = kernel.SetArg(i, arg)
		}
		if err != nil {
			return 0, fmt.Errorf("argument %d: %w", i, err)
		}
	}
	return kernel, nil
}

func (r *run) build() (cl.Program, error) {
	var objects []cl.Program
	for _, u := range r.Units {
		program, err := r.load(u)
		if err != nil {
			return 0, err
		}
		// Another compiler warns of other things.
		options := strings.ReplaceAll(u.Options, "-Werror", "-w")
		if len(r.Units) == 1 {
			return program, program.Build(options)
		}
		if err := program.Compile(options, nil); err != nil {
			return 0, err
		}
		objects = append(objects, program)
	}
	return r.context.Link("", objects...)
}

func (r *run) load(u capture.Unit) (cl.Program, error) {
	switch u.Language {
	case capture.OpenCLC:
		return r.context.CreateProgram(string(u.Code))
	case capture.Binary:
		return r.context.CreateProgramWithBinary(r.device, u.Code)
	}
	program, err := r.context.CreateProgramWithIL(u.Code)
	for id, value := range u.SpecConstants {
		if err == nil {
			err = specialize(program, id, value)
		}
	}
	return program, err
}

// specialize sets a constant. Only the module knows its size, and the driver refuses any other.
func specialize(p cl.Program, id uint32, value uint64) (err error) {
	for _, size := range []uintptr{4, 8, 2, 1} {
		err = cl.Call("clSetProgramSpecializationConstant", uintptr(p), uintptr(id), size, uintptr(unsafe.Pointer(&value)))
		if !errors.Is(err, cl.INVALID_VALUE) {
			break
		}
	}
	return err
}

// restore makes a block's memory object, with the content that it had before the launch.
func (r *run) restore(block int) (err error) {
	b := &r.Blocks[block]
	pointsInside := func(a capture.Arg) bool { return a.Kind == capture.Pointer && a.Block == block && a.Offset != 0 }
	switch {
	case b.Image != nil:
		r.objects[block], err = r.newImage(b)
	case slices.ContainsFunc(r.Args, pointsInside):
		if r.shared[block], err = r.context.SVMAlloc(cl.MEM_READ_WRITE, len(b.Before), 0); err != nil {
			return fmt.Errorf("a pointer into the middle of a buffer needs shared virtual memory: %w", err)
		}
		r.objects[block], err = r.context.CreateBuffer(cl.MEM_USE_HOST_PTR, len(b.Before), r.shared[block])
	default:
		r.objects[block], err = r.context.CreateBuffer(cl.MEM_READ_WRITE, len(b.Before), nil)
	}
	if err != nil {
		return err
	}
	return r.transfer(block, b.Before, r.queue.WriteBuffer, r.queue.WriteImage)
}

func (r *run) newImage(b *capture.Block) (image cl.Mem, err error) {
	region := ints(b.Image.Region[:])
	desc := cl.ImageDesc{Type: b.Image.Type, Width: region[0], Height: region[1], Depth: region[2], ArraySize: region[2]}
	switch desc.Type {
	case cl.MEM_OBJECT_IMAGE1D_ARRAY:
		desc.ArraySize = region[1]
	case cl.MEM_OBJECT_IMAGE1D_BUFFER:
		if desc.Parent, err = r.context.CreateBuffer(cl.MEM_READ_WRITE, len(b.Before), nil); err != nil {
			return 0, err
		}
	}
	format := cl.ImageFormat{Order: b.Image.ChannelOrder, Type: b.Image.ChannelType}
	// A device may have a format only for kernels to read.
	for _, access := range []uint64{cl.MEM_READ_WRITE, cl.MEM_READ_ONLY} {
		if image, err = r.context.CreateImage(access, format, desc, nil); !errors.Is(err, cl.IMAGE_FORMAT_NOT_SUPPORTED) {
			break
		}
	}
	if err != nil {
		return 0, err
	}
	size, err := cl.Info[int](image.ImageInfo(), cl.IMAGE_ELEMENT_SIZE)
	if err == nil && size != b.PixelSize() {
		err = fmt.Errorf("a pixel of %v has %d bytes, not %d", format, size, b.PixelSize())
	}
	return image, err
}

// transfer copies a whole block, with the function that suits it.
func (r *run) transfer(block int, data []byte,
	buffer func(cl.Mem, int, []byte, ...cl.Option) error, image func(cl.Mem, cl.Rect, [3]int, []byte, ...cl.Option) error,
) error {
	if desc := r.Blocks[block].Image; desc != nil {
		return image(r.objects[block], cl.Rect{}, [3]int(ints(desc.Region[:])), data)
	}
	return buffer(r.objects[block], 0, data)
}

func (r *run) argument(a *capture.Arg) (cl.Arg, error) {
	switch {
	case a.Kind == capture.Value:
		return cl.RawValue(a.Value), nil
	case a.Kind == capture.Local:
		return cl.Local(a.Size), nil
	case a.Kind == capture.Sampler:
		return r.context.CreateSampler(a.Sampler.Normalized, a.Sampler.Addressing, a.Sampler.Filter)
	case a.Kind == capture.Null:
		return cl.Mem(0), nil
	case r.shared[a.Block] != nil:
		return r.shared[a.Block][a.Origin+a.Offset:], nil
	case a.Kind == capture.Image || a.Size == uint64(len(r.Blocks[a.Block].Before)):
		return r.objects[a.Block], nil
	default:
		return r.objects[a.Block].CreateSubBuffer(0, int(a.Origin), int(a.Size))
	}
}

// launch keeps even a local size that the driver chose, if it can, since results may depend on it.
func (r *run) launch(kernel cl.Kernel) error {
	work := cl.Range{Offset: ints(r.Range.Offset), Global: ints(r.Range.Global), Local: ints(r.Range.Local)}
	err := r.queue.Launch(kernel, work)
	if r.Range.DriverChoseLocal && (errors.Is(err, cl.INVALID_WORK_GROUP_SIZE) || errors.Is(err, cl.INVALID_WORK_ITEM_SIZE)) {
		return r.queue.Launch(kernel, work.In())
	}
	return err
}

func ints(values []uint64) []int {
	converted := make([]int, len(values))
	for i, v := range values {
		converted[i] = int(v)
	}
	return converted
}
