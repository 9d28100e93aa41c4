package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
)

// A figure is a sum of statistics, under the names that drivers give them. No driver has two that mean the same.
type figure struct {
	title      string
	plus, less []string
}

var figures = []figure{
	{"Instructions", []string{"instructions", "instruction count", "inst group count"}, []string{"nops count"}},
	{"Registers", []string{"vgprs", "gprs", "number of gprs", "registers used", "register count", "temp count"}, nil},
	{"Spills", []string{"spills", "spill count", "spills to memory", "spilled vgprs", "spilled sgprs", "tmu spills", "stp count"}, nil},
}

// of returns "-" for a figure that the driver does not give.
func (f figure) of(statistics map[string]float64) string {
	sum, given := 0.0, false
	for name, value := range statistics {
		switch name = strings.ToLower(name); {
		case slices.Contains(f.plus, name):
			sum, given = sum+value, true
		case slices.Contains(f.less, name):
			sum -= value
		}
	}
	if !given {
		return "-"
	}
	return plainNumber(sum)
}

func plainNumber(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// printFigures prints a row as soon as it has it, so that a driver's crash follows the last kernel that it survived.
func (c *compilation) printFigures(w io.Writer, kernels []lowered) error {
	device, err := c.adapter.Open()
	if err != nil {
		return err
	}
	defer device.Release()
	for _, f := range figures {
		fmt.Fprint(w, f.title, "  ")
	}
	fmt.Fprintln(w, "Kernel")
	var failures error
	for _, k := range kernels {
		statistics, err := askDriver(c.adapter, device, k, vk.Statistics)
		if err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		for _, f := range figures {
			fmt.Fprintf(w, "%*s  ", len(f.title), f.of(statistics))
		}
		fmt.Fprintln(w, strings.Trim(strconv.Quote(k.Name), `"`))
	}
	return failures
}

func (c *compilation) emitFromDriver(extension string, describe func(*backend.Launch) (string, error)) error {
	if !vk.GivesStatistics(c.adapter) {
		return fmt.Errorf("%s does not show what it compiles: it lacks VK_KHR_pipeline_executable_properties, or %s is off",
			c.adapter.Info().Name, vk.StatisticsFeature)
	}
	device, err := c.adapter.Open()
	if err != nil {
		return err
	}
	defer device.Release()
	return c.emitEach(extension, func(k lowered) (string, error) {
		text, err := askDriver(c.adapter, device, k, describe)
		return fmt.Sprintf("; Kernel %q\n%s", k.Name, text), err
	})
}

// askDriver asks about the pipeline of a usual launch.
func askDriver[T any](adapter backend.Adapter, device backend.Device, k lowered, ask func(*backend.Launch) (T, error)) (answer T, err error) {
	launch, err := usualLaunch(k, adapter.Info())
	if err != nil {
		return answer, err
	}
	if launch.Kernel, err = device.NewKernel(k.Name, k.code); err != nil {
		return answer, err
	}
	defer launch.Kernel.Release()
	return ask(launch)
}

// usualLaunch is one group, of the required size or else of 128 work-items, with nearest samplers and 2 KiB for each local argument.
func usualLaunch(k lowered, device *backend.Info) (*backend.Launch, error) {
	const groupSize, localArgumentSize = 128, 2048
	target, extent := &device.Target, device.MaxGroupExtent
	limit := uint64(target.GroupLimit(k.code))
	local := [3]uint64{min(groupSize, limit, uint64(extent[0])), 1, 1}
	if required := k.RequiredGroupSize; required[0] != 0 {
		local = [3]uint64{uint64(required[0]), uint64(required[1]), uint64(required[2])}
	}
	launch := &backend.Launch{Args: make([]backend.Arg, len(k.Args)), Range: backend.NDRange{Dims: 3, Global: local, Local: local}}
	localMemory := uint64(k.code.LocalSize)
	for i, a := range k.Args {
		switch a.Kind {
		case layout.LocalPointer:
			launch.Args[i].LocalSize = localArgumentSize
			if localMemory+uint64(len(k.Args))*localArgumentSize > uint64(target.MaxLocalMemory) {
				launch.Args[i].LocalSize = layout.PointerAlignment
			}
			localMemory += launch.Args[i].LocalSize
		case layout.Sampler:
			launch.Args[i].Sampler = layout.AddressClampToEdge | layout.FilterNearest
		default:
		}
	}
	tooLong := local[0] > uint64(extent[0]) || local[1] > uint64(extent[1]) || local[2] > uint64(extent[2])
	if tooLong || local[0]*local[1]*local[2] > limit || localMemory > uint64(target.MaxLocalMemory) {
		return nil, fmt.Errorf("kernel %q needs a larger group or more local memory than the device has", k.Name)
	}
	return launch, nil
}

func listStatistics(l *backend.Launch) (string, error) {
	statistics, err := vk.Statistics(l)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, name := range keysOf(statistics) {
		fmt.Fprintf(table, "%s\t%s\n", name, plainNumber(statistics[name]))
	}
	err = table.Flush()
	return text.String(), err
}

// listAssembly leaves out a driver's earlier stages, if it calls one of them assembly.
func listAssembly(l *backend.Launch) (string, error) {
	listings, err := vk.Listings(l)
	if err != nil {
		return "", err
	}
	if len(listings) == 0 {
		return "", errors.New("the Vulkan driver does not show its code")
	}
	isAssembly := func(l vulkan.Listing) bool { return strings.Contains(strings.ToLower(l.Name), "assembly") }
	hasAssembly := slices.ContainsFunc(listings, isAssembly)
	var text strings.Builder
	for _, listing := range listings {
		if isAssembly(listing) || !hasAssembly {
			fmt.Fprintf(&text, "; %s\n%s\n", listing.Name, strings.TrimRight(listing.Text, "\n"))
		}
	}
	return text.String(), nil
}
