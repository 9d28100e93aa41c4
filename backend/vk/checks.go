package vk

import (
	"fmt"
	"slices"

	"scoria/backend"
	"scoria/backend/vk/check"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/internal/checklog"
	"scoria/internal/log"
)

// maxCheckBuffer keeps the index of each word, and the offsets in each variable that has a shadow, within 32 bits.
const maxCheckBuffer = 1 << 30

func (k *kernel) isChecked() bool { return k.code.Checks != nil && !k.code.Checks.Unchecked }

// checkLimit returns the most bytes that a launch takes for its checks.
func (d *device) checkLimit() uint64 {
	limit := min(maxCheckBuffer, d.info.MaxAllocation, d.info.MemorySize/4)
	if !d.config.DeviceAddresses {
		limit = min(limit, uint64(d.config.MaxStorageRange))
	}
	return limit
}

// checkBytes returns what a launch would borrow for its checks.
func (k *kernel) checkBytes(l *backend.Launch) uint64 {
	if runs, _ := k.runs(l); !runs || !k.isChecked() {
		return 0
	}
	return check.NewPlan(k.code, l, k.dev.checkLimit()).Size
}

// openChecks gives the launch its buffer, with fewer shadows if memory is short.
func (b *batch) openChecks() (err error) {
	l := &b.launch
	l.checks, l.checkPlan = place{}, nil
	if !l.kernel.isChecked() {
		return nil
	}
	limit := b.dev.checkLimit()
	l.checkPlan = check.NewPlan(l.kernel.code, l.Launch, limit)
	if l.checkPlan.Size > limit {
		return fmt.Errorf("kernel %s has too many work-groups to be checked: %w", l.kernel.name, backend.ErrOutOfDeviceMemory)
	}
	l.checks, err = b.borrow(localPool, l.checkPlan.Size)
	for outOfMemory(err) {
		smaller := check.NewPlan(l.kernel.code, l.Launch, l.checkPlan.Size/2)
		if smaller.Size == l.checkPlan.Size {
			break
		}
		l.checkPlan = smaller
		l.checks, err = b.borrow(localPool, smaller.Size)
	}
	if err == nil {
		b.fillWords(l.checks.slice(0, l.checkPlan.Areas), 0)
	}
	return err
}

// dispatchChecked runs as many groups at a time as have areas. They follow each other in their linear order.
func (b *batch) dispatchChecked(first backend.Origin, count backend.Extent) error {
	l, plan := &b.launch, b.launch.checkPlan
	for at, size := range pieces(count, plan.Groups) {
		for d := range at {
			at[d] += first[d]
		}
		if bytes := plan.AreaBytes(volume(size)); bytes > 0 {
			plan.StartAt(at)
			b.fillWords(l.checks.slice(plan.Areas, bytes), 0)
			b.use(vulkan.ComputeStage, l.listAccesses()...)
		}
		if err := b.dispatchBox(at, size); err != nil {
			return err
		}
	}
	return nil
}

// closeChecks copies the report to where the host can read it quickly.
func (b *batch) closeChecks() error {
	l := &b.launch
	if l.checkPlan == nil {
		return nil
	}
	size := max(l.kernel.code.Checks.ReportSize(), layout.RecordSize)
	staging, err := b.download(size)
	if err != nil {
		return err
	}
	b.reports = append(b.reports, report{kernel: l.kernel, source: layout.CheckBuffer, data: staging, plan: l.checkPlan})
	return b.copyPlace(staging, l.checks.slice(0, size))
}

// tellFindings passes on all that a full check has found. A check of bounds alone logs one access for each launch.
func (r *report) tellFindings() {
	k := r.kernel
	outcome := r.plan.Read(k.name, r.data.bytes())
	if !k.dev.config.FullCheck {
		if len(outcome.Findings) > 0 {
			log.Noticef("%s", outcome.Findings[0].Brief())
		}
		return
	}
	for _, f := range outcome.Findings {
		checklog.Tell(checklog.Entry{Finding: f})
	}
	for _, gap := range slices.Concat(k.code.Checks.Gaps, r.plan.Gaps) {
		outcome.Notes = append(outcome.Notes, "not checked: "+gap)
	}
	for _, text := range outcome.Notes {
		checklog.Tell(checklog.Entry{Note: &checklog.Note{Kernel: k.name, Text: text}})
	}
	checklog.Tell(checklog.Entry{Checked: k.name})
}
