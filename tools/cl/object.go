package cl

// The handles. The zero value of each is NULL.
type (
	Platform uintptr // cl_platform_id
	Device   uintptr // cl_device_id
	Context  uintptr // cl_context
	Queue    uintptr // cl_command_queue
	Mem      uintptr // cl_mem
	Sampler  uintptr // cl_sampler
	Program  uintptr // cl_program
	Kernel   uintptr // cl_kernel
	Event    uintptr // cl_event
)

// An Object is a handle with a reference count.
type Object interface {
	Queryable
	Retain() error
	Release() error
}

// Query returns clGetPlatformInfo.
func (p Platform) Query() Query { return newQuery("clGetPlatformInfo", uintptr(p)) }

// Query returns clGetDeviceInfo.
func (d Device) Query() Query { return newQuery("clGetDeviceInfo", uintptr(d)) }

// Retain adds a reference.
func (d Device) Retain() error { return Call("clRetainDevice", uintptr(d)) }

// Release drops a reference.
func (d Device) Release() error { return Call("clReleaseDevice", uintptr(d)) }

// Query returns clGetContextInfo.
func (c Context) Query() Query { return newQuery("clGetContextInfo", uintptr(c)) }

// Retain adds a reference.
func (c Context) Retain() error { return Call("clRetainContext", uintptr(c)) }

// Release drops a reference.
func (c Context) Release() error { return Call("clReleaseContext", uintptr(c)) }

// Query returns clGetCommandQueueInfo.
func (q Queue) Query() Query { return newQuery("clGetCommandQueueInfo", uintptr(q)) }

// Retain adds a reference.
func (q Queue) Retain() error { return Call("clRetainCommandQueue", uintptr(q)) }

// Release drops a reference.
func (q Queue) Release() error { return Call("clReleaseCommandQueue", uintptr(q)) }

// Query returns clGetMemObjectInfo.
func (m Mem) Query() Query { return newQuery("clGetMemObjectInfo", uintptr(m)) }

// Retain adds a reference.
func (m Mem) Retain() error { return Call("clRetainMemObject", uintptr(m)) }

// Release drops a reference.
func (m Mem) Release() error { return Call("clReleaseMemObject", uintptr(m)) }

// Query returns clGetSamplerInfo.
func (s Sampler) Query() Query { return newQuery("clGetSamplerInfo", uintptr(s)) }

// Retain adds a reference.
func (s Sampler) Retain() error { return Call("clRetainSampler", uintptr(s)) }

// Release drops a reference.
func (s Sampler) Release() error { return Call("clReleaseSampler", uintptr(s)) }

// Query returns clGetProgramInfo.
func (p Program) Query() Query { return newQuery("clGetProgramInfo", uintptr(p)) }

// Retain adds a reference.
func (p Program) Retain() error { return Call("clRetainProgram", uintptr(p)) }

// Release drops a reference.
func (p Program) Release() error { return Call("clReleaseProgram", uintptr(p)) }

// Query returns clGetKernelInfo.
func (k Kernel) Query() Query { return newQuery("clGetKernelInfo", uintptr(k)) }

// Retain adds a reference.
func (k Kernel) Retain() error { return Call("clRetainKernel", uintptr(k)) }

// Release drops a reference.
func (k Kernel) Release() error { return Call("clReleaseKernel", uintptr(k)) }

// Query returns clGetEventInfo.
func (e Event) Query() Query { return newQuery("clGetEventInfo", uintptr(e)) }

// Retain adds a reference.
func (e Event) Retain() error { return Call("clRetainEvent", uintptr(e)) }

// Release drops a reference.
func (e Event) Release() error { return Call("clReleaseEvent", uintptr(e)) }
