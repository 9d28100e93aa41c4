package frontend

import (
	"scoria/compiler/layout"
	enum "scoria/packedenums"
)

var kernelQueries = queries[*Kernel]{
	enum.KernelFunctionName:   func(k *Kernel) Answer { return text(k.Signature.Name) },
	enum.KernelNumArgs:        func(k *Kernel) Answer { return count(k.Signature.Args) },
	enum.KernelReferenceCount: (*Kernel).refCount,
	enum.KernelContext:        func(k *Kernel) Answer { return handles(k.Program.Context) },
	enum.KernelProgram:        func(k *Kernel) Answer { return handles(k.Program) },
	enum.KernelAttributes: func(k *Kernel) Answer {
		return text(when(k.Program.Origin == FromSource || k.Program.Origin == FromLink, k.Signature.Attributes))
	},
}

// Info answers clGetKernelInfo.
func (k *Kernel) Info(name enum.KernelInfo) (Answer, error) { return ask(kernelQueries, k, name) }

var addressQualifiers = [...]enum.AddressQualifier{
	layout.ByValue:         enum.KernelArgAddressPrivate,
	layout.GlobalPointer:   enum.KernelArgAddressGlobal,
	layout.ConstantPointer: enum.KernelArgAddressConstant,
	layout.LocalPointer:    enum.KernelArgAddressLocal,
	layout.Image:           enum.KernelArgAddressGlobal,
	layout.Sampler:         enum.KernelArgAddressPrivate,
}

var accessQualifiers = [...]enum.AccessQualifier{
	0:                enum.KernelArgAccessNone,
	layout.Read:      enum.KernelArgAccessReadOnly,
	layout.Write:     enum.KernelArgAccessWriteOnly,
	layout.ReadWrite: enum.KernelArgAccessReadWrite,
}

var argQueries = queries[*layout.Arg]{
	enum.KernelArgName:             func(a *layout.Arg) Answer { return text(a.Name) },
	enum.KernelArgTypeName:         func(a *layout.Arg) Answer { return text(a.TypeName) },
	enum.KernelArgAddressQualifier: func(a *layout.Arg) Answer { return u32(addressQualifiers[a.Kind].ToCL()) },
	enum.KernelArgAccessQualifier: func(a *layout.Arg) Answer {
		return u32(accessQualifiers[when(a.NeedsObject(), a.Access)].ToCL())
	},
	enum.KernelArgTypeQualifier: func(a *layout.Arg) Answer {
		return u64(when(a.Const || a.Kind == layout.ConstantPointer, enum.KernelArgTypeConst) |
			when(a.Restrict, enum.KernelArgTypeRestrict) | when(a.Volatile, enum.KernelArgTypeVolatile) |
			when(a.Pipe, enum.KernelArgTypePipe))
	},
}

// ArgInfo answers clGetKernelArgInfo.
func (k *Kernel) ArgInfo(index uint32, name enum.KernelArgInfo) (Answer, error) {
	return ask(argQueries, &k.Signature.Args[index], name)
}

func widen(size [3]uint32) [3]uint64 {
	return [3]uint64{uint64(size[0]), uint64(size[1]), uint64(size[2])}
}

func volume(size [3]uint64) uint64 { return size[0] * size[1] * size[2] }

// signatureFor is SignatureOn for queries, which a device without an executable answers too.
func (k *Kernel) signatureFor(d *Device) *layout.Signature {
	if s := k.SignatureOn(d); s != nil {
		return s
	}
	return k.Signature
}

// subgroupsOn returns the sub-groups of groups whose rows have some length, or 0 for any.
func (k *Kernel) subgroupsOn(d *Device, row uint64) layout.Subgroups {
	target, signature := &d.Limits.Target, k.signatureFor(d)
	return target.SubgroupsOf(signature, target.RowSubgroupSize(signature, row))
}

// narrowestSubgroups are those of the shortest row, which limit a group most.
func (k *Kernel) narrowestSubgroups(d *Device) layout.Subgroups {
	return k.subgroupsOn(d, layout.ShortestRow)
}

// groupLimit returns the most work-items that a group of the kernel can have.
func (k *Kernel) groupLimit(d *Device) uint64 {
	target := &d.Limits.Target
	limit := uint64(k.narrowestSubgroups(d).GroupLimit)
	// Only on such a device is the answer worth lowering the kernel for. If that fails, a launch says why.
	if f := k.functionOn(d); f != nil && (target.SharedBranchStack || !target.DeviceAddresses) {
		if code, err := f.lower(layout.Variant{}); err == nil {
			limit = uint64(target.GroupLimit(code))
		}
	}
	if required := volume(widen(k.signatureFor(d).RequiredGroupSize)); required != 0 {
		return min(required, limit)
	}
	return limit
}

// WorkGroupInfo answers clGetKernelWorkGroupInfo.
func (k *Kernel) WorkGroupInfo(d *Device, name enum.KernelWorkGroupInfo) (Answer, error) {
	switch name {
	case enum.KernelWorkGroupSize:
		return u64(k.groupLimit(d)), nil
	case enum.KernelCompileWorkGroupSize:
		return u64(k.signatureFor(d).RequiredGroupSize[:]...), nil
	case enum.KernelPreferredWorkGroupSizeMultiple:
		return u64(d.Limits.GroupMultiple), nil
	case enum.KernelLocalMemSize, enum.KernelPrivateMemSize:
		return k.memoryUse(d, name)
	case enum.KernelSpillMemSizeIntel:
		if d.Has("cl_intel_required_subgroup_size") {
			return u64(0), nil
		}
	default:
	}
	return unknownQuery(name)
}

func (k *Kernel) memoryUse(d *Device, name enum.KernelWorkGroupInfo) (Answer, error) {
	f := k.functionOn(d)
	if f == nil {
		return nil, enum.InvalidDevice.Errorf("the program has not been built for %s", d.Limits.Name)
	}
	code, err := f.lower(layout.Variant{})
	if err != nil {
		return nil, err
	}
	if name == enum.KernelPrivateMemSize {
		return u64(code.PrivateSize), nil
	}
	return u64(k.localMemory(code)), nil
}

// SubgroupInfo answers clGetKernelSubGroupInfo. The input is a local size or a
// number of sub-groups; dims is the number of sizes that the caller has room for.
func (k *Kernel) SubgroupInfo(d *Device, name enum.KernelSubGroupInfo, input [3]uint64, dims int) (Answer, error) {
	size := uint64(k.subgroupsOn(d, input[0]).Size)
	switch name {
	case enum.KernelMaxSubGroupSizeForNDRange:
		return u64(size), nil
	case enum.KernelSubGroupCountForNDRange:
		return u64(ceilDiv(volume(input), size)), nil
	case enum.KernelMaxNumSubGroups:
		return u64(ceilDiv(k.groupLimit(d), uint64(min(k.narrowestSubgroups(d).Size, k.subgroupsOn(d, 0).Size)))), nil
	case enum.KernelCompileNumSubGroups:
		return u64(k.signatureFor(d).RequiredSubgroupCount), nil
	case enum.KernelCompileSubGroupSizeIntel:
		return u64(k.signatureFor(d).RequiredSubgroupSize), nil
	case enum.KernelLocalSizeForSubGroupCount:
		local := k.localSizeFor(d, input[0])
		return u64(local[:dims]...), nil
	default:
		return unknownQuery(name)
	}
}

// localSizeFor returns a local size that makes a number of sub-groups, or zeros if there is none.
func (k *Kernel) localSizeFor(d *Device, subgroups uint64) [3]uint64 {
	local := widen(k.signatureFor(d).RequiredGroupSize)
	if volume(local) == 0 {
		size := uint64(k.subgroupsOn(d, 0).Size)
		most := min(k.groupLimit(d), uint64(d.Limits.MaxGroupExtent[0])) / size
		local = when(subgroups > 0 && subgroups <= most, [3]uint64{subgroups * size, 1, 1})
	}
	return when(ceilDiv(volume(local), uint64(k.subgroupsOn(d, local[0]).Size)) == subgroups, local)
}
