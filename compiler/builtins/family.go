package builtins

import (
	"slices"
	"strings"
	"sync"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// family is a row of the library's tables: built-in functions that share their
// prototypes and the code that writes their bodies.
type family struct {
	// names is separated by spaces, and prototypes by semicolons; see parsePrototype.
	names, prototypes string
	// The generic type T ranges over bases and lanes, less what the target lacks.
	bases []ir.Base
	lanes []uint8
	body  body
	// needs, if set, says which targets have the family.
	needs requirement
}

// body writes a function that has the arguments a, and returns its result or nil.
type body func(e *emitter, a []*ir.Value) *ir.Value

type requirement func(*layout.Target) bool

func define(names, prototypes string, bases []ir.Base, lanes []uint8, b body) family {
	return family{names: names, prototypes: prototypes, bases: bases, lanes: lanes, body: b}
}

// plain defines functions that have no generic type.
func plain(names, prototypes string, b body) family {
	return define(names, prototypes, onlyInt, scalar, b)
}

// where restricts families to the targets that meet a requirement.
func where(needs requirement, families ...family) []family {
	for i := range families {
		families[i].needs = needs
	}
	return families
}

var (
	scalar    = []uint8{1}
	anyLanes  = []uint8{1, 2, 3, 4, 8, 16}
	evenLanes = []uint8{2, 4, 8, 16}

	onlyInt    = []ir.Base{ir.BaseInt}
	onlyUInt   = []ir.Base{ir.BaseUInt}
	onlyHalf   = []ir.Base{ir.BaseHalf}
	onlyFloat  = []ir.Base{ir.BaseFloat}
	onlyDouble = []ir.Base{ir.BaseDouble}
	ints32     = []ir.Base{ir.BaseInt, ir.BaseUInt}
	ints64     = []ir.Base{ir.BaseLong, ir.BaseULong}
	signedInts = []ir.Base{ir.BaseChar, ir.BaseShort, ir.BaseInt, ir.BaseLong}
	numbers    = []ir.Base{
		ir.BaseChar, ir.BaseUChar, ir.BaseShort, ir.BaseUShort, ir.BaseInt, ir.BaseUInt, ir.BaseLong, ir.BaseULong,
		ir.BaseHalf, ir.BaseFloat, ir.BaseDouble,
	}
	integers    = numbers[:8]
	floats      = numbers[8:]
	wideFloats  = numbers[9:]
	wideNumbers = []ir.Base{ir.BaseInt, ir.BaseUInt, ir.BaseLong, ir.BaseULong, ir.BaseHalf, ir.BaseFloat, ir.BaseDouble}
)

var catalogue struct {
	once   sync.Once
	byName map[string][]*family
}

func indexFamilies() {
	all := slices.Concat(
		workItemFamilies(), integerFamilies(), bitFamilies(), relationalFamilies(), geometricFamilies(),
		mathsFamilies(), transcendentalFamilies(), approximateFamilies(), loadStoreFamilies(), asyncFamilies(),
		atomicFamilies(), imageFamilies(), workGroupFamilies(), subgroupFamilies(), blockFamilies(),
		dotProductFamilies(), mediaFamilies(), pipeFamilies(), clockFamilies(),
	)
	catalogue.byName = make(map[string][]*family, 2*len(all))
	for i := range all {
		for name := range strings.FieldsSeq(all[i].names) {
			catalogue.byName[name] = append(catalogue.byName[name], &all[i])
		}
	}
}

func familiesOf(name string) []*family {
	catalogue.once.Do(indexFamilies)
	if families := catalogue.byName[name]; families != nil {
		return families
	}
	return conversionFamilies(name)
}

func (l *Library) hasBase(base ir.Base) bool {
	t := typeOf(base)
	return t.Kind != ir.KindFloat || base == ir.BaseFloat || l.target.FloatOf(int(t.Bits)).Supported
}

func typeOf(base ir.Base) ir.Type { return ir.CType{Base: base, Lanes: 1}.Type() }

func (l *Library) appendForms(forms []*ir.Builtin, name string, f *family) []*ir.Builtin {
	if f.needs != nil && !f.needs(&l.target) {
		return forms
	}
	for text := range strings.SplitSeq(f.prototypes, ";") {
		for _, proto := range parsePrototype(text).inEachSpace(l.opts.GenericAddressSpace) {
			for _, base := range f.bases {
				if !l.hasBase(base) {
					continue
				}
				for _, lanes := range f.lanes {
					generic := ir.CType{Base: base, Lanes: lanes}
					result, params := proto.instantiate(generic)
					// T(T, S) repeats T(T, T) for scalars.
					if lanes == 1 && slices.ContainsFunc(forms, func(b *ir.Builtin) bool { return slices.Equal(b.Params, params) }) {
						continue
					}
					forms = append(forms, l.newForm(&ir.Builtin{Name: name, Params: params, Result: result}, generic, f.body))
				}
			}
		}
	}
	return forms
}

func (l *Library) newForm(form *ir.Builtin, generic ir.CType, write body) *ir.Builtin {
	form.Func = &ir.Func{Name: form.Name, Result: form.Result.Type(), Params: make([]ir.Type, len(form.Params)), BuiltIn: true}
	for i, p := range form.Params {
		form.Func.Params[i] = p.Type()
	}
	form.Func.Emit = func(b *ir.Builder) {
		b.Return(write(&emitter{Builder: b, lib: l, form: form, generic: generic}, b.Params))
	}
	return form
}
