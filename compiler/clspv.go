package compiler

import (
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

// clspvArgs returns the arguments that compiling and linking have in common.
func (c *Compiler) clspvArgs(o *options) []string {
	args := clspv.Flags(&c.target)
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

// clspvEntry is the place in the cache for one run of this clspv.
func (c *Compiler) clspvEntry(args []string, inputs ...[]byte) entry {
	info, err := os.Stat(c.clspv.Path)
	if err != nil {
		return entry{}
	}
	return c.entry("clspv", append([][]byte{fileIdentity(info), fmt.Appendf(nil, "%q", args)}, inputs...)...)
}

func (c *Compiler) requireClspv() error {
	switch {
	case c.clspvMissing != nil:
		return errorf(NotAvailable, "%v", c.clspvMissing)
	case c.clspv == nil:
		return errors.New("objects that clspv compiled can be linked only with SCORIA_COMPILER=clspv")
	}
	return nil
}

func (c *Compiler) compileWithClspv(source string, o *options, headers map[string]string) (*unit, string, error) {
	if err := c.requireClspv(); err != nil {
		return nil, "", err
	}
	args := append(c.clspvArgs(o), preprocessorArgs(o)...)
	// Only clspv knows which files a source includes, so then this step always
	// runs. Linking is the slow step, and its key is the bitcode.
	var cached entry
	if !strings.Contains(strings.NewReplacer("\\\n", "", "\\\r\n", "").Replace(source), "include") {
		cached = c.clspvEntry(args, []byte(source))
	}
	var out clspvOutput
	if !cached.load(&out) {
		var err error
		if out.Code, out.Log, err = c.clspv.Compile(source, headers, args); err != nil {
			c.dumpFailure(source, out.Log)
			return nil, out.Log, err
		}
		cached.save(out)
	}
	return newUnit(tagClspvBitcode, o, out.Code), out.Log, nil
}

func (c *Compiler) linkWithClspv(kind Kind, units []*unit) (*Program, string, error) {
	if len(units) == 1 && units[0].format == tagClspvModule && kind == Executable {
		p, err := c.loadClspv(units[0])
		return p, "", err
	}
	if err := c.requireClspv(); err != nil {
		return nil, "", err
	}
	if kind == Library {
		return c.newProgram(kind, units), "", nil
	}
	o, err := commonOptions(units)
	if err != nil {
		return nil, "", err
	}
	var objects [][]byte
	for _, u := range units {
		objects = append(objects, u.code)
	}
	args := c.clspvArgs(o)
	cached := c.clspvEntry(args, objects...)
	var out clspvOutput
	hit := cached.load(&out)
	if !hit {
		if out.Code, out.Log, err = c.clspv.Link(objects, args); err != nil {
			return nil, out.Log, err
		}
	}
	u := newUnit(tagClspvModule, o, out.Code)
	p, err := c.loadClspv(u)
	if err != nil {
		return nil, out.Log, fmt.Errorf("clspv's output cannot be used: %w", err)
	}
	if !hit {
		cached.save(out)
	}
	return p, out.Log, nil
}

// commonOptions returns the options that all units were compiled with, and the newest of their languages.
func commonOptions(units []*unit) (*options, error) {
	standard, shared := "-cl-std=CL1.0", strings.Fields(units[0].options)
	for _, u := range units {
		words, own := strings.Fields(u.options), "-cl-std=CL1.2"
		if i := slices.IndexFunc(words, isStandard); i >= 0 {
			own = words[i]
		}
		standard = max(standard, own)
		shared = slices.DeleteFunc(shared, func(word string) bool { return !slices.Contains(words, word) })
	}
	return parseOptions(strings.Join(append(shared, standard), " "), compiling)
}

// loadClspv makes an executable of a Vulkan module.
func (c *Compiler) loadClspv(u *unit) (*Program, error) {
	o, err := parseOptions(u.options, compiling)
	if err != nil {
		return nil, err
	}
	words, err := spv.Words(u.code)
	if err != nil {
		return nil, err
	}
	p := c.newProgram(Executable, []*unit{u})
	p.dumpSPIRV("clspv", words)
	module, err := clspv.Read(words, &c.target)
	if err != nil {
		return nil, err
	}
	// A module that was compiled ahead of time has no options, and speaks for itself.
	if u.options != "" {
		for _, s := range module.Signatures {
			s.NonUniformGroups = (o.version >= openclc.CL20 || o.has(nonUniformGroups)) && !o.has(uniformGroups)
		}
	}
	p.summary = summary{module.Signatures, module.Globals}
	p.lower = func(index int, _ layout.Variant) (*layout.Kernel, error) { return module.Kernels[index], nil }
	return p, nil
}
