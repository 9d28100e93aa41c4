package interpret

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

const (
	// maxGroupSize is more than any device allows.
	maxGroupSize = 1 << 14
	// stepsBetweenChecks is how often the context is asked whether to go on.
	stepsBetweenChecks = 1 << 16
)

// A machine is a launch in progress. It runs one group after another, and the
// work-items of a group one after another from each barrier to the next.
type machine struct {
	Launch
	memory
	clocks
	ctx       context.Context
	signature *layout.Signature
	report    Report
	nextCheck int64

	// module is set for code of a front end, and shader for lowered code.
	module    *ir.Module
	shader    *shader
	functions map[*ir.Func]*function

	buffers map[*Buffer]uint64
	globals map[*ir.Global]uint64
	group   group
}

// A group is what the running work-items share.
type group struct {
	id, size  [3]uint64
	variables map[*ir.Global]uint64
	arrays    map[*ir.Array]*region
	// args has the address of each local argument.
	args map[int]uint64
}

func newMachine(ctx context.Context, launch Launch, signature *layout.Signature) *machine {
	if len(launch.Args) != len(signature.Args) {
		ir.Fail(fmt.Errorf("the kernel has %d parameters, and the launch %d arguments", len(signature.Args), len(launch.Args)))
	}
	for _, size := range launch.Local {
		if size == 0 || size > maxGroupSize || volume(launch.Local) > maxGroupSize {
			ir.Fail(fmt.Errorf("the local size %d is impossible", launch.Local))
		}
	}
	m := &machine{
		Launch: launch, memory: newMemory(), ctx: ctx, signature: signature,
		functions: map[*ir.Func]*function{}, buffers: map[*Buffer]uint64{}, globals: map[*ir.Global]uint64{},
	}
	for i, arg := range launch.Args {
		if kind := signature.Args[i].Kind; kind == layout.Image || signature.Args[i].Pipe {
			unsupported("kernels with images or pipes")
		}
		if b := arg.Buffer; b != nil && m.buffers[b] == 0 {
			b.Doubts = make([]Doubt, len(b.Bytes))
			m.buffers[b] = m.add(&region{space: ir.GlobalSpace, bytes: b.Bytes, doubts: b.Doubts}, fullAlignment)
		}
	}
	return m
}

// judges reports whether the machine looks for all that a kernel's source may do wrong.
func (m *machine) judges() bool { return !m.Lenient }

// newVariable returns private or local memory.
func (m *machine) newVariable(space ir.Space, size uint64) *region {
	if m.Lenient {
		return m.newRegion(space, size, Certain)
	}
	return m.newRegion(space, size, Unset)
}

func volume(size [3]uint64) uint64 { return size[0] * size[1] * size[2] }

// points iterates over a box, with the first dimension changing fastest.
func points(size [3]uint64) iter.Seq[[3]uint64] {
	return func(yield func([3]uint64) bool) {
		if slices.Contains(size[:], 0) {
			return
		}
		for z := range size[2] {
			for y := range size[1] {
				for x := range size[0] {
					if !yield([3]uint64{x, y, z}) {
						return
					}
				}
			}
		}
	}
}

func (m *machine) groupCount() (count [3]uint64) {
	for d := range count {
		count[d] = (m.Global[d] + m.Local[d] - 1) / m.Local[d]
	}
	return count
}

func (m *machine) runGroups(kernel *function) {
	for id := range points(m.groupCount()) {
		m.group = group{id: id, variables: map[*ir.Global]uint64{}, arrays: map[*ir.Array]*region{}, args: map[int]uint64{}}
		for d := range id {
			m.group.size[d] = min(m.Local[d], m.Global[d]-id[d]*m.Local[d])
		}
		m.startGroup()
		m.runGroup(kernel)
		m.releaseGroupMemory()
	}
}

func (m *machine) runGroup(kernel *function) {
	var items []*workItem
	for id := range points(m.group.size) {
		w := &workItem{machine: m, localID: id, index: uint32(len(items))}
		resume, stop := iter.Pull(func(yield func(barrier) bool) { w.run(kernel, yield) })
		defer stop()
		w.resume, items = resume, append(items, w)
	}
	for {
		first, firstWaits := items[0].advance()
		for _, w := range items[1:] {
			reached, waits := w.advance()
			switch {
			case firstWaits && !waits:
				items[0].fail(first.instruction, "waits at a barrier that work-item %d does not reach", w.globalID())
			case waits && (first.instruction != reached.instruction || !slices.Equal(items[0].calls, w.calls)):
				w.fail(reached.instruction, "waits at a barrier that work-item %d does not reach", items[0].globalID())
			}
		}
		if !firstWaits {
			return
		}
		m.passBarrier(first.fences)
	}
}

// spend counts steps, and ends a launch that has had enough.
func (m *machine) spend(steps int) {
	m.report.Steps += int64(steps)
	if m.report.Steps > m.MaxSteps {
		ir.Fail(fmt.Errorf("%w of %d instructions", ErrTooLarge, m.MaxSteps))
	}
	if m.report.Steps > m.nextCheck {
		m.nextCheck = m.report.Steps + stepsBetweenChecks
		if err := m.ctx.Err(); err != nil {
			ir.Fail(err)
		}
	}
}

// variable returns the address of a variable that is not private.
func (m *machine) variable(g *ir.Global) uint64 {
	g = m.module.Variable(g)
	known := m.globals
	if g.Space == ir.Local {
		known = m.group.variables
	}
	if known[g] != 0 {
		return known[g]
	}
	if g.Space == ir.Local {
		known[g] = m.add(m.newVariable(ir.Local, uint64(g.Size)), uint64(g.Align))
		return known[g]
	}
	r := m.newRegion(g.Space, uint64(g.Size), Certain)
	copy(r.bytes, g.Init)
	known[g] = m.add(r, uint64(g.Align))
	for _, ref := range g.Refs {
		r.write(ref.Offset, ir.I64, []lane{{m.variable(ref.Target) + uint64(ref.Addend), Address}})
	}
	return known[g]
}

// pointer returns the value of an argument in global or constant memory.
func (m *machine) pointer(arg int) uint64 {
	if m.Args[arg].Buffer == nil {
		return 0
	}
	return m.buffers[m.Args[arg].Buffer] + m.Args[arg].Offset
}
