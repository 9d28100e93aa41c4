package vk

import (
	"cmp"
	"sync/atomic"
)

// NVIDIA 580's compute queue can hang, or skip a dispatch, if a pipeline was made after the command buffer that binds it
// was begun, and others have been destroyed. Batches are begun ahead and stay open, so such a pipeline gets a new job.

// churn numbers the pipelines that may have taken the place of a destroyed one.
type churn struct {
	destroyed atomic.Bool
	made      atomic.Uint64
}

// pipelineNumber returns that of a pipeline that has just been made, or 0 if any command buffer may bind it.
func (d *device) pipelineNumber() uint64 {
	if !d.config.beginAfterPipelines || !d.churn.destroyed.Load() {
		return 0
	}
	return d.churn.made.Add(1)
}

// admit makes sure that the job was begun after a pipeline was made. A recording cannot be cut, and is not to be run whole.
func (b *batch) admit(p *pipeline) {
	switch {
	case p.number <= b.jobs.pipelinesBefore:
	case b.stream.reusable:
		b.jobs.tooEarly = true
	default:
		b.jobs.failure = cmp.Or(b.jobs.failure, b.cut())
	}
}
