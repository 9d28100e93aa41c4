package main

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// extensions are those whose constants and functions Scoria knows.
var extensions = set(`cl_khr_icd cl_khr_fp16 cl_khr_il_program cl_khr_create_command_queue cl_khr_subgroups
	cl_khr_device_uuid cl_khr_pci_bus_info cl_khr_suggested_local_work_size cl_khr_integer_dot_product
	cl_khr_command_buffer cl_khr_semaphore cl_khr_external_semaphore cl_khr_external_semaphore_opaque_fd
	cl_khr_external_semaphore_sync_fd cl_khr_external_memory cl_khr_external_memory_opaque_fd
	cl_khr_external_memory_dma_buf cl_ext_buffer_device_address cl_ext_float_atomics cl_ext_migrate_memobject
	cl_khr_external_memory_android_hardware_buffer cl_arm_import_memory_android_hardware_buffer
	cl_intel_unified_shared_memory
	cl_arm_import_memory cl_arm_import_memory_host cl_arm_import_memory_dma_buf cl_arm_printf
	cl_khr_extended_versioning cl_intel_required_subgroup_size cl_APPLE_SetMemObjectDestructor
	cl_khr_kernel_clock cl_khr_priority_hints cl_ext_immutable_memory_objects
	cl_khr_command_buffer_mutable_dispatch cl_ext_image_requirements_info cl_ext_image_from_buffer`)

// newestVersion is the last core version that Scoria implements.
const newestVersion = "3.1"

// registry is the part of cl.xml that the generator reads.
type registry struct {
	Types []struct {
		Name string `xml:"name"`
		Base string `xml:"type"`
		Text string `xml:",chardata"`
	} `xml:"types>type"`
	Enums []struct {
		Name   string `xml:"name,attr"`
		Value  string `xml:"value,attr"`
		BitPos string `xml:"bitpos,attr"`
	} `xml:"enums>enum"`
	Commands   []command `xml:"commands>command"`
	Features   []feature `xml:"feature"`
	Extensions []feature `xml:"extensions>extension"`

	values map[string]int64
}

type command struct {
	Proto  param   `xml:"proto"`
	Params []param `xml:"param"`
}

type param struct {
	Type string `xml:"type"`
	Name string `xml:"name"`
	// Text is the rest of the declaration: qualifiers, stars, a callback's parameters.
	Text string `xml:",chardata"`
}

func (p param) callback() bool { return strings.Contains(p.Text, "CL_CALLBACK") }
func (p param) stars() int     { return strings.Count(p.Text, "*") + strings.Count(p.Text, "[") }

type named struct {
	Name string `xml:"name,attr"`
}

// A feature is a core version or an extension.
type feature struct {
	Name     string `xml:"name,attr"`
	Number   string `xml:"number,attr"`
	Requires []struct {
		Comment  string  `xml:"comment,attr"`
		Enums    []named `xml:"enum"`
		Commands []named `xml:"command"`
	} `xml:"require"`
}

func readRegistry(path string) (*registry, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r := &registry{values: map[string]int64{}}
	if err := xml.Unmarshal(text, r); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, e := range r.Enums {
		if bit, err := strconv.Atoi(e.BitPos); err == nil {
			r.values[e.Name] = 1 << bit
		} else if v, err := strconv.ParseInt(e.Value, 0, 64); err == nil {
			r.values[e.Name] = v
		}
	}
	return r, nil
}

// implemented returns the core versions and extensions that Scoria knows.
func (r *registry) implemented() []feature {
	return slices.DeleteFunc(slices.Concat(r.Features, r.Extensions), func(f feature) bool {
		return !extensions[f.Name] && (f.Number == "" || f.Number > newestVersion)
	})
}

// constants returns the names that the registry lists under a heading. Of names
// with one value it keeps the first, which is the core one.
func (r *registry) constants(heading string) []string {
	mentions := regexp.MustCompile(`(^| )` + heading + `( |$)`)
	var names []string
	seen := map[int64]bool{}
	for _, f := range r.implemented() {
		for _, req := range f.Requires {
			for _, e := range req.Enums {
				if v, ok := r.values[e.Name]; ok && !seen[v] && mentions.MatchString(req.Comment) {
					seen[v] = true
					names = append(names, e.Name)
				}
			}
		}
	}
	return names
}

// scalars maps the registry's basic types to Go's.
var scalars = map[string]string{
	"cl_int": "int32", "int": "int32", "cl_uint": "uint32", "unsigned int": "uint32",
	"cl_ulong": "uint64", "size_t": "uint64",
}

// scalar returns the Go integer type that is passed as the C type is.
func (r *registry) scalar(name string) string {
	if s, ok := scalars[name]; ok {
		return s
	}
	for _, t := range r.Types {
		if t.Name == name && t.Base != "" && !strings.Contains(t.Text, "*") {
			return r.scalar(t.Base)
		}
	}
	return "uintptr"
}

// readSlots returns the names of the dispatch table's slots, in order.
func readSlots(path string) ([]string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	slots := slotsIn(text)
	if len(slots) == 0 {
		return nil, fmt.Errorf("%s declares no dispatch table", path)
	}
	return slots, nil
}

func slotsIn(header []byte) (slots []string) {
	_, table, _ := bytes.Cut(header, []byte("struct _cl_icd_dispatch {"))
	// A slot may be declared twice, under opposite conditions.
	for _, m := range regexp.MustCompile(`\b(cl[A-Z][A-Za-z0-9]+);`).FindAllSubmatch(table, -1) {
		if name := string(m[1]); !slices.Contains(slots, name) {
			slots = append(slots, name)
		}
	}
	return slots
}
