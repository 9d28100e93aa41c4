// Package clinfo asks platforms and devices every query that they should answer, and decodes the answers.
package clinfo

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"scoria/tools/cl"
)

// A Property is one answer: a Value, or the Error that came in its place.
type Property struct {
	Name  string `json:"name"`
	Value Value  `json:"value,omitempty"`
	Error string `json:"error,omitempty"`
}

// A Section describes a platform or a device.
type Section struct {
	Name       string     `json:"name"`
	Properties []Property `json:"properties"`
}

// A Platform is a platform with its devices.
type Platform struct {
	Section
	Devices []Section `json:"devices"`
}

// Collect describes every platform that the loader lists.
func Collect() ([]Platform, error) {
	platforms, err := cl.Platforms()
	if err != nil {
		return nil, err
	}
	all := []Platform{}
	for _, platform := range platforms {
		p := Platform{Devices: []Section{}}
		p.Section = describe(platform, cl.PlatformQueries, cl.PLATFORM_NAME, cl.PLATFORM_VERSION, cl.PLATFORM_EXTENSIONS)
		devices, err := platform.Devices(cl.DEVICE_TYPE_ALL)
		if err != nil && cl.CodeOf(err) != cl.DEVICE_NOT_FOUND {
			p.Properties = append(p.Properties, Property{Name: "Devices", Error: err.Error()})
		}
		for _, device := range devices {
			p.Devices = append(p.Devices, describe(device, cl.DeviceQueries, cl.DEVICE_NAME, cl.DEVICE_VERSION, cl.DEVICE_EXTENSIONS))
		}
		all = append(all, p)
	}
	return all, nil
}

func describe(subject cl.Queryable, queries cl.Constants, nameQuery, versionQuery, extensionsQuery uint32) Section {
	// If one of these three fails, the error appears among the properties.
	name, _ := cl.InfoString(subject, nameQuery)
	version, _ := cl.InfoString(subject, versionQuery)
	extensions, _ := cl.InfoString(subject, extensionsQuery)

	section := Section{Name: name}
	asked := map[uint64]bool{} // a query that joined the core has two names
	for _, query := range queries {
		if asked[query.Value] || !offers(version, extensions, query.Origin) {
			continue
		}
		asked[query.Value] = true
		property := Property{Name: query.Name}
		data, err := cl.InfoSlice[byte](subject, uint32(query.Value))
		if err == nil {
			property.Value, err = decode(query.Name, data)
		}
		if err != nil {
			property.Error = err.Error()
		}
		section.Properties = append(section.Properties, property)
	}
	slices.SortFunc(section.Properties, func(a, b Property) int { return strings.Compare(a.Name, b.Name) })
	return section
}

// offers reports whether something with this version string and these extensions has what origin introduced.
func offers(version, extensions, origin string) bool {
	core, ok := strings.CutPrefix(origin, "CL_VERSION_")
	if !ok {
		return slices.Contains(strings.Fields(extensions), origin)
	}
	// Both numbers have one digit, and "OpenCL 3.0 x" sorts after "OpenCL 3.0".
	return core == "1_0" || version >= "OpenCL "+strings.Replace(core, "_", ".", 1)
}

// Failed reports whether any query went unanswered.
func (s Section) Failed() bool {
	return slices.ContainsFunc(s.Properties, func(p Property) bool { return p.Error != "" })
}

// Write prints a header over right-aligned "Key: value" lines. A list has one item to a line.
func (s Section) Write(w io.Writer) {
	// The few names that are longer than this stick out, so that they do not push all values away.
	const width = 50
	fmt.Fprintf(w, "==== %s ====\n", s.Name)
	for _, p := range s.Properties {
		lines := []string{"error: " + p.Error}
		if p.Error == "" {
			lines = p.Value.lines()
		}
		line := fmt.Sprintf("%*s: %s", width, p.Name, strings.Join(lines, "\n"+strings.Repeat(" ", max(width, len(p.Name))+2)))
		fmt.Fprintln(w, strings.TrimRight(line, " "))
	}
}
