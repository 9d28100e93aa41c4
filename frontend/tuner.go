package frontend

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"time"

	"scoria/backend"
	"scoria/compiler"
	"scoria/compiler/layout"
)

// This file tunes hot kernels: it compiles them for the arguments that keep their values, without shared calls and for
// other local sizes, in the background, and keeps what the device runs faster. docs/runtime.md has the rules.

const (
	// maxHabits bounds the kinds of launch that are watched for each function, and maxTunings those that are tuned.
	maxHabits, maxTunings = 8, 8
	// firstTiming is the launch that is timed first. Then each power of two is.
	firstTiming = 4
	// A launch under leastTime is mostly overhead. One over mostTime, if it were much slower, could meet a watchdog.
	leastTime, mostTime = float64(20 * time.Microsecond), float64(50 * time.Millisecond)
	// hotTime is what launches must have taken for compiling again to be worth it.
	hotTime = float64(100 * time.Millisecond)
	// hotTimeIfLarge is that for a kernel which takes seconds to compile.
	hotTimeIfLarge = float64(2 * time.Second)
)

// tuner is what a function knows of how it is launched.
type tuner struct {
	mu sync.Mutex
	// habits starts with the latest.
	habits  []*habit
	tunings int
}

// A habit is the launches of one size and variant.
type habit struct {
	habitKey
	// steady has the arguments that have had one value throughout.
	steady   []steadyArg
	launches uint
	// time is that of the latest timed launch.
	time float64

	stage  stage
	holder setting
	// challengers are yet to be tried. The first is in the duel, once that is not nil.
	challengers []setting
	duel        *duel
}

type habitKey struct {
	global, local [3]uint64
	general       *variant
}

type steadyArg struct {
	index int
	value uint64
}

// A setting is a way to run a habit's launches. In a challenger, a zero field stands for the holder's.
type setting struct {
	variant *variant
	local   [3]uint64
}

type stage uint8

const (
	watching stage = iota
	compiling
	duelling
	settled
)

// tunes reports whether a kernel's launches are watched. A capture must show the code that its replay will run.
func (d *Device) tunes(kernel *layout.Usage) bool {
	info, hasChoices := d.Limits, kernel.SharesCalls || !kernel.Large && (kernel.IgnoresGroups || len(kernel.Specializable) > 0)
	isDebugged := info.SpecializeAlways || info.Target.ChecksKernels() || theCapturer() != nil
	return info.TuneHotKernels && hasChoices && !kernel.Prints && !isDebugged
}

// allConstants returns the launch's values of all the arguments that can be constants, unless its function has many variants.
func (l *launch) allConstants(kernel *layout.Usage) (constants layout.Constants) {
	const manyVariants = 64
	if len(l.function.made()) >= manyVariants {
		return constants
	}
	for _, index := range kernel.Specializable {
		constants = constants.With(index, l.integer(index))
	}
	return constants
}

// tune returns the variant to run in the place of the general one, and may change the launch's local size and have it timed.
func (l *launch) tune(d *Device, kernel *layout.Usage, general *variant) *variant {
	t := &l.function.tuner
	t.mu.Lock()
	h := t.habitOf(l, kernel, general)
	h.launches++
	if h.stage == watching && h.time*float64(h.launches) >= max(hotTime, when(kernel.Large, hotTimeIfLarge)) {
		t.begin(h, d.Limits, kernel)
	}
	chosen, compile := h.holder, false
	switch {
	case h.stage == watching && h.launches >= firstTiming && bits.OnesCount(h.launches) == 1:
		l.Timed = t.watcher(h)
	case h.stage == duelling && h.duel == nil:
		h.stage, compile = compiling, true
	case h.stage == duelling:
		timed, challengers := h.duel.nextTurn()
		if timed {
			l.Timed = l.function.referee(h, challengers)
		}
		if challengers {
			chosen = h.challengers[0]
		}
	}
	t.mu.Unlock()
	l.Range.Local = chosen.local
	if compile {
		l.function.compileChallenger(d, kernel, h, l.plan(chosen.variant.which))
	}
	return chosen.variant
}

// habitOf finds or starts the habit of a launch. One whose steady arguments change starts again without those.
func (t *tuner) habitOf(l *launch, kernel *layout.Usage, general *variant) *habit {
	key := habitKey{l.Range.Global, l.Range.Local, general}
	at := slices.IndexFunc(t.habits, func(h *habit) bool { return h.habitKey == key })
	if at < 0 {
		at = t.makeRoom()
		h := t.habits[at]
		// Nothing refers to a habit that was never timed, so launches that never repeat allocate nothing.
		if h == nil || h.launches >= firstTiming {
			h = &habit{}
		}
		*h = habit{habitKey: key, steady: h.steady[:0], holder: setting{general, key.local}}
		for _, index := range kernel.Specializable {
			h.steady = append(h.steady, steadyArg{index, l.integer(index)})
		}
		t.habits[at] = h
	}
	h := t.habits[at]
	changed := func(a steadyArg) bool { return l.integer(a.index) != a.value }
	if slices.ContainsFunc(h.steady, changed) {
		h = &habit{habitKey: key, steady: slices.DeleteFunc(slices.Clone(h.steady), changed), holder: setting{general, h.holder.local}}
	}
	copy(t.habits[1:at+1], t.habits)
	t.habits[0] = h
	return h
}

// makeRoom returns a new place in the list, or else that of the oldest habit, sparing those that were tuned if it can.
func (t *tuner) makeRoom() int {
	if len(t.habits) < maxHabits {
		t.habits = append(t.habits, nil)
		return len(t.habits) - 1
	}
	for i, h := range slices.Backward(t.habits) {
		if h.time < leastTime || h.stage == watching {
			return i
		}
	}
	return maxHabits - 1
}

func (l *launch) integer(arg int) uint64 {
	var word [8]byte
	copy(word[:], l.Args[arg].Bytes)
	return binary.LittleEndian.Uint64(word[:])
}

// watcher takes the time of a launch that tells whether a habit is hot.
func (t *tuner) watcher(h *habit) func(float64) {
	return func(time float64) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if h.stage != watching || time == 0 {
			return
		}
		if h.time = time; time < leastTime {
			h.stage = settled
		}
	}
}

// begin lists a hot habit's challengers.
func (t *tuner) begin(h *habit, info *backend.Info, kernel *layout.Usage) {
	if len(h.steady) > 0 || kernel.SharesCalls {
		h.challengers = append(h.challengers, setting{})
	}
	if kernel.IgnoresGroups && !kernel.Large && h.time <= mostTime {
		for _, local := range rivalSizes(info, h.global, h.holder.local, h.general.code) {
			h.challengers = append(h.challengers, setting{local: local})
		}
	}
	h.stage = settled
	if len(h.challengers) > 0 && t.tunings < maxTunings {
		h.stage = duelling
		t.tunings++
	}
}

// compileChallenger makes the pipeline of a habit's next challenger, which differs in one thing from the holder's plan.
func (f *function) compileChallenger(d *Device, kernel *layout.Usage, h *habit, plan *compiler.Plan) {
	// Nothing else touches these while the habit is compiling.
	if local := h.challengers[0].local; local[0] != 0 {
		plan.Local = local
	} else {
		plan.Variant.CopiesCalls = kernel.SharesCalls
		for _, a := range h.steady {
			plan.Variant.Constants = plan.Variant.Constants.With(a.index, a.value)
		}
	}
	var made *variant
	f.inBackground(func() { made = f.carryOut(plan, &d.Limits.Target) }, func() {
		f.tuner.mu.Lock()
		defer f.tuner.mu.Unlock()
		if made == nil {
			h.dismissChallenger()
			return
		}
		h.stage, h.challengers[0], h.duel = duelling, setting{made, plan.Local}, newDuel()
	})
}

// referee takes the time of a turn in a habit's present duel.
func (f *function) referee(h *habit, challengers bool) func(float64) {
	present := h.duel
	return func(time float64) {
		f.tuner.mu.Lock()
		defer f.tuner.mu.Unlock()
		if h.duel != present {
			return
		}
		over, won := present.score(challengers, time)
		if !over {
			return
		}
		challenger := h.challengers[0]
		traceSince(backend.Now(), "compile", "tune "+f.signature.Name, map[string]string{
			"local": fmt.Sprint(challenger.local), "specialized": fmt.Sprint(challenger.variant != h.general),
			"won": fmt.Sprint(won), "time": fmt.Sprintf("%.2f", present.challengersWorst/present.holdersBest),
		})
		if won {
			h.holder = challenger
		}
		h.dismissChallenger()
	}
}

func (h *habit) dismissChallenger() {
	h.stage, h.challengers, h.duel = duelling, h.challengers[1:], nil
	if len(h.challengers) == 0 {
		h.stage = settled
	}
}
