package vk

import (
	"cmp"
	"sync"

	"scoria/backend/vk/vulkan"
)

// A job is one command buffer in one submission, which is what a kernel driver's watchdog
// times. A batch is usually one job, but is cut into as many as keep each near jobTime.
// Nothing else sees that: they share the batch's ticket, fence and borrowed memory.
type jobs struct {
	// ended are the jobs before the one that is being recorded.
	ended []*vulkan.Commands
	// load is the estimated time of that one.
	load float64
	// failure is that of a cut.
	failure error
	// pipelinesBefore is the number of the last pipeline that was made before the job was begun.
	pipelinesBefore uint64
	// tooEarly says that a recording binds a later one.
	tooEarly bool
}

// jobMemory is about what a driver holds for a command buffer. It counts as borrowed by the batch.
const jobMemory = 64 << 10

// spend precedes work of an estimated time, and starts a new job if the open one has no room for it.
// A recording only adds up the time of its transfers.
func (b *batch) spend(time float64) {
	j := &b.jobs
	if j.load > 0 && j.load+time > jobTime && b.dev.config.shortJobs && !b.stream.reusable {
		j.load, j.failure = 0, cmp.Or(j.failure, b.cut())
	}
	j.load += time
}

// cut ends the open job. The tracker forgets nothing, since a command may go on in the next.
func (b *batch) cut() error {
	b.jobs.pipelinesBefore = b.dev.churn.made.Load()
	next, err := b.dev.commands.begin(b.dev.vk)
	if err != nil {
		return err
	}
	ended := b.cmd
	next.BeginLabel(ended.Label())
	b.cmd, b.jobs.ended = next, append(b.jobs.ended, ended)
	b.heldBytes += jobMemory
	ended.Barrier(deviceStages, deviceStages)
	return ended.End()
}

// submitJobs makes a call for each job, as drivers join what one call brings.
func (b *batch) submitJobs() (err error) {
	vk := b.dev.vk
	for _, job := range b.jobs.ended {
		if err = vk.Submit(&vulkan.Submission{Commands: job}); err != nil {
			break
		}
	}
	if err == nil {
		if b.submission.Commands = b.cmd; b.rerun != nil {
			b.submission.Commands = b.rerun.cmd
		}
		err = vk.Submit(&b.submission)
	}
	if err != nil && len(b.jobs.ended) > 0 {
		// No fence covers the jobs that were taken, and the batch is about to be freed.
		vk.WaitIdle()
	}
	return err
}

func (b *batch) releaseJobs() {
	for _, job := range b.jobs.ended {
		b.dev.commands.recycle(b.dev.vk, job)
	}
	b.jobs = jobs{ended: emptied(b.jobs.ended)}
}

// spareCommands keeps the command buffers of finished jobs.
type spareCommands struct {
	mu   sync.Mutex
	list []*vulkan.Commands
}

const maxSpareCommands = 2 * maxGuessedSlices

func (s *spareCommands) take() (c *vulkan.Commands) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last := len(s.list) - 1; last >= 0 {
		c, s.list = s.list[last], s.list[:last]
	}
	return c
}

func (s *spareCommands) begin(vk *vulkan.Device) (c *vulkan.Commands, err error) {
	if c = s.take(); c == nil {
		if c, err = vk.NewCommands(); err != nil {
			return nil, err
		}
	}
	if err := c.Begin(false); err != nil {
		vk.Destroy(c)
		return nil, err
	}
	return c, nil
}

func (s *spareCommands) recycle(vk *vulkan.Device, c *vulkan.Commands) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.list) == maxSpareCommands {
		vk.Destroy(c)
		return
	}
	s.list = append(s.list, c)
}
