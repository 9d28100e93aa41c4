package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"scoria/compiler/clspv"
	"scoria/compiler/layout"
	"scoria/compiler/openclc"
	"scoria/compiler/spirv/spv"
)

// clspvToolchain runs clspv. Its modules load even where it cannot be run.
type clspvToolchain struct {
	*Compiler
	caps Capabilities
	// driver is nil unless clspv is chosen and installed, and then unavailable says why.
	driver      *clspv.Driver
	unavailable error
}

func newClspvToolchain(c *Compiler) *clspvToolchain {
	t := &clspvToolchain{Compiler: c}
	if c.config.Backend != Clspv {
		t.unavailable = errors.New("objects that clspv compiled can be linked only with SCORIA_COMPILER=clspv")
		return t
	}
	var err error
	if t.driver, err = clspv.Find(c.config.ClspvPath); err != nil {
		t.unavailable = errorf(NotAvailable, "%v", err)
	}
	// A device without a compiler, or without long, has the embedded profile, where long is an extension.
	reported := c.target
	reported.Embedded = reported.Embedded || err != nil || !reported.Int64
	t.caps = clspvCapabilities(&reported, c.config.Extensions)
	t.caps.Available = err == nil
	return t
}

func (t *clspvToolchain) capabilities() *Capabilities { return &t.caps }

// clspvOutput is the result of one run of clspv.
type clspvOutput struct {
	Code []byte
	Log  string
}

// notForClspv are the options that it does not know, or that it gets anyway.
var notForClspv = []string{
	"-cl-strict-aliasing", "-cl-no-signed-zeroes", "-cl-kernel-arg-info", "-g",
	"-cl-uniform-work-group-size", "-cl-arm-non-uniform-work-group-size",
}

// commonArgs returns the arguments that compiling and linking have in common.
func (t *clspvToolchain) commonArgs(o *options) []string {
	args := clspv.Flags(&t.target)
	if o.version != openclc.CL30 {
		args = slices.DeleteFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-enable-feature-macros=") })
	}
	if o.version == openclc.CL20 {
		args = append(args, "-inline-entry-points")
	}
	for _, word := range o.kept {
		if !slices.Contains(notForClspv, word) && !slices.Contains(args, word) {
			args = append(args, word)
		}
	}
	return args
}

// preprocessorArgs returns -D and -I as clspv takes them. It runs in another
// folder, so the paths are absolute, and the present folder is among them.
func preprocessorArgs(o *options) (args []string) {
	var macros []openclc.Macro
	for _, m := range o.macros {
		if macros = slices.DeleteFunc(macros, func(old openclc.Macro) bool { return old.Name == m.Name }); !m.Undefine {
			macros = append(macros, m)
		}
	}
	for _, m := range macros {
		args = append(args, "-D"+m.Name+"="+m.Value)
	}
	for _, dir := range append(slices.Clip(o.includeDirs), ".") {
		if dir, err := filepath.Abs(dir); err == nil {
			args = append(args, "-I"+dir)
		}
	}
	return args
}

// runEntry is the place in the cache for one run of this clspv.
func (t *clspvToolchain) runEntry(args []string, inputs ...[]byte) entry[clspvOutput] {
	info, err := os.Stat(t.driver.Path)
	if err != nil {
		return entry[clspvOutput]{}
	}
	return t.shelves.clspvOutput.entry(t.Compiler, append([][]byte{fileIdentity(info), fmt.Appendf(nil, "%q", args)}, inputs...)...)
}

func (*clspvToolchain) compileIL(*IL, *options) (*unit, error) {
	return nil, errorf(InvalidOperation, "SPIR-V programs need the built-in compiler")
}

func (t *clspvToolchain) compileSource(source string, o *options, headers map[string]string) (*unit, string, error) {
	if t.unavailable != nil {
		return nil, "", t.unavailable
	}
	args := append(t.commonArgs(o), preprocessorArgs(o)...)
	// Only clspv knows which files a source includes, so then this step always
	// runs. Linking is the slow step, and its key is the bitcode.
	var cached entry[clspvOutput]
	if !strings.Contains(strings.NewReplacer("\\\n", "", "\\\r\n", "").Replace(source), "include") {
		cached = t.runEntry(args, []byte(source))
	}
	out := cached.load()
	if out == nil {
		out = new(clspvOutput)
		var err error
		if out.Code, out.Log, err = t.driver.Compile(source, headers, args); err != nil {
			t.dumpFailure(source, out.Log)
			return nil, out.Log, err
		}
		cached.save(out)
	}
	return newUnit(tagClspvBitcode, o, out.Code), out.Log, nil
}

func (t *clspvToolchain) link(kind Kind, units []*unit) (*Program, string, error) {
	if len(units) == 1 && units[0].format == tagClspvModule && kind == Executable {
		p, err := t.load(units[0])
		return p, "", err
	}
	if t.unavailable != nil {
		return nil, "", t.unavailable
	}
	if kind == Library {
		return t.newProgram(kind, units), "", nil
	}
	o := commonOptions(units)
	var objects [][]byte
	for _, u := range units {
		objects = append(objects, u.code)
	}
	args := t.commonArgs(o)
	cached := t.runEntry(args, objects...)
	out := cached.load()
	hit := out != nil
	if !hit {
		out = new(clspvOutput)
		var err error
		if out.Code, out.Log, err = t.driver.Link(objects, args); err != nil {
			return nil, out.Log, err
		}
	}
	u := newUnit(tagClspvModule, o, out.Code)
	p, err := t.load(u)
	if err != nil {
		return nil, out.Log, fmt.Errorf("clspv's output cannot be used: %w", err)
	}
	if !hit {
		cached.save(out)
	}
	return p, out.Log, nil
}

// commonOptions returns the options that all units were compiled with, and the newest of their languages.
func commonOptions(units []*unit) *options {
	shared := slices.DeleteFunc(slices.Clone(units[0].options.kept), isStandard)
	var newest openclc.Version
	for _, u := range units {
		shared = slices.DeleteFunc(shared, func(word string) bool { return !slices.Contains(u.options.kept, word) })
		newest = max(newest, cmp.Or(u.options.version, openclc.CL12))
	}
	common := &options{}
	for _, word := range shared {
		common.setSwitch(word)
	}
	common.setVersion(newest)
	return common
}

// load makes an executable of a Vulkan module.
func (t *clspvToolchain) load(u *unit) (*Program, error) {
	words, err := spv.Words(u.code)
	if err != nil {
		return nil, err
	}
	p := t.newProgram(Executable, []*unit{u})
	p.dumpSPIRV("clspv", words)
	module, err := clspv.Read(words, &t.target)
	if err != nil {
		return nil, err
	}
	// A module that was compiled ahead of time has no options, and speaks for itself.
	if o := u.options; len(o.kept) > 0 {
		for _, s := range module.Signatures {
			s.NonUniformGroups = (o.version >= openclc.CL20 || o.has(nonUniformGroups)) && !o.has(uniformGroups)
		}
	}
	p.summary = summary{Kernels: module.Signatures, Globals: module.Globals}
	p.executable = clspvExecutable{module.Kernels, &t.target}
	return p, nil
}

// clspvExecutable has one form of each kernel, which serves every variant once its images are adapted.
type clspvExecutable struct {
	kernels []*layout.Kernel
	target  *layout.Target
}

// usage cannot tell which sampler goes with which image, nor whether groups matter.
func (e clspvExecutable) usage(index int) (layout.Usage, error) {
	k := e.kernels[index]
	usage := layout.Usage{Prints: k.Printf != nil}
	for _, d := range k.Descriptors {
		switch {
		case d.Source == layout.LiteralSampler:
			usage.FiltersAlways = usage.FiltersAlways || layout.SamplerBits(d.Index)&layout.FilterLinear != 0
		case d.Kind == layout.SamplerState:
			usage.Samplers = append(usage.Samplers, int(d.Index))
		case d.Kind == layout.SampledImage:
			usage.FilteredImages = append(usage.FilteredImages, int(d.Index))
		}
	}
	return usage, nil
}

func (e clspvExecutable) lower(index int, variant layout.Variant) (*layout.Kernel, error) {
	return clspv.AdaptImages(e.kernels[index], e.target, variant)
}
