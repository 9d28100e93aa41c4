package vk

import (
	"encoding/binary"
	"fmt"
	"slices"

	"scoria/backend"
	"scoria/backend/vk/check"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

// launch is the state of the launch being recorded. A batch has one, so that
// its slices are allocated once.
type launch struct {
	*backend.Launch
	kernel   *kernel
	forecast forecast
	// alone says that the batch has nothing else, and is submitted at once.
	alone bool
	// region has the current dispatch's part of each dimension.
	region [3]segment

	printf, checks, failure, scratch place
	checkPlan                        *check.Plan
	pointerMap                       place
	blocks                           []place

	accesses    []access
	push        []byte
	constants   []uint32
	descriptors []vulkan.Descriptor
}

func (s *stream) Launch(l *backend.Launch) error {
	k := l.Kernel.(*kernel)
	if runs, err := k.runs(l); !runs {
		return err
	}
	if err := k.checkRange(&l.Range); err != nil {
		return err
	}
	f := s.forecast(k, l)
	return s.recordAs(k.name, func(b *batch) error {
		b.launch.Launch, b.launch.kernel, b.launch.forecast = l, k, f
		b.launch.alone = b.commands == 1 && !s.reusable && s.inFlight() == 0
		err := b.recordLaunch()
		b.open = b.open && err == nil
		b.launch.Launch, b.launch.kernel = nil, nil
		return err
	})
}

// runs reports whether a launch has work-items, and the arguments that they need.
func (k *kernel) runs(l *backend.Launch) (bool, error) {
	if len(l.Args) < k.args {
		return false, fmt.Errorf("kernel %s has %d arguments, not %d", k.name, k.args, len(l.Args))
	}
	return volume(l.Range.Global) > 0, nil
}

// forecast is empty where jobs may take any time.
func (s *stream) forecast(k *kernel, l *backend.Launch) (f forecast) {
	if !s.dev.config.shortJobs {
		return f
	}
	f.cost, f.workload = &k.cost, s.dev.workloadOf(l)
	if f.estimate = k.cost.estimate(&f.workload); f.doubtful() {
		// An earlier launch may have finished, and would tell.
		s.poll()
		f.estimate = k.cost.estimate(&f.workload)
	}
	return f
}

func (b *batch) recordLaunch() error {
	l := &b.launch
	b.launches++
	l.scratch = place{}
	if err := b.openReports(); err != nil {
		return err
	}
	if err := b.openChecks(); err != nil {
		return err
	}
	if err := b.uploadPointerMap(); err != nil {
		return err
	}
	b.open = b.mayStayOpen()
	if err := b.copyShadows(false); err != nil {
		return err
	}
	if err := b.measure(l.forecast, b.dispatchSlices); err != nil {
		return err
	}
	if err := b.copyShadows(true); err != nil {
		return err
	}
	// A failure ends the reading of reports, and the findings may explain it.
	if err := b.closeChecks(); err != nil {
		return err
	}
	return b.closeReports()
}

// argAccess assumes the worst of a module that does not tell.
func (l *launch) argAccess(arg int) layout.Access {
	if known := l.kernel.code.ArgAccess; arg < len(known) {
		return known[arg]
	}
	return layout.ReadWrite
}

func (l *launch) listAccesses() []access {
	list := l.accesses[:0]
	if l.kernel.code.Untraceable {
		list = append(list, anywhere)
	}
	for i := range l.Args {
		arg, how := &l.Args[i], l.argAccess(i)
		write := how&layout.Write != 0
		switch {
		case how == 0:
		case arg.Image != nil:
			list = append(list, arg.Image.(*image).access(write))
		case arg.Memory.Buffer != nil:
			list = append(list, reach(arg.Memory).access(write))
		case arg.Address != 0:
			list = append(list, anywhere)
		}
	}
	for _, p := range [...]place{l.memory(layout.Input{Source: layout.GlobalData}), l.printf, l.checks, l.failure} {
		if p.block != nil {
			list = append(list, p.access(true))
		}
	}
	l.accesses = list
	return list
}

// reach returns the memory that a kernel may touch through a pointer.
func reach(s backend.Span) place {
	b := s.Buffer.(*buffer)
	// Kernels keep within a sub-buffer, but may step back from a pointer into a buffer.
	if b.shared || s.Offset%granule != 0 || s.Offset+s.Size == b.size {
		return b.place
	}
	return b.slice(s.Offset, round.Up(s.Size, 4))
}

// copyShadows brings the shadows of image arguments up to date, or their buffers.
func (b *batch) copyShadows(back bool) error {
	l := &b.launch
	for index := range l.Args {
		i, ok := l.Args[index].Image.(*image)
		if !ok || !i.shadow || back && l.argAccess(index)&layout.Write == 0 {
			continue
		}
		dst, src := surface{unit: i.format.unit, image: i}, i.rows
		if back {
			dst, src = src, dst
		}
		if err := b.copy(dst, src, i.size); err != nil {
			return err
		}
	}
	if err := b.copyExactImages(back); err != nil {
		return err
	}
	return b.copyPlainImages(back)
}

// dispatchSlices runs the launch's groups in order, in as many jobs as their time calls for.
func (b *batch) dispatchSlices() error {
	l, f := &b.launch, &b.launch.forecast
	b.use(vulkan.ComputeStage, l.listAccesses()...)
	grid := groupGrid(&l.Range)
	if f.cost == nil || b.stream.reusable {
		return b.dispatchGroups(backend.Origin{}, grid)
	}
	if f.time() <= jobTime || !l.kernel.code.Divisible {
		b.spend(f.time())
		return b.dispatchGroups(backend.Origin{}, grid)
	}
	lanes := b.dev.groupLanes(&l.Range)
	groups := round.Up(b.dev.pace.sliceOf(f.items, f.estimate), lanes) / lanes
	for first, count := range pieces(grid, groups) {
		b.spend(f.time() * float64(volume(count)) / float64(volume(grid)))
		if err := b.dispatchGroups(first, count); err != nil {
			return err
		}
	}
	return nil
}

// dispatchGroups covers a box of groups.
func (b *batch) dispatchGroups(first backend.Origin, count backend.Extent) error {
	if b.launch.checkPlan != nil {
		return b.dispatchChecked(first, count)
	}
	return b.dispatchBox(first, count)
}

// dispatchBox covers one whose groups have what their checks need.
func (b *batch) dispatchBox(first backend.Origin, count backend.Extent) error {
	if b.launch.kernel.code.ScratchSize != 0 {
		return b.dispatchWithScratch(first, count)
	}
	return b.launch.eachRegion(2, first, count, b.dispatch)
}

// eachRegion covers dimensions 0 to d of a box of groups, within the segments chosen for the others.
func (l *launch) eachRegion(d int, first backend.Origin, count backend.Extent, dispatch func() error) error {
	if d < 0 {
		return dispatch()
	}
	size := (first[d] + count[d]) * l.Range.Local[d]
	if !l.kernel.code.GuardsRange {
		size = min(size, l.Range.Global[d])
	}
	for group := first[d]; ; group += l.region[d].count {
		l.region[d] = segmentAt(group, size, l.Range.Local[d], l.kernel.dev.physical.GroupCount[d])
		if l.region[d].count == 0 {
			return nil
		}
		if err := l.eachRegion(d-1, first, count, dispatch); err != nil {
			return err
		}
	}
}

func (b *batch) dispatch() error {
	l, k := &b.launch, b.launch.kernel
	b.claimScratch()
	if err := b.fillBlocks(); err != nil {
		return err
	}
	pipeline, err := b.pipeline()
	if err != nil {
		return err
	}
	if err := b.bindSets(); err != nil {
		return err
	}
	if b.repeatable() {
		b.rerun = pipeline.reruns.borrow(l, pipeline, b.open)
	}
	if b.rerun == nil {
		b.cmd.Dispatch(pipeline.handle, k.layout, l.push, l.groups())
	}
	return nil
}

// groups counts those of the current region.
func (l *launch) groups() [3]uint32 {
	return [3]uint32{uint32(l.region[0].count), uint32(l.region[1].count), uint32(l.region[2].count)}
}

// fillBlocks writes the fields to the push constants and to new blocks.
func (b *batch) fillBlocks() (err error) {
	l, k := &b.launch, b.launch.kernel
	l.push = slices.Grow(l.push[:0], int(k.pushSize))[:k.pushSize]
	l.blocks = slices.Grow(l.blocks[:0], len(k.code.BlockSizes))[:len(k.code.BlockSizes)]
	for i := 1; i < len(l.blocks); i++ {
		if l.blocks[i], err = b.upload(max(round.Up(uint64(k.code.BlockSizes[i]), 16), 16)); err != nil {
			return err
		}
	}
	for _, f := range k.code.Fields {
		block := l.push
		if f.Block != 0 {
			block = l.blocks[f.Block].bytes()
		}
		l.fillField(block[f.Offset:f.Offset+f.Size], f)
	}
	return nil
}

func (l *launch) fillField(field []byte, f layout.Field) {
	if f.Source == layout.ArgBytes {
		clear(field[copy(field, l.Args[f.Index].Bytes):])
		return
	}
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], l.value(f.Input))
	clear(field[copy(field, word[:]):])
}
