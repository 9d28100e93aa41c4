package vk

import (
	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/internal/foreign"
	"scoria/internal/round"
)

const deviceStages = vulkan.ComputeStage | vulkan.TransferStage

// batch is a run of commands, what its commands borrow, and what the host must
// do after them. Batches are reused, with the capacity of their slices.
type batch struct {
	dev *device
	// cmd is the job that is being recorded.
	cmd *vulkan.Commands
	// rerun, if not nil, is submitted in its place.
	rerun      *rerun
	jobs       jobs
	submission vulkan.Submission
	tracker    tracker
	launch     launch
	sets       setAllocator
	rows       [32]vulkan.BufferCopy

	stream             *stream
	ticket             backend.Ticket
	commands, launches int
	// number is its place among the queue's batches, and open says that it ends without a barrier.
	number uint64
	open   bool

	pipelines []*pipeline
	held      []allocation
	// heldBytes includes reportBytes, which are mostly never touched.
	heldBytes, reportBytes uint64
	// The unused ends of the chunks that small needs are carved from.
	uploads, downloads place

	readbacks readbacks
	reports   []report
	returned  []foreign.DMABuf
	stamps    stamps
	meter     meter

	// The queue's lock guards these. A retired batch is reused once nobody waits on its fence.
	waiters int
	retired bool
}

func (d *device) newBatch() (*batch, error) {
	cmd, err := d.vk.NewCommands()
	if err != nil {
		return nil, err
	}
	b := &batch{dev: d, cmd: cmd}
	if b.submission.Fence, err = d.vk.NewFence(); err != nil {
		b.destroy()
		return nil, err
	}
	return b, nil
}

func (b *batch) destroy() {
	b.dev.vk.Destroy(b.cmd, b.submission.Fence, b.stamps.pool, b.meter.pool)
	b.sets.destroy(b.dev.vk)
}

func (b *batch) begin(reusable bool) error {
	b.submission = vulkan.Submission{Fence: b.submission.Fence}
	b.meter.seenRunning.Store(0)
	b.commands, b.launches, b.retired, b.open = 0, 0, false, false
	if err := b.dev.vk.ResetFence(b.submission.Fence); err != nil {
		return err
	}
	b.jobs.pipelinesBefore = b.dev.churn.made.Load()
	if err := b.cmd.Begin(reusable); err != nil {
		return err
	}
	b.sets.reset(b.dev.vk)
	return nil
}

// end orders the batch before the host and all later batches, and ends recording.
func (b *batch) end() error {
	if b.jobs.failure != nil {
		return b.jobs.failure
	}
	b.tracker.reset()
	if b.rerun != nil {
		return nil
	}
	endCommands(b.cmd, b.open)
	if err := b.syncStaging(b.dev.vk.Flush); err != nil {
		return err
	}
	return b.cmd.End()
}

func endCommands(cmd *vulkan.Commands, open bool) {
	if !open {
		cmd.Barrier(deviceStages, deviceStages|vulkan.HostStage)
	}
}

// finish does the host's part, after the device has done its own.
func (b *batch) finish() error {
	if len(b.readbacks.list) > 0 {
		if err := b.syncStaging(b.dev.vk.Invalidate); err != nil {
			return err
		}
	}
	if err := b.readbacks.finish(b.dev.vk); err != nil {
		return err
	}
	if err := b.showReturned(); err != nil {
		return err
	}
	for i := range b.reports {
		if err := b.reports[i].deliver(b.stream); err != nil {
			return err
		}
	}
	if err := b.learnCosts(); err != nil {
		return err
	}
	return b.finishStamps()
}

// release gives back what the commands borrowed.
func (b *batch) release() {
	for _, a := range b.held {
		b.dev.free(a)
	}
	b.held, b.heldBytes, b.uploads, b.downloads = emptied(b.held), 0, place{}, place{}
	b.reports, b.reportBytes, b.stream = emptied(b.reports), 0, nil
	b.returned = b.returned[:0]
	b.releasePipelines()
	b.releaseJobs()
	b.readbacks.reset()
	b.meter.reset()
	b.stamps.reset()
	b.tracker.reset()
}

// emptied keeps a slice's capacity, but nothing that it pointed to.
func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

func (b *batch) syncStaging(sync func(vulkan.Memory, uint64, uint64) error) error {
	for _, a := range b.held {
		if a.kind != stagingPool {
			continue
		}
		if err := a.sync(sync); err != nil {
			return err
		}
	}
	return nil
}

// use puts a barrier before the next command if it needs one.
func (b *batch) use(stage vulkan.Stages, accesses ...access) {
	if b.dev.config.allBarriers {
		b.barrier()
	}
	if wait := b.tracker.add(stage, accesses); wait != 0 {
		b.cmd.Barrier(wait, deviceStages)
	}
}

// barrier orders all earlier commands before all later ones.
func (b *batch) barrier() {
	if wait := b.tracker.reset(); wait != 0 {
		b.cmd.Barrier(wait, deviceStages)
	}
}

// borrow returns memory that lasts as long as the batch.
func (b *batch) borrow(kind poolKind, size uint64) (place, error) {
	a, err := b.dev.allocate(kind, size)
	if err != nil {
		return place{}, err
	}
	b.held = append(b.held, a)
	b.heldBytes += size
	return a.place, nil
}

const scratchChunk = 32 << 10

// upload returns mapped memory for the host to write and the device to read.
func (b *batch) upload(size uint64) (place, error) {
	if size <= scratchChunk && b.dev.config.memoryWindow {
		if p, err := b.scratch(&b.uploads, windowPool, size); !outOfMemory(err) {
			return p, err
		}
	}
	return b.download(size)
}

// download returns mapped memory that the host can also read quickly.
func (b *batch) download(size uint64) (place, error) {
	if size > scratchChunk {
		return b.borrow(stagingPool, size)
	}
	return b.scratch(&b.downloads, stagingPool, size)
}

func (b *batch) scratch(rest *place, kind poolKind, size uint64) (p place, err error) {
	step := round.Up(size, granule)
	if rest.block == nil || rest.size < step {
		if *rest, err = b.borrow(kind, scratchChunk); err != nil {
			return place{}, err
		}
	}
	p, *rest = rest.slice(0, size), rest.slice(step, rest.size-step)
	return p, nil
}
