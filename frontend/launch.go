package frontend

import (
	"slices"

	"scoria/backend"
	"scoria/compiler/layout"
	enum "scoria/packedenums"
)

// A launch is a kernel with the values that its arguments had when it was enqueued.
// Its slices are used again by later launches.
type launch struct {
	backend.Launch
	function *function
	// code is that of the variant that runs.
	code *layout.Kernel
	// bytes holds the by-value arguments.
	bytes []byte
	// hasRawPointers is set if a pointer argument may be used to reach memory before it.
	hasRawPointers bool
	// runsOnce is set unless the launch is being recorded.
	runsOnce bool
}

func (l *launch) reset() {
	clear(l.Args)
	*l = launch{Launch: backend.Launch{Args: l.Args[:0]}, bytes: l.bytes[:0]}
}

// declare has nothing to add to what capture has declared.
func (*launch) declare(*usage) {}

func (l *launch) run(t *target) error { return t.Launch(&l.Launch) }

// Launch enqueues a kernel. A local size of zeros leaves the choice to the driver.
func (q *Queue) Launch(kind enum.CommandType, k *Kernel, r backend.NDRange, order Order) error {
	c := q.newCommand(kind)
	c.op, c.launch.runsOnce = &c.launch, true
	if err := c.launch.capture(q, k, r, &c.usage); err != nil {
		c.dispose()
		return err
	}
	c.saveIfChosen(k, &r)
	return q.enqueue(c, order, nil)
}

// SuggestLocalSize returns the local size that a launch without one gets.
func (k *Kernel) SuggestLocalSize(d *Device, global [3]uint64) [3]uint64 {
	return k.localSizeWithin(d, global, uint32(k.groupLimit(d)))
}

func (k *Kernel) localSizeWithin(d *Device, global [3]uint64, limit uint32) [3]uint64 {
	if required := widen(k.signatureFor(d).RequiredGroupSize); required[0] != 0 {
		return required
	}
	if count := k.signatureFor(d).RequiredSubgroupCount; count != 0 {
		return [3]uint64{uint64(count) * uint64(k.subgroupsOn(d, 0).Size), 1, 1}
	}
	if global[0] == 0 || global[1] == 0 || global[2] == 0 {
		return [3]uint64{1, 1, 1}
	}
	return d.Limits.SuggestLocalSize(global, limit)
}

// capture takes the kernel's arguments, and makes sure that its code is ready.
func (l *launch) capture(q *Queue, k *Kernel, r backend.NDRange, u *usage) error {
	l.Range, l.function = r, k.functions[q.target.device]
	u.keep(&l.function.executable.lifetime)
	firstUse := len(u.uses)
	if err := l.captureArgs(q, k, u); err != nil {
		return err
	}
	v, err := l.group(q, k)
	if err != nil {
		return err
	}
	limit := uint64(q.Device.Limits.Target.MaxLocalMemory)
	if localSize, fits := l.fitLocalArgs(v.code, limit); !fits {
		return enum.OutOfResources.Errorf("kernel %s needs %d bytes of local memory, and the device has %d", k.Signature.Name, localSize, limit)
	}
	l.Kernel, l.Globals, l.code = v.kernel, v.globals, v.code
	l.shareLocalArgs(&v.localArgs, limit)
	if err := v.kernel.Prepare(&l.Launch); err != nil {
		return coded(err)
	}
	l.noteLaunch(q.Device, v)
	if target := &q.Device.Limits.Target; target.ChecksKernels() && volume(l.Range.Global) > 0 {
		l.noteChecked(target)
	}
	u.prints = u.prints || v.code.Printf != nil
	l.noteReadOnly(u.uses[firstUse:])
	if v.which.HostPointers {
		return l.translatePointers(q, u)
	}
	return nil
}

// group settles the launch's local size, and returns the variant to run with it.
func (l *launch) group(q *Queue, k *Kernel) (*variant, error) {
	r := &l.Range
	kernel, err := l.function.knownUsage()
	if err != nil {
		return nil, err
	}
	which := l.chooseVariant(&q.Device.Limits.Target)
	which.ExtraPrintf = when(kernel.Prints, q.Context.extraPrintf)
	which.HostPointers = q.Context.translatesFor(q.Device)
	which.CoarseFiltering = l.filtersCoarsely(kernel)
	if q.Device.Limits.SpecializeAlways {
		which.Constants = l.allConstants(kernel)
	}
	if kernel.IgnoresGroups && volume(r.Global) > 0 {
		if !l.function.askedGroups.admit(sizeHash(r.Local[0]).with(r.Local[1]).with(r.Local[2])) {
			r.Local = [3]uint64{}
		}
		r.Local = regroup(q.Device.Limits, kernel, r)
		which.GuardRange = !kernel.AlwaysGuardsRange && !divides(r.Local, r.Global)
		if l.runsOnce {
			if v := l.takeStandIn(q.Device, which); v != nil {
				return v, nil
			}
		}
	}
	if target := &q.Device.Limits.Target; target.SubgroupsAreRows && !kernel.IgnoresGroups {
		if r.Local[0] == 0 {
			r.Local = k.localSizeWithin(q.Device, r.Global, uint32(k.groupLimit(q.Device)))
		}
		which.SubgroupSize = target.RowSubgroupSize(l.function.signature, r.Local[0])
	}
	v, err := l.function.variant(which)
	if err != nil {
		return nil, err
	}
	limit := q.Device.Limits.Target.GroupLimit(v.code)
	if r.Local[0] == 0 {
		r.Local = k.localSizeWithin(q.Device, r.Global, limit)
	}
	if volume(r.Local) > uint64(limit) {
		return nil, enum.InvalidWorkGroupSize.Errorf("the local size %d has more than the %d work-items that kernel %s can have",
			r.Local, limit, k.Signature.Name)
	}
	if l.runsOnce && q.Device.tunes(kernel) {
		v = l.tune(q.Device, kernel, v)
	}
	return v, nil
}

func (l *launch) captureArgs(q *Queue, k *Kernel, u *usage) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	for i := range k.args {
		a := &k.args[i]
		if !a.set {
			return enum.InvalidKernelArgs.Errorf("argument %d of kernel %s has not been set", i, k.Signature.Name)
		}
		start := len(l.bytes)
		l.bytes = append(l.bytes, a.Bytes...)
		l.Args = append(l.Args, backend.Arg{Bytes: l.bytes[start:], LocalSize: a.LocalSize, AskedLocalSize: a.LocalSize})
		memory, offset := a.Memory, a.Offset
		if memory == nil && offset != 0 {
			memory, offset = q.Context.members[q.target.device].addressed.find(offset)
		}
		l.hasRawPointers = l.hasRawPointers || a.Offset != 0
		switch arg := &l.Args[i]; {
		case a.Sampler != nil:
			arg.Sampler = a.Sampler.state.bits()
		case memory == nil:
			arg.Address = a.Offset
		case !u.tryAccess(memory, true):
			return enum.InvalidKernelArgs.Errorf("argument %d of kernel %s has been released", i, k.Signature.Name)
		default:
			l.hasRawPointers = l.hasRawPointers || memory.store.shared
			if err := bind(arg, q, memory, offset); err != nil {
				return err
			}
		}
	}
	for _, list := range k.indirect {
		for _, m := range list {
			u.tryAccess(m, true)
		}
	}
	return nil
}

// bind points an argument at memory on the queue's device.
func bind(arg *backend.Arg, q *Queue, m *Memory, offset uint64) error {
	device := q.target.device
	if len(q.Context.Devices) > 1 {
		if err := m.UsableOn(q.Device); err != nil {
			return err
		}
		if err := m.placeOn(device); err != nil {
			return allocationError(err)
		}
	}
	if m.Image != nil {
		arg.Image = m.Image.on[device]
	} else {
		arg.Memory, arg.Before = m.span(device, offset, m.Size-offset), offset
	}
	return nil
}

// wideIndex is the least global id that needs more than a signed 32-bit integer.
const wideIndex = 1 << 31

// chooseVariant returns the variant that the range and the arguments call for, whatever the kernel does.
func (l *launch) chooseVariant(t *layout.Target) (v layout.Variant) {
	for d, size := range l.Range.Global {
		v.WideIndex = v.WideIndex || l.Range.Offset[d]+size >= wideIndex
	}
	unbindable := l.hasRawPointers
	for i := range l.Args {
		a := &l.Args[i]
		unbindable = unbindable || a.Memory.Size > uint64(t.MaxStorageRange)
		address := a.Address
		if a.Memory.Buffer != nil {
			address = a.Memory.Buffer.Address() + a.Memory.Offset
		}
		v.UnalignedPointers = v.UnalignedPointers || address%layout.PointerAlignment != 0
	}
	v.Unbindable = unbindable && t.PreferBindings && t.DeviceAddresses
	v.AliasedPointers = mayAlias(l.Args)
	v.ImageFormats = t.ImageFormats(l.function.signature, func(arg int) byte {
		return l.Args[arg].Image.StorageFormat(l.function.signature.Args[arg].Access)
	})
	return v
}

// filtersCoarsely reports whether the kernel may apply a linear sampler to an image whose format that would filter coarsely.
func (l *launch) filtersCoarsely(kernel *layout.Usage) bool {
	isLinear := func(arg int) bool { return l.Args[arg].Sampler&layout.FilterLinear != 0 }
	isCoarse := func(arg int) bool { return l.Args[arg].Image.FiltersCoarsely() }
	filters := kernel.FiltersAlways || slices.ContainsFunc(kernel.Samplers, isLinear)
	return filters && slices.ContainsFunc(kernel.FilteredImages, isCoarse)
}

// noteReadOnly marks the arguments that the kernel does not write, whose copies
// on other devices therefore stay current. uses starts with the memory arguments, in order.
func (l *launch) noteReadOnly(uses []use) {
	code := l.code
	for i := range min(len(l.Args), len(code.ArgAccess)) {
		if a := &l.Args[i]; a.Memory.Buffer != nil || a.Image != nil {
			uses[0].writes = code.Untraceable || code.ArgAccess[i]&layout.Write != 0
			uses = uses[1:]
		}
	}
}
