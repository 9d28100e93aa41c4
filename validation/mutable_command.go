package validation

import (
	"cmp"
	"unsafe"

	"scoria/backend"
	"scoria/frontend"
	enum "scoria/packedenums"
)

// MutableCommand checks the handle of a mutable command.
func MutableCommand(m *frontend.MutableCommand) error {
	return live(m, enum.InvalidMutableCommandKHR, "mutable command")
}

func dispatchAsserts(props frontend.Properties, name enum.Property) enum.MutableAssertBits {
	return enum.MutableAssertBits(props.Value(name, 0))
}

// CommandNDRangeKernel checks clCommandNDRangeKernelKHR. The local size that it returns is zero if the caller gave none.
func CommandNDRangeKernel(r Recording, k *frontend.Kernel, work Work) (backend.NDRange, error) {
	size, err := asGiven(r.site(enum.PropMutableDispatchUpdatableFieldsKHR, enum.PropMutableDispatchAssertsKHR), k, work)
	if err != nil {
		return size, err
	}
	asserts := dispatchAsserts(r.Properties, enum.PropMutableDispatchAssertsKHR) |
		dispatchAsserts(r.Buffer.Properties, enum.PropCommandBufferMutableDispatchAssertsKHR)
	if asserts.Any(enum.MutableDispatchAssertNoAdditionalWorkGroupsKHR) && work.Local == nil {
		return size, enum.InvalidValue.Errorf("%v needs a local_work_size", asserts)
	}
	fields := enum.MutableDispatchBits(r.Properties.Value(enum.PropMutableDispatchUpdatableFieldsKHR, 0))
	return size, first(onlyFlags(fields, frontend.MutableFields), onlyFlags(asserts, enum.MutableDispatchAssertNoAdditionalWorkGroupsKHR))
}

// asGiven is NDRangeKernel, but leaves out a local size that only the kernel names.
func asGiven(s Site, k *frontend.Kernel, work Work) (backend.NDRange, error) {
	r, err := NDRangeKernel(s, k, work)
	if work.Local == nil {
		r.Local = [3]uint64{}
	}
	return r, err
}

// Array is a count and an array of the caller's, whose Items are nil if its pointer is null.
type Array[T any] struct {
	Count uint32
	Items []T
}

func (a Array[T]) consistent(name string) error {
	return List[T]{Count: a.Count, Null: a.Items == nil}.consistent(enum.InvalidValue, name)
}

// UpdateMutableCommands checks clUpdateMutableCommandsKHR, up to the content of its configs.
func UpdateMutableCommands(b *frontend.CommandBuffer, types Array[uint32], configs Array[unsafe.Pointer]) error {
	if err := CommandBuffer(b); err != nil {
		return err
	}
	if state, _ := b.State(); state == enum.CommandBufferStateRecordingKHR || !b.Mutable() {
		return enum.InvalidOperation.Errorf("the command buffer has not been finalised, or was made without CL_COMMAND_BUFFER_MUTABLE_KHR")
	}
	if err := first(types.consistent("config_types"), configs.consistent("configs")); err != nil {
		return err
	}
	for i, config := range configs.Items {
		if config == nil || enum.UpdateTypeFromCL(types.Items[i]) != enum.StructureTypeMutableDispatchConfigKHR {
			return enum.InvalidValue.Errorf("config %d is null, or its type is not CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR", i)
		}
	}
	return nil
}

// Setting is a cl_mutable_dispatch_arg_khr or a cl_mutable_dispatch_exec_info_khr.
type Setting struct {
	// Which is the index of an argument, or the name of some information.
	Which uint32
	Size  uint64
	Value unsafe.Pointer
}

// DispatchConfig is a cl_mutable_dispatch_config_khr.
type DispatchConfig struct {
	Command       *frontend.MutableCommand
	Args, SVMArgs Array[Setting]
	ExecInfos     Array[Setting]
	// Work has 0 for Dims, and nil for a size, that is to stay.
	Work Work
}

// Check checks all but the items of the lists, and the range.
func (c *DispatchConfig) Check(b *frontend.CommandBuffer) error {
	if c.Command == nil || c.Command.Buffer != b {
		return first(MutableCommand(c.Command), enum.InvalidMutableCommandKHR.Errorf("the command belongs to another command buffer"))
	}
	var changed enum.MutableDispatchBits
	for field, given := range map[enum.MutableDispatchBits]bool{
		enum.MutableDispatchGlobalOffsetKHR: c.Work.Offset != nil,
		enum.MutableDispatchGlobalSizeKHR:   c.Work.Global != nil,
		enum.MutableDispatchLocalSizeKHR:    c.Work.Local != nil,
		enum.MutableDispatchArgumentsKHR:    c.Args.Count > 0 || c.SVMArgs.Count > 0,
		enum.MutableDispatchExecInfoKHR:     c.ExecInfos.Count > 0,
	} {
		if given {
			changed |= field
		}
	}
	if fixed := changed &^ c.Command.Fields; fixed != 0 {
		return enum.InvalidOperation.Errorf("the command was recorded without %v", fixed)
	}
	return first(c.Args.consistent("arg_list"), c.SVMArgs.consistent("arg_svm_list"), c.ExecInfos.consistent("exec_info_list"))
}

// UpdatedRange checks a change to the range of a dispatch, and returns the new one.
func UpdatedRange(q *frontend.Queue, d *frontend.Dispatch, change Work) (backend.NDRange, error) {
	old := d.Range
	if change.Dims != 0 && change.Dims != old.Dims {
		return old, enum.InvalidOperation.Errorf("work_dim is %d, but the command was recorded with %d", change.Dims, old.Dims)
	}
	work := Work{Dims: old.Dims, Offset: cmp.Or(change.Offset, &old.Offset), Global: cmp.Or(change.Global, &old.Global), Local: change.Local}
	if work.Local == nil && old.Local[0] != 0 {
		work.Local = &old.Local
	}
	r, err := asGiven(Site{queue: q}, d.Arguments, work)
	if err == nil && uniform(r) != uniform(old) {
		err = enum.InvalidOperation.Errorf("the update changes whether the local size divides the global size")
	}
	return r, err
}

func uniform(r backend.NDRange) bool {
	for d, local := range r.Local {
		if local != 0 && r.Global[d]%local != 0 {
			return false
		}
	}
	return true
}
