package main

import (
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

// rawDispatchConfig is a cl_mutable_dispatch_config_khr.
type rawDispatchConfig struct {
	command                       uintptr
	args, svmArgs, execInfos      uint32
	dims                          uint32
	argList, svmArgList, infoList unsafe.Pointer
	offset, global, local         *[3]uint64
}

func array[T any](count uint32, items unsafe.Pointer) validation.Array[T] {
	return validation.Array[T]{Count: count, Items: cArray[T](items, uint64(count))}
}

func (raw *rawDispatchConfig) read() *validation.DispatchConfig {
	return &validation.DispatchConfig{
		Command: lookup[frontend.MutableCommand](raw.command),
		Args:    array[validation.Setting](raw.args, raw.argList), SVMArgs: array[validation.Setting](raw.svmArgs, raw.svmArgList),
		ExecInfos: array[validation.Setting](raw.execInfos, raw.infoList),
		Work:      validation.Work{Dims: raw.dims, Offset: raw.offset, Global: raw.global, Local: raw.local},
	}
}

func updateMutableCommandsKHR(b *frontend.CommandBuffer, count uint32, types, list unsafe.Pointer) error {
	configs := array[unsafe.Pointer](count, list)
	if err := validation.UpdateMutableCommands(b, array[uint32](count, types), configs); err != nil {
		return err
	}
	update := frontend.Update{}
	for _, raw := range configs.Items {
		config := (*rawDispatchConfig)(raw).read()
		if err := config.Check(b); err != nil {
			return err
		}
		if err := revise(update.Draft(config.Command), b.Queue, config); err != nil {
			return err
		}
	}
	return b.Apply(update)
}

// revise makes the changes of a config, as the calls that each stands for would.
func revise(d *frontend.Dispatch, q *frontend.Queue, config *validation.DispatchConfig) (err error) {
	k := d.Arguments
	for _, arg := range config.Args.Items {
		given, _ := argValue(arg.Size, arg.Value)
		value, err := validation.SetKernelArg(k, arg.Which, given)
		if err := setArg(k, arg.Which, value, err); err != nil {
			return err
		}
	}
	for _, arg := range config.SVMArgs.Items {
		if err := setKernelArgSVMPointer(k, arg.Which, arg.Value); err != nil {
			return err
		}
	}
	for _, info := range config.ExecInfos.Items {
		if err := setKernelExecInfo(k, enum.KernelExecInfoFromCL(info.Which), info.Size, info.Value); err != nil {
			return err
		}
	}
	d.Range, err = validation.UpdatedRange(q, d, config.Work)
	return err
}

func getMutableCommandInfoKHR(m *frontend.MutableCommand, name enum.MutableCommandInfo, out query) error {
	if err := validation.MutableCommand(m); err != nil {
		return err
	}
	return out.reply(m.Info(name))
}
