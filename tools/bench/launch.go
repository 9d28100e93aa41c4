package bench

import (
	"cmp"
	"fmt"
	"unsafe"

	"scoria/tools/cl"
	"scoria/tools/clrun"
)

const (
	chainLength = 2000
	chainWidth  = 64 // work-items in a launch
)

var chainRange = cl.Global(chainWidth).In(chainWidth)

// advance is what kernels/advance.cl does. Launches that are lost or reordered change the result.
func advance(x, k uint32) uint32 { return x*3 + k }

// A chain is a buffer with a kernel that advances it, and the value that it should then hold.
type chain struct {
	s      *session
	kernel cl.Kernel
	data   cl.Mem
	want   uint32

	// The timed calls are bound beforehand, so that they cost little more than they do from C.
	k                       uint32
	setArg, enqueue, finish func() error
}

func newChain(s *session, program cl.Program) *chain {
	data := zeros[uint32](s, chainWidth)
	c := &chain{s: s, kernel: s.Kernel(program, "advance", data), data: data}
	c.setArg = cl.Bind("clSetKernelArg", uintptr(c.kernel), 1, unsafe.Sizeof(c.k), uintptr(unsafe.Pointer(&c.k)))
	c.enqueue = cl.Bind("clEnqueueNDRangeKernel", uintptr(s.Queue), uintptr(c.kernel), 1, 0,
		uintptr(cl.Pointer(chainRange.Global)), uintptr(cl.Pointer(chainRange.Local)), 0, 0, 0)
	c.finish = cl.Bind("clFinish", uintptr(s.Queue))
	return c
}

func (c *chain) launch(k uint32) {
	c.k, c.want = k, advance(c.want, k)
	c.s.Do(c.setArg)
	c.s.Do(c.enqueue)
}

func (c *chain) check() error {
	return equal(read[uint32](c.s, c.data, chainWidth), func(int) uint32 { return c.want })
}

func launchChain(s *session) workload {
	c := newChain(s, s.program("advance"))
	return workload{operations: chainLength, check: c.check, step: func() {
		for k := range uint32(chainLength) {
			c.launch(k)
		}
		s.Finish()
	}}
}

func launchAndWait(s *session) workload {
	c := newChain(s, s.program("advance"))
	return workload{operations: 1, check: c.check, step: func() {
		c.launch(1)
		s.Do(c.finish)
	}}
}

func launchAndRead(s *session) workload {
	c := newChain(s, s.program("advance"))
	var got uint32
	var wrong error
	readFirst := cl.Bind("clEnqueueReadBuffer", uintptr(s.Queue), uintptr(c.data), 1, 0, unsafe.Sizeof(got), uintptr(unsafe.Pointer(&got)), 0, 0, 0)
	return workload{operations: 1, check: func() error { return cmp.Or(wrong, c.check()) }, step: func() {
		c.launch(1)
		if s.Do(readFirst); got != c.want {
			wrong = fmt.Errorf("read %d after a launch that wrote %d", got, c.want)
		}
	}}
}

// setArguments sets a buffer and a number equally often. The loops are in C, since a call from Go costs more than the work.
func setArguments(s *session) workload {
	const repeats = 50_000
	c := newChain(s, s.program("advance"))
	setArg := clrun.Make(s.Session, func() (cl.Func, error) { return cl.Lookup("clSetKernelArg") })
	return workload{operations: 2 * repeats, check: c.check, step: func() {
		c.k++
		c.want = advance(c.want, c.k)
		s.Do(func() error {
			return setArg.Repeat(repeats, uintptr(c.kernel), 0, unsafe.Sizeof(c.data), uintptr(unsafe.Pointer(&c.data)))
		})
		s.Do(func() error {
			return setArg.Repeat(repeats, uintptr(c.kernel), 1, unsafe.Sizeof(c.k), uintptr(unsafe.Pointer(&c.k)))
		})
		s.Do(c.enqueue)
		s.Do(c.finish)
	}}
}

func launchIndependent(s *session) workload {
	program := s.program("advance")
	chains := make([]*chain, 100)
	for i := range chains {
		chains[i] = newChain(s, program)
	}
	return workload{
		operations: chainLength,
		step: func() {
			for k := range chainLength {
				chains[k%len(chains)].launch(uint32(k))
			}
			s.Finish()
		},
		check: func() error {
			for _, c := range chains {
				if err := c.check(); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func launchRecorded(s *session) workload {
	if !s.Device.Has("cl_khr_command_buffer") {
		// This is what an application would have to do there.
		w := launchChain(s)
		w.note = "plain launches, for want of cl_khr_command_buffer"
		return w
	}
	entry := func(name string) cl.Func {
		return clrun.Make(s.Session, func() (cl.Func, error) { return s.Platform.Extension(name) })
	}
	create, record := entry("clCreateCommandBufferKHR"), entry("clCommandNDRangeKernelKHR")
	finalize, enqueue := entry("clFinalizeCommandBufferKHR"), entry("clEnqueueCommandBufferKHR")

	c := newChain(s, s.program("advance"))
	commands := clrun.Make(s.Session, func() (uintptr, error) { return create.Create(1, uintptr(unsafe.Pointer(&s.Queue)), 0) })
	var before []uint32 // the sync point of the previous launch
	for k := range uint32(chainLength) {
		point := make([]uint32, 1)
		s.Do(func() error { return c.kernel.SetArg(1, cl.Value(k)) })
		s.Do(func() error {
			return record.Call(commands, 0, 0, uintptr(c.kernel), 1, 0,
				uintptr(cl.Pointer(chainRange.Global)), uintptr(cl.Pointer(chainRange.Local)),
				uintptr(len(before)), uintptr(cl.Pointer(before)), uintptr(cl.Pointer(point)), 0)
		})
		before = point
	}
	s.Do(func() error { return finalize.Call(commands) })
	return workload{operations: chainLength, check: c.check, step: func() {
		var done cl.Event
		s.Do(func() error { return enqueue.Call(0, 0, commands, 0, 0, uintptr(unsafe.Pointer(&done))) })
		for k := range uint32(chainLength) {
			c.want = advance(c.want, k)
		}
		s.Do(func() error { return cl.Wait(done) })
		s.Do(done.Release)
	}}
}
