package compiler

import (
	"bytes"
	"fmt"
	"sync"

	"scoria/compiler/builtins"
	"scoria/compiler/ir"
	"scoria/compiler/openclc"
)

// builtinToolchain is Scoria's own compiler.
type builtinToolchain struct {
	*Compiler
	caps Capabilities

	mu        sync.Mutex
	libraries map[builtins.Options]*builtins.Library
}

func newBuiltinToolchain(c *Compiler) *builtinToolchain {
	return &builtinToolchain{Compiler: c, caps: builtinCapabilities(c.target, c.config.Extensions), libraries: map[builtins.Options]*builtins.Library{}}
}

func (t *builtinToolchain) capabilities() *Capabilities { return &t.caps }

// library returns the built-in functions for some options.
func (t *builtinToolchain) library(options builtins.Options) *builtins.Library {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.libraries[options] == nil {
		t.libraries[options] = builtins.New(t.target, options)
	}
	return t.libraries[options]
}

func (t *builtinToolchain) sourceConfig(o *options) *openclc.Config {
	return &openclc.Config{
		Version: o.version, DeviceVersion: t.caps.API.numbered(), Macros: o.macros, IncludeDirs: o.includeDirs,
		Extensions: t.caps.names(), Library: t.library(o.library()),
		NoWarnings: o.has(noWarnings), WarningsAsErrors: o.has(warningsAsErrors),
		SinglePrecisionConstant: o.has(singlePrecisionConstant), FastRelaxedMath: o.has(relaxedMath),
		FiniteMathOnly: o.has(finiteMath), UnsafeMath: o.has(unsafeMath), MadEnable: o.has(madEnable),
		UniformWorkGroups: o.has(uniformGroups), EmbeddedProfile: t.target.Embedded,
		Truncates: func(bits int) bool { return t.target.FloatOf(bits).Truncates.Holds() },
	}
}

// compiledSource is what the cache keeps of a source that compiled. It is found without
// preprocessing, as in ccache's direct mode, and holds while its dependencies are unchanged.
type compiledSource struct {
	Preprocessed []byte
	Log          string
	Dependencies openclc.Dependencies
}

func (t *builtinToolchain) compileSource(source string, o *options, headers map[string]string) (*unit, string, error) {
	entry := t.shelves.sources.entry(t.Compiler, []byte(source), fmt.Appendf(nil, "%q %#v %q %q", o.kept, o.macros, o.includeDirs, headers))
	if cached := entry.load(); cached != nil && cached.Dependencies.Unchanged() {
		return newUnit(tagSource, o, cached.Preprocessed), cached.Log, nil
	}

	var text bytes.Buffer
	var dependencies openclc.Dependencies
	config := t.sourceConfig(o)
	config.Headers = headers
	config.Preprocessed = &text
	if t.caching() {
		config.Dependencies = &dependencies
	}
	module, log, err := t.runFrontEnd(source, config, o)
	if err != nil {
		t.dumpFailure(source, log)
		return nil, "", err
	}
	entry.save(&compiledSource{text.Bytes(), log, dependencies})
	u := newUnit(tagSource, o, text.Bytes())
	u.module = module
	return u, log, nil
}

func (t *builtinToolchain) runFrontEnd(source string, config *openclc.Config, o *options) (*ir.Module, string, error) {
	module, log, err := openclc.Compile(t.config.SourceName, source, config)
	if err != nil {
		return nil, log, &diagnostics{cause: err, text: log}
	}
	if o.has(nonUniformGroups) && !o.has(uniformGroups) {
		for _, f := range module.Kernels() {
			f.Kernel.NonUniformGroups = true
		}
	}
	askForLines(module, o)
	return module, log, nil
}

func askForLines(module *ir.Module, o *options) {
	for _, f := range module.Kernels() {
		f.Kernel.SourceLines = o.has(sourceLines)
	}
}

func (t *builtinToolchain) compileIL(il *IL, o *options) (*unit, error) {
	u := newUnit(tagSPIRV, o, il.code)
	u.specConstants = il.values
	_, err := t.translate(u)
	return u, err
}

// translate returns the IR of a unit of source or of OpenCL SPIR-V.
func (t *builtinToolchain) translate(u *unit) (_ *ir.Module, err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	switch {
	case u.module != nil:
	case u.format == tagSPIRV:
		if u.module, err = t.translateSPIRV(u); err == nil {
			askForLines(u.module, u.options)
		}
	default:
		config := t.sourceConfig(u.options)
		// A later release may warn of more, which must not make a stored program fail.
		config.NoWarnings = true
		u.module, _, err = t.runFrontEnd(string(u.code), config, u.options)
	}
	return u.module, err
}
