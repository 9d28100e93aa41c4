package vk

import (
	"slices"
	"sync"
	"sync/atomic"

	"scoria/backend/vk/vulkan"
)

// maxPipelines is the most that a kernel keeps. Each takes the driver up to megabytes.
const maxPipelines = 48

// A pipeline is a kernel compiled for some values of its specialisation constants.
type pipeline struct {
	kernel *kernel
	values []uint32
	handle vulkan.Pipeline
	// number is its place in the device's churn.
	number uint64
	// holds counts the cache and the batches that have it.
	holds  atomic.Int32
	reruns reruns
}

func (p *pipeline) drop() {
	if p.holds.Add(-1) == 0 {
		p.kernel.dev.churn.destroyed.Store(true)
		p.reruns.destroy(p.kernel.dev.vk)
		p.kernel.dev.vk.Destroy(p.handle)
	}
}

// pipelines is a kernel's cache, which evicts the least recently used.
type pipelines struct {
	// compiling keeps two goroutines from making the same one. Those who only look do not wait for it.
	compiling sync.Mutex

	mu sync.Mutex
	// list ends with latest.
	list   []*pipeline
	latest atomic.Pointer[pipeline]
}

// find returns a pipeline with a hold, or nil.
func (c *pipelines) find(values []uint32) *pipeline {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, p := range slices.Backward(c.list) {
		if slices.Equal(p.values, values) {
			c.list = append(slices.Delete(c.list, i, i+1), p)
			c.latest.Store(p)
			p.holds.Add(1)
			return p
		}
	}
	return nil
}

// add gives a new pipeline a hold for the cache, and one for the caller.
func (c *pipelines) add(p *pipeline) {
	p.holds.Store(2)
	var evicted *pipeline
	c.mu.Lock()
	if len(c.list) == maxPipelines {
		evicted = c.list[0]
		c.list = slices.Delete(c.list, 0, 1)
	}
	c.list = append(c.list, p)
	c.latest.Store(p)
	c.mu.Unlock()
	if evicted != nil {
		evicted.drop()
	}
}

func (c *pipelines) release() {
	for _, p := range c.list {
		p.drop()
	}
}
