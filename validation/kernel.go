package validation

import (
	"unsafe"

	"scoria/compiler/layout"
	"scoria/frontend"
	enum "scoria/packedenums"
)

// CreateKernel checks clCreateKernel.
func CreateKernel(p *frontend.Program, name unsafe.Pointer) error {
	return first(Program(p), Required(name, "kernel_name"))
}

// CreateKernelsInProgram checks clCreateKernelsInProgram, and returns the kernels' names.
func CreateKernelsInProgram(p *frontend.Program, results Results) ([]string, error) {
	if err := Program(p); err != nil {
		return nil, err
	}
	names, err := p.KernelNames()
	if results.HasItems && int(results.Capacity) < len(names) {
		return nil, enum.InvalidValue.Errorf("num_kernels is %d, but the program has %d kernels", results.Capacity, len(names))
	}
	return names, err
}

func parameter(k *frontend.Kernel, index uint32) (*layout.Arg, error) {
	if k == nil {
		return nil, Kernel(k)
	}
	if args := k.Signature.Args; int(index) >= len(args) {
		return nil, enum.InvalidArgIndex.Errorf("there is no argument %d: kernel %s has %d", index, k.Signature.Name, len(args))
	}
	return &k.Signature.Args[index], nil
}

// ArgValue is what clSetKernelArg was given.
type ArgValue struct {
	Size uint64
	Data unsafe.Pointer
	// Memory and Sampler are what Data names, if it has the size of a handle.
	Memory  Optional[frontend.Memory]
	Sampler *frontend.Sampler
}

// HandleSize is the size of a cl_mem or a cl_sampler.
const HandleSize = uint64(unsafe.Sizeof(uintptr(0)))

// maxUnknownArgSize bounds an argument whose module does not tell its size.
const maxUnknownArgSize = 1 << 16

// SetKernelArg checks clSetKernelArg. The usual calls never come here, so what
// icd_export/kernel_arguments.c accepts must be what this does.
func SetKernelArg(k *frontend.Kernel, index uint32, v ArgValue) (frontend.Value, error) {
	p, err := parameter(k, index)
	switch {
	case err != nil:
		return frontend.Value{}, err
	case p.Kind == layout.ByValue:
		return byValue(p, v)
	case p.Kind == layout.LocalPointer && v.Data != nil:
		return frontend.Value{}, enum.InvalidArgValue.Errorf("arg_value is not null for a local argument")
	case p.Kind == layout.LocalPointer:
		// Vulkan has no empty arrays.
		return frontend.Value{LocalSize: max(v.Size, 1)}, nil
	case v.Size != HandleSize:
		return frontend.Value{}, enum.InvalidArgSize.Errorf("arg_size is %d, which is not the size of a handle", v.Size)
	case p.Kind == layout.Sampler && v.Sampler != nil:
		return frontend.Value{Sampler: v.Sampler}, sameContext(k.Program.Context, v.Sampler.Context, "sampler")
	case p.Kind == layout.Sampler:
		return frontend.Value{}, Sampler(v.Sampler)
	}
	return frontend.Value{Memory: v.Memory.Object}, memoryArg(k, p, v.Memory)
}

func byValue(p *layout.Arg, v ArgValue) (frontend.Value, error) {
	switch {
	case v.Data == nil:
		return frontend.Value{}, enum.InvalidArgValue.Errorf("arg_value is null for an argument that is passed by value")
	case v.Size != uint64(p.Size) && (p.Size != 0 || v.Size > maxUnknownArgSize):
		return frontend.Value{}, enum.InvalidArgSize.Errorf("arg_size is %d, but the argument has %d bytes", v.Size, p.Size)
	}
	return frontend.Value{Bytes: unsafe.Slice((*byte)(v.Data), v.Size)}, nil
}

func memoryArg(k *frontend.Kernel, p *layout.Arg, given Optional[frontend.Memory]) error {
	m := given.Object
	switch {
	case !given.Given && !p.NeedsObject():
		return nil
	case m == nil:
		return Memory(m)
	case m.Context != k.Program.Context:
		return sameContext(k.Program.Context, m.Context, "memory object")
	case (m.Image != nil) != (p.Kind == layout.Image), m.IsPipe() != p.Pipe:
		return enum.InvalidMemObject.Errorf("the argument cannot be a %v", m.Type)
	case m.Immutable() && p.Kind == layout.GlobalPointer && !p.Const:
		return enum.InvalidArgValue.Errorf("the buffer is immutable, and the argument points to neither constant nor const data")
	case m.Image == nil:
		return nil
	case p.Shape != layout.ShapeUnknown && p.Shape != m.Image.Shape():
		return enum.InvalidMemObject.Errorf("the argument's image type is not that of a %v of %v", m.Type, m.Image.Format.Order)
	case p.Access&layout.Read != 0 && m.Flags.Any(enum.MemWriteOnly), p.Access&layout.Write != 0 && m.Flags.Any(frontend.KernelsOnlyRead):
		return enum.InvalidArgValue.Errorf("the argument's access qualifier conflicts with the image's %v", m.Flags)
	case p.Access&layout.Write != 0 && !m.Context.Any(func(d *frontend.Device) bool { return d.Supports(&m.Image.ImageDesc, enum.MemWriteOnly) }):
		return enum.InvalidArgValue.Errorf("kernels cannot write images of %v", m.Image.Format)
	}
	return nil
}

// pointerArg checks that an argument can be given an address.
func pointerArg(k *frontend.Kernel, index uint32, supported func(*frontend.Context) error, notPointer enum.Code) error {
	p, err := parameter(k, index)
	if k != nil {
		err = first(supported(k.Program.Context), err)
	}
	if err == nil && (p.Pipe || p.Kind != layout.GlobalPointer && p.Kind != layout.ConstantPointer) {
		return notPointer.Errorf("argument %d is not a global or constant pointer", index)
	}
	return err
}

// SetKernelArgSVMPointer checks clSetKernelArgSVMPointer.
func SetKernelArgSVMPointer(k *frontend.Kernel, index uint32, pointer unsafe.Pointer) (frontend.Value, error) {
	if err := pointerArg(k, index, contextHasSVM, enum.InvalidArgValue); err != nil {
		return frontend.Value{}, err
	}
	// A pointer outside every allocation, such as one just past an end, is passed on as it is.
	if m, offset := k.Program.Context.FindSVM(pointer); m != nil {
		return frontend.Value{Memory: m, Offset: offset}, nil
	}
	return frontend.Value{Offset: uint64(uintptr(pointer))}, nil
}

func contextHasAddresses(c *frontend.Context) error {
	if !hasDeviceAddresses(c) {
		return enum.InvalidOperation.Errorf("a device of the context lacks cl_ext_buffer_device_address")
	}
	return nil
}

// SetKernelArgDevicePointer checks clSetKernelArgDevicePointerEXT.
func SetKernelArgDevicePointer(k *frontend.Kernel, index uint32, address uint64) (frontend.Value, error) {
	return frontend.Value{Offset: address}, pointerArg(k, index, contextHasAddresses, enum.InvalidArgIndex)
}

// SetKernelExecInfo checks clSetKernelExecInfo, and returns the memory that the value points into.
func SetKernelExecInfo(k *frontend.Kernel, name enum.KernelExecInfo, size uint64, value unsafe.Pointer) ([]*frontend.Memory, error) {
	if err := Kernel(k); err != nil {
		return nil, err
	}
	c := k.Program.Context
	switch name {
	case enum.KernelExecInfoSVMPtrs:
		return pointedAt(contextHasSVM(c), size, value, func(pointer unsafe.Pointer) []*frontend.Memory {
			if m, _ := c.FindSVM(pointer); m != nil {
				return []*frontend.Memory{m}
			}
			return nil
		})
	case enum.KernelExecInfoDevicePtrsEXT:
		return pointedAt(contextHasAddresses(c), size, value, c.AddressedAt)
	case enum.KernelExecInfoSVMFineGrainSystem:
		return nil, first(contextHasSVM(c), fineGrainSystem(size, (*uint32)(value)))
	default:
		return unifiedExecInfo(c, name, size, value)
	}
}

func fineGrainSystem(size uint64, enable *uint32) error {
	switch {
	case enable == nil || size != uint64(unsafe.Sizeof(*enable)):
		return enum.InvalidValue.Errorf("param_value is not a cl_bool")
	case *enable != 0:
		return enum.InvalidOperation.Errorf("no device has fine-grained system memory")
	}
	return nil
}

func pointedAt[P comparable](unsupported error, size uint64, value unsafe.Pointer, find func(P) []*frontend.Memory) ([]*frontend.Memory, error) {
	if err := first(unsupported, fitsMemory(size)); err != nil {
		return nil, err
	}
	if size%HandleSize != 0 || value == nil && size != 0 {
		return nil, enum.InvalidValue.Errorf("param_value is not an array of pointers")
	}
	var memory []*frontend.Memory
	for _, pointer := range unsafe.Slice((*P)(value), size/HandleSize) {
		memory = append(memory, find(pointer)...)
	}
	return memory, nil
}

// GetKernelArgInfo checks clGetKernelArgInfo.
func GetKernelArgInfo(k *frontend.Kernel, index uint32) error {
	_, err := parameter(k, index)
	if err == nil && !k.HasArgInfo {
		return enum.KernelArgInfoNotAvailable.Errorf("the program was built without -cl-kernel-arg-info, or its module has none")
	}
	return err
}

// KernelDevice checks a kernel and one of its devices, which need not be named if there is only one.
func KernelDevice(k *frontend.Kernel, d Optional[frontend.Device]) (*frontend.Device, error) {
	switch {
	case k == nil:
		return nil, Kernel(k)
	case d.Given:
		return d.Object, ProgramDevice(k.Program, d.Object)
	case len(k.Program.Devices) > 1:
		return nil, enum.InvalidDevice.Errorf("device is null, but the kernel has several")
	}
	return k.Program.Devices[0], nil
}

// SubgroupQuery is the input of clGetKernelSubGroupInfo.
type SubgroupQuery struct {
	Device *frontend.Device
	Input  [3]uint64
	// Dims is the number of sizes that the answer is to have.
	Dims int
}

// GetKernelSubGroupInfo checks clGetKernelSubGroupInfo.
func GetKernelSubGroupInfo(k *frontend.Kernel, d Optional[frontend.Device], name enum.KernelSubGroupInfo,
	inputSize uint64, input unsafe.Pointer, outputSize uint64,
) (q SubgroupQuery, err error) {
	if q.Device, err = KernelDevice(k, d); err != nil {
		return q, err
	}
	if !q.Device.HasSubgroups() {
		return q, enum.InvalidOperation.Errorf("the device has no sub-groups")
	}
	q.Input, q.Dims = [3]uint64{1, 1, 1}, 3
	most := uint64(3)
	switch name {
	case enum.KernelMaxSubGroupSizeForNDRange, enum.KernelSubGroupCountForNDRange:
	case enum.KernelLocalSizeForSubGroupCount:
		most = 1
		if outputSize >= HandleSize {
			q.Dims = int(min(outputSize/HandleSize, 3))
		}
	default:
		return q, nil
	}
	n := inputSize / HandleSize
	if input == nil || inputSize%HandleSize != 0 || n == 0 || n > most {
		return q, enum.InvalidValue.Errorf("input_value is not an array of 1 to %d size_t", most)
	}
	copy(q.Input[:], unsafe.Slice((*uint64)(input), n))
	return q, nil
}
