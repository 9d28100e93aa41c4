package validation

import (
	"math"
	"slices"

	"scoria/backend"
	"scoria/compiler/layout"
	"scoria/frontend"
	"scoria/internal/round"
	enum "scoria/packedenums"
)

// Work is the geometry of a launch as the caller gave it. Each array has only
// Dims elements, and may be nil.
type Work struct {
	Dims                  uint32
	Offset, Global, Local *[3]uint64
}

// NDRangeKernel checks a launch. The local size that it returns is zero if the caller gave none.
func NDRangeKernel(s Site, k *frontend.Kernel, work Work) (r backend.NDRange, err error) {
	if err := first(s.err, Kernel(k)); err != nil {
		return r, err
	}
	d := s.queue.Device
	signature := k.SignatureOn(d)
	switch {
	case k.Program.Context != s.queue.Context:
		return r, sameContext(s.queue.Context, k.Program.Context, "kernel")
	case signature == nil:
		return r, enum.InvalidProgramExecutable.Errorf("the kernel's program has not been built for the queue's device")
	case work.Dims < 1 || work.Dims > 3:
		return r, enum.InvalidWorkDimension.Errorf("work_dim is %d, not 1, 2 or 3", work.Dims)
	}
	r = backend.NDRange{Dims: work.Dims}
	if work.Global != nil {
		r.Global = sizes(work.Global, work.Dims, 1)
	}
	if work.Offset != nil {
		r.Offset = sizes(work.Offset, work.Dims, 0)
	}
	if err := globalRange(&r, math.MaxUint64>>(64-d.AddressBits())); err != nil {
		return r, err
	}
	if work.Local != nil {
		r.Local = sizes(work.Local, work.Dims, 1)
	} else if required := signature.RequiredGroupSize; required[0] != 0 {
		r.Local = [3]uint64{uint64(required[0]), uint64(required[1]), uint64(required[2])}
	} else {
		return r, nil
	}
	return r, localSize(d, signature, &r)
}

func sizes(given *[3]uint64, dims uint32, rest uint64) [3]uint64 {
	all := [3]uint64{rest, rest, rest}
	copy(all[:], given[:dims])
	return all
}

// globalRange checks that every id fits the device's size_t, whose largest value is given.
func globalRange(r *backend.NDRange, largest uint64) error {
	if mul(r.Global[0], mul(r.Global[1], r.Global[2])) > math.MaxInt64 || slices.Max(r.Global[:]) > largest {
		return enum.InvalidGlobalWorkSize.Errorf("the global size %d has more work-items than can be counted", r.Global)
	}
	for d, size := range r.Global {
		if r.Offset[d] > largest-size {
			return enum.InvalidGlobalOffset.Errorf("the offset plus the global size overflows in dimension %d", d)
		}
	}
	return nil
}

func localSize(d *frontend.Device, s *layout.Signature, r *backend.NDRange) error {
	items := mul(r.Local[0], mul(r.Local[1], r.Local[2]))
	for i, size := range r.Local {
		switch required := uint64(s.RequiredGroupSize[i]); {
		case size == 0:
			return enum.InvalidWorkGroupSize.Errorf("the local size %d has an element that is 0", r.Local)
		case required != 0 && size != required:
			return enum.InvalidWorkGroupSize.Errorf("the local size is %d, but the kernel requires %d", r.Local, s.RequiredGroupSize)
		case size > uint64(d.Limits.MaxGroupExtent[i]):
			return enum.InvalidWorkItemSize.Errorf("the local size %d exceeds CL_DEVICE_MAX_WORK_ITEM_SIZES, %d", r.Local, d.Limits.MaxGroupExtent)
		}
	}
	if limit := d.Limits.Target.MaxGroupSize; items > uint64(limit) {
		return enum.InvalidWorkGroupSize.Errorf("the local size %d has more than %d work-items", r.Local, limit)
	}
	if count, size := uint64(s.RequiredSubgroupCount), uint64(d.Limits.Target.SubgroupsOf(s, 0).Size); count != 0 && round.Up(items, size) != count*size {
		return enum.InvalidWorkGroupSize.Errorf("the local size %d does not make the %d sub-groups of %d that the kernel requires", r.Local, count, size)
	}
	for i, size := range r.Local {
		if !s.NonUniformGroups && r.Global[i]%size != 0 {
			return enum.InvalidWorkGroupSize.Errorf("the local size %d does not divide the global size %d", r.Local, r.Global)
		}
	}
	return nil
}

// GetKernelSuggestedLocalWorkSize checks clGetKernelSuggestedLocalWorkSize.
func GetKernelSuggestedLocalWorkSize(q *frontend.Queue, k *frontend.Kernel, work Work, suggested *[3]uint64) (backend.NDRange, error) {
	r, err := NDRangeKernel(Site{q, Queue(q)}, k, work)
	if err == nil && (r.Global[0] == 0 || r.Global[1] == 0 || r.Global[2] == 0) {
		err = enum.InvalidGlobalWorkSize.Errorf("global_work_size is null or has an element that is 0")
	}
	return r, first(err, Required(suggested, "suggested_local_work_size"))
}
