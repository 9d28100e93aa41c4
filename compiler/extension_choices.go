package compiler

import (
	"slices"
	"strings"
	"unicode"
)

// ExtensionChoices has the extensions that the user has added, as true, or hidden, as false.
type ExtensionChoices map[string]bool

// companions are names that mean nothing without an extension, and so follow it.
var companions = map[string][]string{
	"cl_khr_fp64":            {"cl_amd_fp64", "__opencl_c_fp64"},
	"cl_khr_3d_image_writes": {"__opencl_c_3d_image_writes"},
	"cl_khr_kernel_clock": {
		"__opencl_c_kernel_clock_scope_device", "__opencl_c_kernel_clock_scope_work_group", "__opencl_c_kernel_clock_scope_sub_group",
	},
	"cl_intel_subgroups": {"cl_intel_subgroups_char", "cl_intel_subgroups_short", "cl_intel_subgroups_long"},
}

// ParseExtensionChoices reads a list such as "+a,-b". A name without a sign is added.
func ParseExtensionChoices(list string) ExtensionChoices {
	choices := ExtensionChoices{}
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		name, hidden := strings.CutPrefix(item, "-")
		name = strings.TrimPrefix(name, "+")
		choices[name] = !hidden
		for _, companion := range companions[name] {
			choices[companion] = !hidden
		}
	}
	return choices
}

// Apply returns what is listed by default and not hidden, and what is added of the unlisted, sorted.
func (c ExtensionChoices) Apply(listed, unlisted []Named) []Named {
	hidden := func(n Named) bool {
		added, chosen := c[n.Name]
		return chosen && !added
	}
	chosen := slices.DeleteFunc(slices.Clone(listed), hidden)
	for _, n := range unlisted {
		if c[n.Name] {
			chosen = append(chosen, n)
		}
	}
	slices.SortFunc(chosen, func(a, b Named) int { return strings.Compare(a.Name, b.Name) })
	return chosen
}
