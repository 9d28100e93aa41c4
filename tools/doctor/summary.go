package doctor

import (
	"fmt"
	"slices"
	"strings"

	"scoria/backend/vk/probe"
)

// summary returns what a reader needs first: what is wrong and how to mend it, and then each device in a few lines.
func (r *Report) summary() []section {
	problems, warnings := section{title: "Problems"}, section{title: "Warnings"}
	for _, c := range r.Checks {
		remark := c.Name + ": " + c.Detail + "\n" + c.Fix
		switch c.Level {
		case Problem:
			problems.remarks = append(problems.remarks, remark)
		case Warning:
			warnings.remarks = append(warnings.remarks, remark)
		case OK:
		}
	}
	var devices []section
	for i, d := range r.Devices {
		for _, f := range d.Findings {
			if bad(f.Scoria) {
				problems.remarks = append(problems.remarks, fmt.Sprintf("Device %d fails the probe %s", i, f.remark()))
			}
		}
		devices = append(devices, section{title: fmt.Sprintf("Device %d: %s", i, d.Name), remarks: d.summary()})
	}
	return slices.Concat([]section{problems, warnings}, devices)
}

func (d *Device) summary() []string {
	lines := []string{"Vulkan driver: " + d.Driver}
	var absent, right, faults, liberties []string
	for _, f := range d.Features {
		if f.Support == Absent {
			absent = append(absent, f.Name)
		}
	}
	for _, f := range d.Findings {
		if f.Scoria.Verdict == probe.Right {
			right = append(right, f.Name)
		}
		switch {
		case bad(f.Scoria):
		case f.Driver.Verdict == probe.Allowed:
			liberties = append(liberties, f.Name)
		case bad(f.Driver):
			faults = append(faults, f.Name)
		}
	}
	if len(d.Findings) > 0 {
		lines = append(lines, fmt.Sprintf("Probes that pass with Scoria: %d", len(right)))
	}
	list := func(title string, names []string) {
		if len(names) > 0 {
			lines = append(lines, title+": "+wrapped(names, len(title)))
		}
	}
	list("Faults of the driver that kernels do not meet", faults)
	list("Shortfalls that Vulkan allows", liberties)
	list("Not offered", absent)
	return lines
}

// wrapped joins names into lines that fit a terminal, the first of which starts at a column.
func wrapped(names []string, column int) string {
	const width = 94
	var text strings.Builder
	for i, name := range names {
		if i < len(names)-1 {
			name += ","
		}
		switch {
		case column+len(name) > width:
			text.WriteString("\n")
			column = 0
		case i > 0:
			text.WriteString(" ")
		}
		text.WriteString(name)
		column += len(name) + 1
	}
	return text.String()
}
