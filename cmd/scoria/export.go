package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/backend/vk/probe"
	"scoria/compiler/spirv/spv"
	"scoria/internal/capture"
	"scoria/internal/settings"
	"scoria/tools/export"
	"scoria/tools/icd"
)

func init() { register(newExportCommand) }

// exportFlags are the flags of scoria export.
type exportFlags struct {
	output, format, probe               string
	device, compiler, profile, features string
	asCaptured                          bool
}

// exportFormats has what --format can write, and formatOfExtension the names of files that ask for one.
var (
	exportFormats = map[string]func(*export.Reproducer, io.Writer) error{
		"c": (*export.Reproducer).WriteC, "amber": (*export.Reproducer).WriteAmber,
		"spirv": func(r *export.Reproducer, w io.Writer) error {
			_, err := w.Write(spv.Bytes(r.SPIRV))
			return err
		},
	}
	formatOfExtension = map[string]string{".amber": "amber", ".spv": "spirv"}
)

func newExportCommand() *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{
		Use:   "export {FINDING | CAPTURE | --probe NAME} [-o OUT]",
		Short: "Write a reproducer that needs only Vulkan",
		Long: `Turn a finding's folder, a capture or one of doctor's probes into one file for the
maintainer of a Vulkan driver: a C program that prints the expected values and those
that it got, or a script for Amber. The shader is the one that Scoria would give the
device. The driver does not compile or run it here, so it may be one that crashes.

A capture is exported with the settings of the flags and of the environment. A finding
starts from the features, profile and compiler under which it was found.`,
		Example: `  scoria export blur-1.capture --features=-workarounds -o blur.c
  cc blur.c -o blur -lvulkan && ./blur
  scoria export --probe fma --features=-device-addresses -o fma.amber`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || (len(args) == 1) == (f.probe != "") {
				return errors.New("export takes one finding or capture, or else --probe")
			}
			return nil
		},
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "-", "write to this `file`, or - for standard output")
	flags.StringVar(&f.format, "format", "", "c, amber or spirv (default: amber for OUT.amber, spirv for OUT.spv, else c)")
	flags.StringVar(&f.probe, "probe", "", "export the probe of this `name`")
	flags.StringVar(&f.device, "device", "", "the device: an index, or part of its name or its driver's (default: the captured one, else 0)")
	flags.StringVar(&f.compiler, "compiler", "", "as "+settings.Compiler.Name)
	flags.StringVar(&f.profile, "profile", "", "as "+settings.Profile.Name)
	flags.StringVar(&f.features, "features", "", "switches to add to "+settings.Features.Name)
	flags.BoolVar(&f.asCaptured, "as-captured", false, "start from the capture's features, profile and compiler (default: true for a finding)")
	cmd.MarkFlagsMutuallyExclusive("probe", "as-captured")
	completeFlag(cmd, "format", keysOf(exportFormats))
	completeFlag(cmd, "compiler", keysOf(backends))
	completeFlag(cmd, "probe", probeNames())
	return cmd
}

func (f *exportFlags) run(cmd *cobra.Command, args []string) (err error) {
	write := exportFormats[cmp.Or(f.format, formatOfExtension[filepath.Ext(f.output)], "c")]
	if write == nil {
		return fmt.Errorf("--format %q is not one of c, amber and spirv", f.format)
	}
	var r *export.Reproducer
	if f.probe != "" {
		r, err = f.ofProbe()
	} else {
		r, err = f.ofCapture(args[0], cmd.Flags().Changed("as-captured"))
	}
	if err != nil {
		return err
	}
	// Nothing is written unless all can be.
	var text bytes.Buffer
	if err := write(r, &text); err != nil {
		return err
	}
	if f.output == "-" {
		_, err = text.WriteTo(cmd.OutOrStdout())
		return err
	}
	return os.WriteFile(f.output, text.Bytes(), 0o666)
}

func (f *exportFlags) ofProbe() (*export.Reproducer, error) {
	p, err := probe.Find(f.probe)
	if err != nil {
		return nil, fmt.Errorf("%w; 'scoria doctor --verbose' lists them", err)
	}
	f.features = p.Bare + "," + f.features
	adapter, err := f.adapter(&capture.Device{})
	if err != nil {
		return nil, err
	}
	return export.FromProbe(p, adapter)
}

func (f *exportFlags) ofCapture(path string, chosen bool) (*export.Reproducer, error) {
	const ofFinding = "finding.capture"
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, ofFinding)
	}
	if !chosen {
		f.asCaptured = filepath.Base(path) == ofFinding
	}
	if f.output != "-" && isSameFile(f.output, path) {
		return nil, fmt.Errorf("the output would overwrite %s", path)
	}
	c, err := capture.Load(path)
	if err != nil {
		return nil, err
	}
	adapter, err := f.adapter(&c.Device)
	if err != nil {
		return nil, err
	}
	r, err := export.FromCapture(c, adapter)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be exported: %s", path, export.Printable(err.Error()))
	}
	return r, nil
}

func isSameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// adapter returns the chosen device, with the settings that the flags and the capture ask for.
func (f *exportFlags) adapter(captured *capture.Device) (backend.Adapter, error) {
	if f.asCaptured {
		f.profile, f.compiler = cmp.Or(f.profile, captured.Profile), cmp.Or(f.compiler, captured.Compiler)
	}
	if err := icd.Setenv([]string{settings.Compiler.Name + "=" + cmp.Or(f.compiler, settings.Compiler.Get())}); err != nil {
		return nil, err
	}
	if _, err := settings.Compiler.Choice(); err != nil {
		return nil, err
	}
	options := vk.OptionsFromSettings()
	options.Profile = cmp.Or(f.profile, options.Profile)
	switches := []string{options.Features}
	if f.asCaptured {
		survey := options
		survey.NoProbes = true
		usual, err := f.choose(survey, captured.Name)
		if err != nil {
			return nil, err
		}
		switches = append(switches, capturedSwitches(captured.Features, usual.Info().Features(), f.features)...)
	}
	options.Features = strings.Join(append(switches, f.features), ",")
	return f.choose(options, captured.Name)
}

func (f *exportFlags) choose(options vk.Options, captured string) (backend.Adapter, error) {
	adapters, err := options.Adapters()
	if err != nil {
		return nil, err
	}
	index, err := strconv.Atoi(f.device)
	switch {
	case f.device == "":
		index = max(0, slices.IndexFunc(adapters, func(a backend.Adapter) bool { return a.Info().Name == captured }))
	case err != nil:
		index = slices.IndexFunc(adapters, func(a backend.Adapter) bool {
			info := a.Info()
			return strings.Contains(strings.ToLower(info.Name+"\n"+info.DriverName+" "+info.DriverInfo), strings.ToLower(f.device))
		})
	}
	if index < 0 || index >= len(adapters) {
		return nil, fmt.Errorf("there is no device %q; 'scoria info' lists them", f.device)
	}
	return adapters[index], nil
}

// capturedSwitches returns the switches that give a device the captured states, except those that the user's own list decides.
func capturedSwitches(captured map[string]bool, usual []backend.Feature, own string) (switches []string) {
	states := maps.Clone(captured)
	delete(states, "validation")
	decidesWorkarounds := slices.ContainsFunc(settings.Switches(own), func(s settings.Switch) bool { return s.Name == "workarounds" })
	for _, row := range usual {
		// To switch on what a profile has already would lift more of its limits.
		present := row.Group == backend.Capability && row.Enabled && row.Probes == nil && states[row.Name]
		if present || row.Group == backend.Workaround && decidesWorkarounds {
			delete(states, row.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(states)) {
		sign := "-"
		if states[name] {
			sign = "+"
		}
		switches = append(switches, sign+name)
	}
	return switches
}
