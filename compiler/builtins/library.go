// Package builtins is the OpenCL C library: the built-in functions, and the
// replacements for instructions that Vulkan computes less exactly than OpenCL asks.
//
// Each chapter of the library is a table of families. A family's forms are made
// when its name is first asked for, and a form's body when a kernel inlines it.
// Short bodies are written on an ir.Builder, longer ones in OpenCL C (the cl
// folder), and the rarer transcendental functions are read from libclc.
package builtins

import (
	"strings"
	"sync"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv"
)

// Options are the build options that change the library.
type Options struct {
	// UnsafeMath (-cl-unsafe-math-optimizations, which -cl-fast-relaxed-math
	// implies) allows the specification's relaxed accuracy.
	UnsafeMath bool
	// FiniteMath (-cl-finite-math-only, likewise implied) drops the handling of infinities and NaN.
	FiniteMath bool
	// DenormsAreZero drops the handling of denormals.
	DenormsAreZero bool
	// CorrectlyRoundedDivideSqrt is about single precision; double always is.
	CorrectlyRoundedDivideSqrt bool
	// GenericAddressSpace adds the forms that take generic pointers.
	GenericAddressSpace bool
}

// Library is an ir.Library. It caches what it makes, so programs with equal
// options should share one.
type Library struct {
	target layout.Target
	opts   Options

	forms        cache[string, []*ir.Builtin]
	replacements cache[replacementKey, *ir.Func]
	modules      cache[sourceKey, *ir.Module]
	scratch      cache[scratchKey, *ir.Global]
	collectives  cache[collectiveKey, *ir.Native]
	saturating   cache[*ir.Func, *ir.Func]
	libclc       func() (*spirv.Module, error)
}

// New returns the library for a target. It does no work until it is asked for a function.
func New(target layout.Target, opts Options) *Library {
	l := &Library{target: target, opts: opts}
	l.libclc = sync.OnceValues(l.openLibclc)
	return l
}

// privatePrefix starts the names that only the library's own sources may call.
const privatePrefix = "__scoria_"

// Overloads implements ir.Library.
func (l *Library) Overloads(name string) []*ir.Builtin {
	if strings.HasPrefix(name, privatePrefix) {
		return nil
	}
	return l.overloads(name)
}

func (l *Library) overloads(name string) []*ir.Builtin {
	families := familiesOf(name)
	if families == nil {
		return nil
	}
	return l.forms.get(name, func() (forms []*ir.Builtin) {
		for _, f := range families {
			forms = l.appendForms(forms, name, f)
		}
		return forms
	})
}

// cache makes each value once. Making one value may ask for another.
type cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]func() V
}

func (c *cache[K, V]) get(key K, create func() V) V {
	c.mu.Lock()
	entry := c.entries[key]
	if entry == nil {
		if c.entries == nil {
			c.entries = map[K]func() V{}
		}
		entry = sync.OnceValue(create)
		c.entries[key] = entry
	}
	c.mu.Unlock()
	return entry()
}
