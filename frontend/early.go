package frontend

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"scoria/backend"
	"scoria/compiler"
	"scoria/compiler/layout"
	"scoria/internal/host"
)

// This file compiles kernels in the background before their first launch: as an earlier
// process launched them, or else by a guess. docs/runtime.md has the rules.

const (
	// fewKernels is the size of a program that is taken to use all its kernels, and soon.
	fewKernels = 8
	// maxWrongGuesses bounds the kernels that are compiled by a guess and never launched.
	maxWrongGuesses = 32
	// maxVainWait bounds the time that a process waits for kernels which it never launches.
	maxVainWait = 100 * time.Millisecond
)

// What the process has staked on kernels that are not yet launched.
var openGuesses, openWait atomic.Int64

// early is a function's part in that.
type early struct {
	start sync.Once
	// done is closed when the work has ended.
	done chan struct{}
	// standIn is a plan that can serve launches of any size, until their own pipeline is made.
	standIn     atomic.Pointer[compiler.Plan]
	standInUses atomic.Int32
	// saved is the plan that the cache is known to have.
	saved atomic.Pointer[compiler.Plan]

	launched, guessed atomic.Bool
	waited            atomic.Int64
}

// CompileEarly starts on the pipelines that some new kernels of one program are likely to need.
// Of a program with few kernels it starts on all, and waits a little, as a build does in other drivers.
func CompileEarly(kernels ...*Kernel) {
	var awaited []*function
	for _, k := range kernels {
		c := k.Program.Context
		for i, f := range k.functions {
			if f == nil || !c.Devices[i].compilesEarly() {
				continue
			}
			f.compileEarly(c, c.Devices[i])
			if x := f.executable; len(x.names) <= fewKernels {
				awaited = append(awaited, f)
				for _, name := range x.names {
					x.functions[name].compileEarly(c, c.Devices[i])
				}
			}
		}
	}
	for _, f := range awaited {
		f.early.wait()
	}
}

// A capture must show the code that its replay will run.
func (d *Device) compilesEarly() bool { return d.Limits.CompileEarly && theCapturer() == nil }

func (e *early) wait() {
	patience := maxVainWait - time.Duration(openWait.Load())
	if patience <= 0 || e.launched.Load() {
		return
	}
	start := time.Now()
	host.AwaitWithin(e.done, patience)
	waited := int64(time.Since(start))
	openWait.Add(waited)
	e.waited.Add(waited)
}

// inBackground has work done on the function, unless its program is gone by then. In any case it calls after.
func (f *function) inBackground(work, after func()) {
	x := f.executable
	x.device.Retain()
	taken := host.Background(func() {
		defer x.device.Release()
		defer after()
		if x.tryHold() {
			defer x.drop()
			work()
		}
	})
	if !taken {
		x.device.Release()
		after()
	}
}

func (f *function) compileEarly(c *Context, d *Device) {
	e := &f.early
	e.start.Do(func() {
		e.done = make(chan struct{})
		f.inBackground(func() { f.prepareFirstLaunch(c, d) }, func() { close(e.done) })
	})
}

// prepareFirstLaunch ignores errors, which the launch meets again.
func (f *function) prepareFirstLaunch(c *Context, d *Device) {
	e, program := &f.early, f.executable.program
	plan := program.SavedPlan(f.signature.Name)
	e.saved.CompareAndSwap(nil, plan)
	// A kernel of a known program that has no plan was not launched last time either.
	if e.launched.Load() || plan == nil && (program.BuiltBefore() || !e.stakeGuess()) {
		return
	}
	usage, err := f.knownUsage()
	if err != nil {
		return
	}
	if plan == nil {
		plan = f.guessPlan(c, d, usage)
	}
	if plan == nil || e.launched.Load() {
		return
	}
	if plan.Variant.GuardRange {
		e.standIn.Store(plan)
	}
	f.carryOut(plan, &d.Limits.Target)
}

func (e *early) stakeGuess() bool {
	if openGuesses.Add(1) > maxWrongGuesses {
		openGuesses.Add(-1)
		return false
	}
	e.guessed.Store(true)
	return true
}

// guessPlan returns the plan of a usual launch, or nil if a wrong one would cost too much or is likely.
func (f *function) guessPlan(c *Context, d *Device, usage *layout.Usage) *compiler.Plan {
	s, target := f.signature, &d.Limits.Target
	if usage.Large || target.ImageFormats(s, func(int) byte { return 0 }) != "" || target.SubgroupsAreRows && !usage.IgnoresGroups {
		return nil
	}
	plan := &compiler.Plan{Args: make([]compiler.PlannedArg, len(s.Args))}
	plan.Variant.ExtraPrintf, plan.Variant.HostPointers = when(usage.Prints, c.extraPrintf), c.translatesFor(d)
	shapesPipeline := func(a layout.Arg) bool { return a.Kind == layout.LocalPointer || a.Kind == layout.Sampler }
	switch {
	case slices.ContainsFunc(s.Args, shapesPipeline):
	case usage.IgnoresGroups:
		plan.Variant.GuardRange, plan.Local = true, standInSize(d.Limits, usage)
	default:
		plan.Local = widen(s.RequiredGroupSize)
	}
	return plan
}

// carryOut makes a plan's variant and its pipeline. It returns nil if either cannot be made.
func (f *function) carryOut(plan *compiler.Plan, target *layout.Target) *variant {
	v, err := f.variant(plan.Variant)
	if err != nil || volume(plan.Local) > uint64(target.GroupLimit(v.code)) {
		return nil
	}
	l := launch{Launch: backend.Launch{Kernel: v.kernel, Range: backend.NDRange{Dims: 3, Global: plan.Local, Local: plan.Local}}}
	for _, a := range plan.Args {
		l.Args = append(l.Args, backend.Arg{LocalSize: a.LocalSize, Sampler: a.Sampler})
	}
	if _, fits := l.fitLocalArgs(v.code, uint64(target.MaxLocalMemory)); !fits || v.kernel.Prepare(&l.Launch) != nil {
		return nil
	}
	return v
}

func (l *launch) plan(which layout.Variant) *compiler.Plan {
	plan := &compiler.Plan{Variant: which, Local: l.Range.Local}
	for i := range l.Args {
		plan.Args = append(plan.Args, compiler.PlannedArg{LocalSize: l.Args[i].LocalSize, Sampler: l.Args[i].Sampler})
	}
	return plan
}

func (f *function) savePlan(plan *compiler.Plan) {
	if !reflect.DeepEqual(f.early.saved.Swap(plan), plan) {
		f.executable.program.SavePlan(f.signature.Name, plan)
	}
}

// noteLaunch, at a function's first, takes back what was staked on it and saves the plan.
func (l *launch) noteLaunch(d *Device, v *variant) {
	f := l.function
	if e := &f.early; !e.launched.Load() && !e.launched.Swap(true) && d.compilesEarly() {
		openWait.Add(-e.waited.Load())
		openGuesses.Add(when[int64](e.guessed.Load(), -1))
		// The program may be released at once, so this work does without its pipelines.
		plan := l.plan(v.which)
		host.Background(func() { f.savePlan(plan) })
	}
}

// takeStandIn returns the variant that was compiled early, and gives the launch its local size, if that suits.
// A kernel that is launched again gets the pipeline that it wants, in the background.
func (l *launch) takeStandIn(d *Device, wanted layout.Variant) *variant {
	f, r := l.function, &l.Range
	e := &f.early
	standIn := e.standIn.Load()
	if standIn == nil {
		return nil
	}
	own, guarded := l.plan(wanted), wanted
	guarded.GuardRange = true
	if guarded != standIn.Variant || !slices.Equal(own.Args, standIn.Args) || !fillsGroups(r.Global, standIn.Local) || reflect.DeepEqual(own, standIn) {
		e.standIn.Store(nil)
		return nil
	}
	v, err := f.variant(guarded)
	if err != nil || v.code.MaxGroupSize != 0 {
		return nil
	}
	if e.standInUses.Add(1) == 2 {
		f.inBackground(func() {
			f.savePlan(own)
			f.carryOut(own, &d.Limits.Target)
		}, func() { e.standIn.Store(nil) })
	}
	r.Local = standIn.Local
	return v
}
