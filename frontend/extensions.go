package frontend

//go:generate go test -run TestExtensionsPageIsCurrent -update

import (
	"maps"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/compiler"
	"scoria/internal/log"
	"scoria/internal/settings"
)

var (
	version1   = compiler.Version{Major: 1}
	icdVersion = compiler.Version{Major: 2, Patch: 1}
)

// Extension is a row of the table of extensions, from which devices take their
// lists and the manual its page.
type Extension struct {
	// Names has one name, or several that the same goes for, separated by spaces.
	Names string
	// Needs says what a device must have, or "" if every device has the extension.
	Needs string
	// Absent says why no device has the extension, or is "" if some do.
	Absent string

	// present is nil for an extension of the language, which is listed wherever the compiler has it.
	present func(*Device) bool
	version compiler.Version
}

func everywhere(*Device) bool { return true }

func importsMemory(kind backend.HandleKind) func(*Device) bool {
	return func(d *Device) bool { return slices.Contains(d.Limits.MemoryImports, kind) }
}

// Extensions returns the table: the extensions that some device has, and then the others.
func Extensions() []Extension {
	return slices.Concat(runtimeExtensions, languageExtensions, absentExtensions)
}

// findExtensions joins the compiler's extensions and the runtime's.
func (d *Device) findExtensions(choices compiler.ExtensionChoices) []compiler.Named {
	list := slices.Clone(d.compiler.Capabilities().Extensions)
	for _, row := range runtimeExtensions {
		for name := range strings.FieldsSeq(row.Names) {
			if row.present(d) && !d.compiles(name) {
				list = append(list, compiler.Named{Name: name, Version: row.version})
			}
		}
	}
	return choices.Apply(list, nil)
}

// noticeIgnoredChoices tells the user of names that cannot be added, and of hidden ones that no device has.
func (d *Device) noticeIgnoredChoices(choices compiler.ExtensionChoices) {
	for _, name := range slices.Sorted(maps.Keys(choices)) {
		isKnown := slices.ContainsFunc(Extensions(), func(row Extension) bool { return slices.Contains(strings.Fields(row.Names), name) })
		switch added := choices[name]; {
		case added && !d.Has(name):
			log.Noticef("%s: ignoring %q, as %s lacks its functions", settings.Extensions.Name, name, d.Limits.Name)
		case !added && !isKnown && !strings.HasPrefix(name, "__opencl_c_"):
			log.Noticef("%s: ignoring %q, which is no extension of Scoria's", settings.Extensions.Name, "-"+name)
		}
	}
}
