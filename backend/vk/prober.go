package vk

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"scoria/backend"
	"scoria/backend/vk/probe"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/internal/host"
	"scoria/internal/log"
	"scoria/internal/settings"
	"scoria/internal/trace"
)

// prober runs an adapter's probes, each at most once, and remembers their verdicts in the store.
type prober struct {
	adapter *adapter
	// identity names everything that a verdict depends on besides the probe.
	identity string
	// disabled keeps probes from running.
	disabled bool
	// anticipates is set on a GPU with a store. Without one, every process would pay for probes that it does not need.
	anticipates bool
	// doubtful is set once a probe has given no clear verdict.
	doubtful atomic.Bool

	// mu is held while probes run.
	mu       sync.Mutex
	verdicts map[string]probe.Verdict
	// expected are the probes that kernels may come to ask for, in the order of the table.
	expected []string
	// spare is a second logical device, for when the first is busy.
	spare *device
}

func newProber(a *adapter) *prober {
	return &prober{
		adapter: a, identity: digest(describeDriver(a.physical.Real())), verdicts: map[string]probe.Verdict{},
		anticipates: a.store != nil && !isSoftware(a.physical),
	}
}

func digest(parts ...[]byte) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write(part)
	}
	return hex.EncodeToString(h.Sum(nil))
}

// describeDriver tells apart any two drivers and devices that may compute differently.
func describeDriver(p *vulkan.PhysicalDevice) []byte {
	text := fmt.Appendln(nil, p.VendorID, p.DeviceID, p.Name, p.Driver, uint32(p.DriverVersion), p.DriverInfo, p.DriverUUID, p.CacheUUID)
	if !isSoftware(p) {
		return text
	}
	text = fmt.Appendln(text, cpu.X86, cpu.ARM64)
	// With these, lavapipe generates code for another processor than the one that it runs on.
	for _, variable := range []string{"GALLIUM_OVERRIDE_CPU_CAPS", "LP_NATIVE_VECTOR_WIDTH", "GALLIVM_PERF"} {
		text = fmt.Appendln(text, settings.Getenv(variable))
	}
	return text
}

// fact returns the state of a row as something to be learnt from its probes.
func (p *prober) fact(f *feature) layout.Fact {
	if f.known {
		return layout.Known(f.cautious)
	}
	for _, name := range f.probes {
		if !slices.Contains(p.expected, name) {
			p.expected = append(p.expected, name)
		}
	}
	return layout.Learnt(p.identity, sync.OnceValue(func() bool {
		on, _ := p.decide(f)
		return on
	}))
}

func (p *prober) provisional() layout.Fact { return layout.Learnt("provisional", p.doubtful.Load) }

// decide returns the state of a row that is left to its probes.
func (p *prober) decide(f *feature) (on bool, basis backend.Basis) {
	for _, name := range f.probes {
		switch p.verdict(name) {
		case probe.Right:
		case probe.Wrong, probe.Refused:
			return f.cautious, backend.ByProbe
		default:
			return f.cautious, backend.ByCaution
		}
	}
	if f.known {
		return f.cautious, backend.ByName
	}
	return !f.cautious, backend.ByProbe
}

func (p *prober) verdict(name string) probe.Verdict {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.verdicts[name] == "" {
		p.learn(name)
	}
	return p.verdicts[name]
}

// inquiry is a probe whose verdict is being found.
type inquiry struct {
	*probe.Probe
	trial *probe.Trial
	// key is the verdict's place in the store.
	key     string
	verdict probe.Verdict
	// start is when its compiling began.
	start uint64
}

// lookUp prepares a probe, and gives it a verdict if it need not run.
func (p *prober) lookUp(name string) *inquiry {
	question, err := probe.Find(name)
	if err != nil {
		panic(err) // a test checks the names in the tables
	}
	q := &inquiry{Probe: question}
	if q.trial, err = question.Prepare(&p.adapter.info.Target.Capabilities); err != nil {
		// The device lacks what the probe is about, which is as lasting as a wrong result.
		q.verdict = probe.NotTried
		return q
	}
	// A software driver has one compiler for both ways, and is slow enough to start.
	if p.adapter.config.PreferBindings && !isSoftware(p.adapter.physical) {
		q.trial.BindToo()
	}
	q.key = digest([]byte("probe"), []byte(p.identity), q.trial.Identity())
	if store := p.adapter.store; store != nil {
		if stored := probe.Verdict(store.Load(q.key)); stored.Clear() {
			q.verdict = stored
		}
	}
	return q
}

// learn takes a verdict from the store, or else runs the probe.
func (p *prober) learn(name string) {
	asked := p.lookUp(name)
	if asked.verdict == "" {
		p.runWithOthers(asked)
		if !asked.verdict.Clear() && asked.ShapesCode() {
			p.doubtful.Store(true)
		}
	}
	p.verdicts[name] = asked.verdict
}

// runWithOthers runs a probe. Nearly all its time goes to the driver's compiler,
// so on a GPU the other processors meanwhile compile those that may be asked for next.
func (p *prober) runWithOthers(asked *inquiry) {
	if p.disabled {
		asked.verdict = probe.NotTried
		return
	}
	d, err := p.idleDevice()
	if err != nil {
		log.Infof("probe %s: %v", asked.Name, err)
		asked.verdict = probe.Broken
		return
	}
	defer d.Release()
	names := p.worthAnticipating(asked.Name)
	others, tasks := make([]*inquiry, len(names)), make([]func(), len(names))
	for i, name := range names {
		tasks[i] = func() { others[i] = p.lookUp(name).compile(d) }
	}
	host.Together(func() { asked.compile(d) }, tasks)
	for _, q := range append([]*inquiry{asked}, others...) {
		if q != nil && q.verdict == "" {
			defer q.trial.Release()
			p.run(d, q)
		}
		if q != nil && q.verdict.Clear() {
			p.verdicts[q.Name] = q.verdict
		}
	}
}

func (q *inquiry) compile(d *device) *inquiry {
	if q.verdict == "" {
		q.start = backend.Now()
		q.trial.Compile(d)
	}
	return q
}

// worthAnticipating returns the probes to compile beside one, and to run after it.
func (p *prober) worthAnticipating(asked string) []string {
	if !p.anticipates {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.expected), func(name string) bool {
		question, err := probe.Find(name)
		return err != nil || name == asked || p.verdicts[name] != "" || !question.ShapesCode()
	})
}

func (p *prober) run(d *device, q *inquiry) {
	answer := q.trial.Run(d)
	q.verdict = answer.Verdict
	if store := p.adapter.store; store != nil && q.verdict.Clear() {
		store.Save(q.key, []byte(q.verdict))
	}
	log.Infof("probe %s: %s, in %v", q.Name, strings.TrimSuffix(string(q.verdict)+": "+answer.Detail, ": "), time.Duration(backend.Now()-q.start))
	if trace.Enabled() {
		traceSpan("probe", q.start, "name", q.Name)
	}
}

// idleDevice returns a device on which a probe will not wait behind the application's
// commands, which may be long, or may wait for a semaphore that the caller has yet to signal.
// The caller releases it.
func (p *prober) idleDevice() (*device, error) {
	if p.spare != nil && p.spare.isLost() {
		p.spare.Release()
		p.spare = nil
	}
	if p.spare == nil {
		d, err := p.adapter.open()
		// Opening a device takes longer than most commands do.
		const patience = 20 * time.Millisecond
		if err != nil || d.queue.idleWithin(patience) {
			return d, err
		}
		d.Release()
		if p.spare, err = openDevice(p.adapter); err != nil {
			return nil, err
		}
	}
	p.spare.users.Add(1)
	return p.spare, nil
}
