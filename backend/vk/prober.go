package vk

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"scoria/backend"
	"scoria/backend/vk/probe"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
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
	// doubtful is set once a probe has given no clear verdict.
	doubtful atomic.Bool

	// mu is held while a probe runs.
	mu       sync.Mutex
	verdicts map[string]probe.Verdict
	// spare is a second logical device, for when the first is busy.
	spare *device
}

func newProber(a *adapter) *prober {
	return &prober{adapter: a, identity: digest(describeDriver(a.physical.Real())), verdicts: map[string]probe.Verdict{}}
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
		p.verdicts[name] = p.learn(name)
	}
	return p.verdicts[name]
}

// learn looks a verdict up in the store, or else runs the probe.
func (p *prober) learn(name string) probe.Verdict {
	question, err := probe.Find(name)
	if err != nil {
		panic(err) // a test checks the names in the tables
	}
	trial, err := question.Prepare(&p.adapter.info.Target.Capabilities)
	if err != nil {
		// The device lacks what the probe is about, which is as lasting as a wrong result.
		return probe.NotTried
	}
	store, key := p.adapter.store, digest([]byte("probe"), []byte(p.identity), trial.Identity())
	if store != nil {
		if stored := probe.Verdict(store.Load(key)); stored.Clear() {
			return stored
		}
	}
	answer := p.run(name, trial)
	switch {
	case !answer.Verdict.Clear() && question.ShapesCode():
		p.doubtful.Store(true)
	case answer.Verdict.Clear() && store != nil:
		store.Save(key, []byte(answer.Verdict))
	}
	return answer.Verdict
}

func (p *prober) run(name string, trial *probe.Trial) probe.Answer {
	if p.disabled {
		return probe.Answer{Verdict: probe.NotTried}
	}
	start := backend.Now()
	d, err := p.idleDevice()
	answer := probe.Failure(err)
	if err == nil {
		answer = trial.Run(d)
		d.Release()
	}
	log.Infof("probe %s: %s, in %v", name, strings.TrimSuffix(string(answer.Verdict)+": "+answer.Detail, ": "), time.Duration(backend.Now()-start))
	if trace.Enabled() {
		traceSpan("probe", start, "name", name)
	}
	return answer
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
