package main

import (
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

type optionalDevice = validation.Optional[frontend.Device]

func createKernel(p *frontend.Program, name cString) (*frontend.Kernel, error) {
	if err := validation.CreateKernel(p, name.pointer); err != nil {
		return nil, err
	}
	k, err := frontend.NewKernel(p, name.String())
	if err == nil {
		frontend.CompileEarly(k)
	}
	return k, err
}

func createKernelsInProgram(p *frontend.Program, out outList) error {
	names, err := validation.CreateKernelsInProgram(p, out.results())
	if err != nil {
		return err
	}
	if out.items == nil {
		out.setCount(len(names))
		return nil
	}
	kernels, err := frontend.NewKernels(p, names)
	putList(out, kernels, (*frontend.Kernel).Handle)
	frontend.CompileEarly(kernels...)
	return err
}

func cloneKernel(k *frontend.Kernel) (*frontend.Kernel, error) {
	if err := validation.Kernel(k); err != nil {
		return nil, err
	}
	return k.Clone()
}

func retainKernel(k *frontend.Kernel) error  { return retain(k, validation.Kernel) }
func releaseKernel(k *frontend.Kernel) error { return release(k, validation.Kernel) }

func setArg(k *frontend.Kernel, index uint32, value frontend.Value, err error) error {
	if err == nil {
		k.SetArg(index, value)
	}
	return err
}

// argValue reads the value of an argument, which may be a handle.
func argValue(size uint64, data unsafe.Pointer) (given validation.ArgValue, handle uintptr) {
	given = validation.ArgValue{Size: size, Data: data}
	if size == validation.HandleSize && data != nil {
		handle = *(*uintptr)(data)
		given.Memory, given.Sampler = optional[frontend.Memory](handle), lookup[frontend.Sampler](handle)
	}
	return given, handle
}

// setKernelArg gets the calls that kernel_arguments.c is not sure of.
func setKernelArg(k *frontend.Kernel, index uint32, size uint64, data unsafe.Pointer) error {
	given, handle := argValue(size, data)
	value, err := validation.SetKernelArg(k, index, given)
	if err == nil && (value.Memory != nil || value.Sampler != nil) {
		allowLike(k, index, handle)
	}
	return setArg(k, index, value, err)
}

func setKernelArgSVMPointer(k *frontend.Kernel, index uint32, pointer unsafe.Pointer) error {
	value, err := validation.SetKernelArgSVMPointer(k, index, pointer)
	return setArg(k, index, value, err)
}

func setKernelArgDevicePointerEXT(k *frontend.Kernel, index uint32, address uint64) error {
	value, err := validation.SetKernelArgDevicePointer(k, index, address)
	return setArg(k, index, value, err)
}

func setKernelExecInfo(k *frontend.Kernel, name enum.KernelExecInfo, size uint64, value unsafe.Pointer) error {
	memory, err := validation.SetKernelExecInfo(k, name, size, value)
	if err == nil {
		k.SetIndirect(name, memory)
	}
	return err
}

func getKernelInfo(k *frontend.Kernel, name enum.KernelInfo, out query) error {
	if err := validation.Kernel(k); err != nil {
		return err
	}
	return out.reply(k.Info(name))
}

func getKernelArgInfo(k *frontend.Kernel, index uint32, name enum.KernelArgInfo, out query) error {
	if err := validation.GetKernelArgInfo(k, index); err != nil {
		return err
	}
	return out.reply(k.ArgInfo(index, name))
}

func getKernelWorkGroupInfo(k *frontend.Kernel, given optionalDevice, name enum.KernelWorkGroupInfo, out query) error {
	d, err := validation.KernelDevice(k, given)
	if err != nil {
		return err
	}
	return out.reply(k.WorkGroupInfo(d, name))
}

func getKernelSubGroupInfo(k *frontend.Kernel, d optionalDevice, name enum.KernelSubGroupInfo, size uint64, input unsafe.Pointer, out query) error {
	asked, err := validation.GetKernelSubGroupInfo(k, d, name, size, input, out.capacity)
	if err != nil {
		return err
	}
	return out.reply(k.SubgroupInfo(asked.Device, name, asked.Input, asked.Dims))
}

func getKernelSuggestedLocalWorkSize(q *frontend.Queue, k *frontend.Kernel, dims uint32, offset, global, suggested *[3]uint64) error {
	r, err := validation.GetKernelSuggestedLocalWorkSize(q, k, validation.Work{Dims: dims, Offset: offset, Global: global}, suggested)
	if err != nil {
		return err
	}
	local := k.SuggestLocalSize(q.Device, r.Global)
	copy(suggested[:dims], local[:])
	return nil
}

func launch(q *frontend.Queue, kind enum.CommandType, k *frontend.Kernel, work validation.Work, o validation.Order) error {
	r, err := validation.NDRangeKernel(validation.InQueue(q, o), k, work)
	if err != nil {
		return err
	}
	return q.Launch(kind, k, r, placed(o, false))
}

func enqueueNDRangeKernel(q *frontend.Queue, k *frontend.Kernel, dims uint32, offset, global, local *[3]uint64, o validation.Order) error {
	return launch(q, enum.CommandNDRangeKernel, k, validation.Work{Dims: dims, Offset: offset, Global: global, Local: local}, o)
}

func enqueueTask(q *frontend.Queue, k *frontend.Kernel, o validation.Order) error {
	one := [3]uint64{1}
	return launch(q, enum.CommandTask, k, validation.Work{Dims: 1, Global: &one, Local: &one}, o)
}
