package fuzz

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"scoria/internal/capture"
	"scoria/internal/round"
	"scoria/tools/shrink"
)

// A shrinking makes one launch smaller.
type shrinking struct {
	*inquiry
	original, best *trial
	tries          atomic.Int64
	// improved is called for each new best.
	improved func()
}

const (
	// A candidate that takes this many times as long as the original has probably lost the end of a loop.
	slowdown = 10
	// These are allowed in any case.
	leastSteps   = 1 << 16
	leastTimeout = 10 * time.Second
	// mostRemembered bounds the memory of a launch whose results are kept for each shader.
	mostRemembered = 1 << 18
)

// shrink returns the smallest form of a launch that it finds before ctx ends. lowers says that Scoria can make its shader.
func (q *inquiry) shrink(ctx context.Context, original *trial, lowers bool, improved func(*trial)) *trial {
	limited := *q
	limited.maxSteps = min(q.maxSteps, 2*original.report.Steps+leastSteps)
	if original.symptom.Kind != Hang {
		limited.timeout = min(q.timeout, slowdown*original.elapsed+leastTimeout)
	}
	s := &shrinking{inquiry: &limited, original: original, best: original}
	s.improved = func() {
		q.Shrinking(linesOf(s.best.Capture), int(s.tries.Load()))
		improved(s.best)
	}
	s.shrinkLaunch(ctx, fewerGroups)
	for unit := range s.best.Units {
		if lowers && memoryOf(s.best.Capture) <= mostRemembered {
			s.shaders = new(sync.Map)
		}
		s.shrinkUnit(ctx, unit)
		s.shaders = nil
	}
	s.shrinkLaunch(ctx, usedBlocks, fewerGroups, smallerGroups)
	// Only the interpreter can tell that the kernel stays within a shorter buffer.
	if q.interprets {
		s.shrinkLaunch(ctx, shorterBuffers)
	}
	s.shrinkLaunch(ctx, zeroedBlocks)
	return s.best
}

func (s *shrinking) try(ctx context.Context, candidate *capture.Capture) *trial {
	s.tries.Add(1)
	return s.repeats(ctx, s.original, candidate)
}

func (s *shrinking) shrinkUnit(ctx context.Context, unit int) {
	base := s.best.Capture
	if base.Units[unit].Language != capture.OpenCLC {
		return
	}
	var mu sync.Mutex
	interesting := map[string]*trial{}
	shrinker := shrink.Shrinker{Kernel: base.Kernel, Jobs: s.Jobs}
	shrinker.Interesting = func(ctx context.Context, source string) bool {
		candidate := *base
		candidate.Units = slices.Clone(base.Units)
		candidate.Units[unit].Code = []byte(source)
		t := s.try(ctx, &candidate)
		if t != nil {
			mu.Lock()
			defer mu.Unlock()
			interesting[source] = t
		}
		return t != nil
	}
	shrinker.Accepted = func(source string) {
		s.best = interesting[source]
		clear(interesting)
		s.improved()
	}
	shrinker.Shrink(ctx, string(base.Units[unit].Code))
}

// shrinkLaunch takes the smaller launches that each function offers, for as long as one goes wrong.
func (s *shrinking) shrinkLaunch(ctx context.Context, ways ...func(*capture.Capture) []*capture.Capture) {
	for _, smaller := range ways {
		candidates := smaller(s.best.Capture)
		for len(candidates) > 0 && ctx.Err() == nil {
			if t := s.try(ctx, candidates[0]); t != nil {
				s.best, candidates = t, smaller(t.Capture)
				s.improved()
			} else {
				candidates = candidates[1:]
			}
		}
	}
}

func withRange(c *capture.Capture, dimension int, offset, global, local uint64) *capture.Capture {
	changed := *c
	r := &changed.Range
	r.Offset, r.Global, r.Local = slices.Clone(r.Offset), slices.Clone(r.Global), slices.Clone(r.Local)
	r.Offset[dimension], r.Global[dimension], r.Local[dimension] = offset, global, local
	return &changed
}

// fewerGroups offers each half of the range.
func fewerGroups(c *capture.Capture) (candidates []*capture.Capture) {
	for d, global := range slices.Backward(c.Range.Global) {
		offset, local := c.Range.Offset[d], c.Range.Local[d]
		if local == 0 || global <= local {
			continue
		}
		half := round.Up(global/2, local)
		candidates = append(candidates, withRange(c, d, offset, half, local), withRange(c, d, offset+half, global-half, local))
	}
	return candidates
}

func smallerGroups(c *capture.Capture) (candidates []*capture.Capture) {
	for d, global := range c.Range.Global {
		if global == c.Range.Local[d] && global > 1 {
			candidates = append(candidates, withRange(c, d, c.Range.Offset[d], global/2, global/2))
		}
	}
	return candidates
}

func hasBlock(a capture.Arg) bool { return a.Kind == capture.Pointer || a.Kind == capture.Image }

// usedBlocks offers the launch without a block that no argument refers to.
func usedBlocks(c *capture.Capture) (candidates []*capture.Capture) {
	for block := range c.Blocks {
		if slices.ContainsFunc(c.Args, func(a capture.Arg) bool { return hasBlock(a) && a.Block == block }) {
			continue
		}
		changed := *c
		changed.Blocks, changed.Args = slices.Delete(slices.Clone(c.Blocks), block, block+1), slices.Clone(c.Args)
		for i, a := range changed.Args {
			if hasBlock(a) && a.Block > block {
				changed.Args[i].Block--
			}
		}
		candidates = append(candidates, &changed)
	}
	return candidates
}

func withContent(c *capture.Capture, block int, content []byte) *capture.Capture {
	changed := *c
	changed.Blocks = slices.Clone(c.Blocks)
	changed.Blocks[block].Before = content
	return &changed
}

// shorterBuffers offers each buffer without its last half, or its last eighth.
func shorterBuffers(c *capture.Capture) (candidates []*capture.Capture) {
	const alignment = 16
	for block, b := range c.Blocks {
		for _, size := range []int{len(b.Before) / 2, len(b.Before) - len(b.Before)/8} {
			end := uint64(round.Up(max(size, 1), alignment))
			startsBeyond := func(a capture.Arg) bool { return hasBlock(a) && a.Block == block && a.Origin+a.Offset >= end }
			if b.Image != nil || end >= uint64(len(b.Before)) || slices.ContainsFunc(c.Args, startsBeyond) {
				continue
			}
			changed := withContent(c, block, b.Before[:end])
			changed.Args = slices.Clone(c.Args)
			for i, a := range changed.Args {
				if hasBlock(a) && a.Block == block {
					changed.Args[i].Size = min(a.Size, end-a.Origin)
				}
			}
			candidates = append(candidates, changed)
		}
	}
	return candidates
}

// zeroedBlocks offers each block without its data, which may be private.
func zeroedBlocks(c *capture.Capture) (candidates []*capture.Capture) {
	for block, b := range c.Blocks {
		if slices.Max(b.Before) != 0 {
			candidates = append(candidates, withContent(c, block, make([]byte, len(b.Before))))
		}
	}
	return candidates
}

func memoryOf(c *capture.Capture) (size int) {
	for _, b := range c.Blocks {
		size += len(b.Before)
	}
	return size
}
