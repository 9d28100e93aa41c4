package vk

import (
	"cmp"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/backend/vk/profile"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/internal/log"
	"scoria/internal/settings"
)

// config is the state of every feature on one device.
type config struct {
	layout.Target
	shaderConfig
	floatConfig
	imageConfig
	runtimeConfig
	tuningConfig
	workaroundConfig
	debugConfig
}

// feature is a row of a table. It is on if it is possible, if what it needs is
// on, and if it is switched on or else wanted by default.
type feature struct {
	name, reason, requires string
	group                  backend.FeatureGroup
	possible               bool
	needs                  *bool

	// A row that is decided at once has a state, and is wanted if it is usual.
	state *bool
	usual bool
	// usualIf, if set, gives usual once the earlier rows are decided.
	usualIf func() bool
	basis   backend.Basis

	// A row that may be probed has a fact instead. With probes, it is wanted as they say.
	fact   *layout.Fact
	probes []string
	// The first of promises that holds, once the earlier rows are decided, stands for the probes.
	promises []promise
	// known is set for a fault that this driver is known to have, though a probe may miss it.
	known bool

	// cautious is the state that is right whatever the driver does.
	cautious bool
}

// promise is the state of a row wherever a condition holds.
type promise struct {
	state bool
	holds func() bool
}

// offered returns a row that is on wherever Vulkan offers what it requires.
func offered(name string, state *bool, possible bool, requires, reason string) feature {
	return feature{name: name, state: state, possible: possible, usual: true, basis: backend.ByVulkan, requires: requires, reason: reason}
}

// byKind returns a row that goes by what Vulkan says of the device, such as its type.
func byKind(name string, state *bool, usual bool, reason string) feature {
	return feature{name: name, state: state, possible: true, usual: usual, basis: backend.ByVulkan, reason: reason}
}

// byName returns a row that goes by the driver's name and version. That is
// only for tuning, and for faults that a probe cannot show without risk.
func byName(name string, state *bool, usual bool, reason string) feature {
	return feature{name: name, state: state, possible: true, usual: usual, basis: backend.ByName, reason: reason}
}

// blamed returns a workaround that goes by the driver's name and version.
func blamed(name string, state *bool, usual bool, reason string) feature {
	f := byName(name, state, usual, reason)
	f.cautious = true
	return f
}

// trusted returns a row that is on if the driver passes all of some probes.
func trusted(name string, fact *layout.Fact, reason string, probes ...string) feature {
	return feature{name: name, fact: fact, possible: true, probes: probes, reason: reason}
}

// suspected returns a row that is on unless the driver passes all of some probes.
func suspected(name string, fact *layout.Fact, reason string, probes ...string) feature {
	f := trusted(name, fact, reason, probes...)
	f.cautious = true
	return f
}

// needing makes a row depend on the state of an earlier one.
func (f feature) needing(state *bool) feature {
	f.needs = state
	return f
}

// requiring limits a row to the devices on which it is possible.
func (f feature) requiring(possible bool, requires string) feature {
	f.possible, f.requires = possible, requires
	return f
}

// provided makes a row that goes by Vulkan usual only if a condition holds, which may depend on earlier rows.
func (f feature) provided(condition func() bool) feature {
	f.usualIf = condition
	return f
}

// settled gives a row a state without its probes, where what Vulkan says is enough.
func (f feature) settled(state bool, where func() bool) feature {
	f.promises = append(f.promises, promise{state, where})
	return f
}

// knownOf keeps a workaround on for a driver whose fault depends on the code around it.
func (f feature) knownOf(thisDriver bool) feature {
	f.known = thisDriver
	return f
}

// table lists every feature. A row follows those that it needs.
func (c *config) table(p *vulkan.PhysicalDevice, d driver) []feature {
	var rows []feature
	add := func(group backend.FeatureGroup, tables ...[]feature) {
		for _, f := range slices.Concat(tables...) {
			f.group = cmp.Or(f.group, group)
			rows = append(rows, f)
		}
	}
	add(backend.Capability, c.shaderFeatures(p), c.floatFeatures(p, d), c.imageFeatures(p), c.runtimeFeatures(p))
	add(backend.Tuning, c.tuning(p, tunedFor(p, d)))
	add(backend.Workaround, c.workarounds(p.Real(), d))
	add(backend.Debugging, c.debugFeatures(p))
	return rows
}

// Features lists every feature, with no state.
func Features() []backend.Feature {
	var list []backend.Feature
	for _, f := range new(config).table(new(vulkan.PhysicalDevice), driver{}) {
		list = append(list, f.describe())
	}
	return list
}

func (f *feature) describe() backend.Feature {
	return backend.Feature{Name: f.name, Group: f.group, Reason: f.reason, Requires: f.requires, Basis: f.basis, Probes: f.probes}
}

// configure decides every feature, except that probes wait until their answers are needed.
func (a *adapter) configure(imitated *profile.Profile, s switches) {
	p, c := a.physical, &a.config
	a.prober = newProber(a)
	defaults := new(config).table(p.Real(), identify(p))
	rows := c.table(p, s.driver(p))
	for i := range rows {
		defaults[i].apply(a.prober)
		f := &rows[i]
		wanted, switched := s.wants(f)
		imposed, isImposed := profileWants(imitated, f)
		switch {
		case switched:
			f.usual, f.basis = wanted, backend.BySwitch
		case isImposed:
			f.usual, f.basis = imposed, backend.ByProfile
		}
		f.apply(a.prober)
		if s.wanted[f.name] && !f.available() {
			log.Noticef("%s: %s cannot have %s", settings.Features.Name, p.Name, f.name)
		}
	}
	c.Provisional = a.prober.provisional()
	c.FullCheck = settings.Check.Get() != ""
	c.DisabledPasses = strings.Join(s.disabledPasses, ",")
	a.info.Features = func() []backend.Feature { return a.listFeatures(rows, defaults) }
}

func (f *feature) available() bool { return f.possible && (f.needs == nil || *f.needs) }

// probed reports whether the row is left to its probes.
func (f *feature) probed() bool { return f.available() && f.basis == "" }

// apply sets the row's state or fact.
func (f *feature) apply(p *prober) {
	if f.basis == backend.ByVulkan && f.usualIf != nil {
		f.usual = f.usualIf()
	}
	for _, promised := range f.promises {
		if f.basis == "" && promised.holds() {
			f.usual, f.basis = promised.state, backend.ByVulkan
		}
	}
	switch {
	case f.probed():
		*f.fact = p.fact(f)
	case f.fact != nil:
		*f.fact = layout.Known(f.usual && f.available())
	default:
		*f.state = f.usual && f.available()
	}
}

// outcome returns the state of a row that has been applied, and what decided it.
func (f *feature) outcome(p *prober) (on bool, basis backend.Basis) {
	switch {
	case f.probed():
		return p.decide(f)
	case !f.possible:
		return false, backend.ByVulkan
	case f.basis == "":
		// What it needs is off, and has a row that says why.
		return false, backend.ByDefault
	}
	return f.usual && f.available(), f.basis
}

func (a *adapter) listFeatures(rows, defaults []feature) []backend.Feature {
	list := make([]backend.Feature, len(rows))
	for i := range rows {
		list[i] = rows[i].describe()
		list[i].Enabled, list[i].Basis = rows[i].outcome(a.prober)
		list[i].Default, _ = defaults[i].outcome(a.prober)
		// Vulkan and the driver's name say the same for both tables, unless a profile stands between.
		decidedAtOnce := list[i].Basis == backend.ByVulkan || list[i].Basis == backend.ByName
		if a.info.Profile != "" && decidedAtOnce && (rows[i].possible != defaults[i].possible || rows[i].usual != defaults[i].usual) {
			list[i].Basis = backend.ByProfile
		}
	}
	return list
}
