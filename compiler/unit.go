package compiler

import (
	"bytes"
	"errors"
	"strings"
	"sync"

	"scoria/compiler/ir"
	"scoria/compiler/openclc"
)

// unit is one translation unit as a binary stores it. It belongs to one Compiler.
type unit struct {
	format        tag
	options       string
	code          []byte
	specConstants map[uint32]uint64

	// The front end runs again only if the cache cannot supply what is asked of the unit.
	mu     sync.Mutex
	module *ir.Module
}

func newUnit(format tag, o *options, code []byte) *unit {
	return &unit{format: format, options: strings.Join(o.kept, " "), code: code}
}

func (c *Compiler) sourceConfig(o *options) *openclc.Config {
	return &openclc.Config{
		Version: o.version, Macros: o.macros, IncludeDirs: o.includeDirs,
		Extensions: c.builtin.names(), Library: c.library(o.library()),
		NoWarnings: o.has(noWarnings), WarningsAsErrors: o.has(warningsAsErrors),
		SinglePrecisionConstant: o.has(singlePrecisionConstant), FastRelaxedMath: o.has(relaxedMath),
		FiniteMathOnly: o.has(finiteMath), UnsafeMath: o.has(unsafeMath), MadEnable: o.has(madEnable),
		UniformWorkGroups: o.has(uniformGroups), EmbeddedProfile: c.target.Embedded,
	}
}

func (c *Compiler) compileSource(source string, o *options, headers map[string]string) (*unit, string, error) {
	config := c.sourceConfig(o)
	config.Headers = headers
	// The preprocessed text stands for the included files, and the source for the lines that warnings quote.
	entry := func(u *unit) entry { return c.entry("unit", u.appendSections(nil), []byte(source)) }
	if c.caching() {
		if text, log, err := openclc.Preprocess(c.config.SourceName, source, config); err == nil {
			if u := newUnit(tagSource, o, []byte(text)); entry(u).load(&log) {
				return u, log, nil
			}
		}
	}
	var text bytes.Buffer
	config.Preprocessed = &text
	module, log, err := c.compileOpenCLC(source, config, o)
	if err != nil {
		c.dumpFailure(source, log)
		return nil, log, firstError(log)
	}
	u := newUnit(tagSource, o, text.Bytes())
	u.module = module
	entry(u).save(log)
	return u, log, nil
}

func (c *Compiler) compileOpenCLC(source string, config *openclc.Config, o *options) (*ir.Module, string, error) {
	module, log, err := openclc.Compile(c.config.SourceName, source, config)
	if err == nil && o.has(nonUniformGroups) && !o.has(uniformGroups) {
		for _, f := range module.Kernels() {
			f.Kernel.NonUniformGroups = true
		}
	}
	return module, log, err
}

func (c *Compiler) compileIL(il *IL, o *options) (*unit, error) {
	if c.config.Backend == Clspv {
		return nil, errorf(InvalidOperation, "SPIR-V programs need the built-in compiler")
	}
	u := newUnit(tagSPIRV, o, il.code)
	u.specConstants = il.values
	_, err := c.translate(u)
	return u, err
}

// translate returns the IR of a unit of source or of OpenCL SPIR-V.
func (c *Compiler) translate(u *unit) (*ir.Module, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.module != nil {
		return u.module, nil
	}
	o, err := parseOptions(u.options, compiling)
	switch {
	case err != nil:
	case u.format == tagSPIRV:
		u.module, err = c.translateSPIRV(u, o)
	case u.format == tagSource:
		// A later release may warn of more, which must not make a stored program fail.
		o.flags = o.flags&^warningsAsErrors | noWarnings
		module, log, failure := c.compileOpenCLC(string(u.code), c.sourceConfig(o), o)
		if failure != nil {
			return nil, errors.New(strings.TrimSpace(log))
		}
		u.module = module
	default:
		err = errors.New("code from clspv cannot be linked with code from the built-in compiler")
	}
	return u.module, err
}
