package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/backend/vk/probe"
	"scoria/backend/vk/vulkan"
	"scoria/internal/version"
	"scoria/tools/cl"
	"scoria/tools/doctor"
	"scoria/tools/icd"
)

func init() {
	register(newDoctorCommand)
	register(newSurveyCommand)
	register(newProbeCommand)
	register(newComplaintsCommand)
}

func newDoctorCommand() *cobra.Command {
	var asJSON, asMarkdown, noProbes, verbose bool
	var reproduce string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the installation, and probe what each Vulkan driver really does",
		Long: `Check the installation, and run short probes in child processes, each once on the
Vulkan driver alone and once through Scoria. Print the verdict, each problem with its
remedy, and a few lines on each device. A driver that falls short is harmless if the
probe passes with Scoria, and is not at fault where Vulkan allows what it does.

--verbose adds tables: the OpenCL features as native, emulated or absent; the names that
SCORIA_FEATURES takes, each with what decided it; and the answers to each probe.

The exit status is 1 if a check finds a problem or a probe fails with Scoria.`,
		Example: `  scoria doctor
  scoria doctor --markdown > report.md`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if reproduce != "" {
				return printReproducer(cmd, reproduce)
			}
			report, err := examine(cmd.Context(), !noProbes)
			switch {
			case err != nil:
			case asJSON:
				err = writeJSON(cmd.OutOrStdout(), report)
			case asMarkdown:
				err = report.WriteMarkdown(cmd.OutOrStdout())
			default:
				err = report.WriteText(cmd.OutOrStdout(), verbose)
			}
			if err == nil && report.Problems() > 0 {
				err = errReported
			}
			return err
		},
	}
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "print the tables too")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asMarkdown, "markdown", false, "print everything as Markdown, for a bug report")
	cmd.Flags().BoolVar(&noProbes, "no-probes", false, "run nothing on the devices")
	cmd.Flags().StringVar(&reproduce, "reproducer", "", "print this `probe`'s Vulkan shader for the first device, and its data")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown", "reproducer")
	completeFlag(cmd, "reproducer", probeNames())
	return cmd
}

func probeNames() (names []string) {
	for _, p := range probe.All {
		names = append(names, p.Name)
	}
	return names
}

func printReproducer(cmd *cobra.Command, name string) error {
	p, err := probe.Find(name)
	if err != nil {
		return err
	}
	adapter, err := findAdapter(0)
	if err != nil {
		return err
	}
	trial, err := p.Prepare(&adapter.Info().Target.Capabilities)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), trial.Reproducer(adapter.Info().Name))
	return err
}

// findAdapter returns the Vulkan device with an index.
func findAdapter(device int) (backend.Adapter, error) {
	adapters, err := vk.Adapters(nil)
	if err != nil {
		return nil, err
	}
	if device < 0 || device >= len(adapters) {
		return nil, fmt.Errorf("there is no device %d", device)
	}
	return adapters[device], nil
}

func examine(ctx context.Context, probing bool) (*doctor.Report, error) {
	report := &doctor.Report{Format: doctor.FormatVersion, Version: version.Number, System: runtime.GOOS + "/" + runtime.GOARCH}
	vulkanFix := "Install the Vulkan loader and a driver (Debian: libvulkan1, mesa-vulkan-drivers), and check " +
		"VK_DRIVER_FILES, SCORIA_DEVICE and SCORIA_PROFILE. 'vulkaninfo --summary' should list a device."
	libraryFix := "Run 'make', or install Scoria again."
	if runtime.GOOS == "android" {
		vulkanFix = "Check SCORIA_DEVICE and SCORIA_PROFILE. In Termux, install vulkan-loader-android. 'cmd gpu vkjson' should list a device."
		libraryFix = "Put libOpenCL.so in the same folder as this tool."
	}
	check := func(name, detail string, err error, fix string) bool {
		report.Checks = append(report.Checks, doctor.NewCheck(name, detail, err, doctor.Problem, fix))
		return err == nil
	}
	library, err := icd.Scoria()
	found := check("Library", library, err, libraryFix)
	report.Checks = append(report.Checks, doctor.CheckInstallation(library)...)

	report.Devices, err = ask[doctor.Device](ctx, "survey", "--probes=false")
	var names []string
	for _, device := range report.Devices {
		names = append(names, device.Name+" on "+device.Driver)
	}
	hasDevices := check("Vulkan devices", strings.Join(names, "; "), err, vulkanFix)
	// A child that fails here has already failed the survey.
	if complaints, err := ask[[]string](ctx, "complaints"); err == nil {
		report.Checks = append(report.Checks, doctor.CheckLoader(complaints[0]))
	}
	if !hasDevices || !found {
		return report, ctx.Err()
	}
	devices, err := ask[doctor.Device](ctx, "survey", "--library", library, "--probes="+strconv.FormatBool(probing))
	if check("OpenCL devices", strconv.Itoa(len(devices)), err, "Run a program with SCORIA_LOG=info to see why.") {
		report.Devices = devices
	}
	for i := 0; probing && i < len(report.Devices); i++ {
		for _, p := range probe.All {
			probeDevice(ctx, p, &report.Devices[i], i, library)
		}
	}
	return report, ctx.Err()
}

func probeDevice(ctx context.Context, p *probe.Probe, device *doctor.Device, index int, library string) {
	withScoria := askProbe(ctx, p, index, "--library", library)
	alone := withScoria
	switch {
	case p.Bare == "":
		alone = askProbe(ctx, p, index)
	case !device.IsBare(p):
		alone = askProbe(ctx, p, index, "--library", library, "--features", p.Bare)
	}
	device.Conclude(p, alone, withScoria)
}

func askProbe(ctx context.Context, p *probe.Probe, device int, flags ...string) probe.Answer {
	args := append([]string{"probe", p.Name, "--device", strconv.Itoa(device)}, flags...)
	results, err := askWithin[probe.Answer](ctx, cmp.Or(p.Patience, usualPatience), args...)
	if err != nil {
		return probe.Answer{Verdict: probe.Broken, Detail: err.Error()}
	}
	return results[0]
}

func newComplaintsCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "complaints",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(cmd *cobra.Command, _ []string) error { return answer(cmd, vulkan.Complaints()) },
	}
}

func newSurveyCommand() *cobra.Command {
	var library string
	var probing bool
	cmd := &cobra.Command{
		Use:    "survey",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options := vk.OptionsFromSettings()
			options.NoProbes = !probing
			adapters, err := options.Adapters()
			if err != nil {
				return err
			}
			var devices []cl.Device
			if library != "" {
				if _, devices, err = openDriver(library); err != nil {
					return err
				}
				if len(devices) != len(adapters) {
					return fmt.Errorf("the library lists %d devices, but Vulkan has %d", len(devices), len(adapters))
				}
			}
			for i, adapter := range adapters {
				device := doctor.NewDevice(adapter.Info())
				if devices != nil {
					device.ListFeatures(devices[i])
				}
				if err := answer(cmd, device); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&library, "library", "", "Scoria's library, to ask for the OpenCL features too")
	cmd.Flags().BoolVar(&probing, "probes", true, "run the probes that decide features")
	return cmd
}

func newProbeCommand() *cobra.Command {
	var library, features string
	var device int
	cmd := &cobra.Command{
		Use:    "probe NAME",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := probe.Find(args[0])
			if err != nil {
				return err
			}
			if err := icd.Setenv([]string{withSwitches(features)}); err != nil {
				return err
			}
			if library == "" {
				adapter, err := findAdapter(device)
				if err != nil {
					return err
				}
				return answer(cmd, doctor.AskDriver(p, adapter))
			}
			if err := useDriver(library); err != nil {
				return err
			}
			return answer(cmd, doctor.AskScoria(p, device))
		},
	}
	cmd.Flags().StringVar(&library, "library", "", "ask this OpenCL driver, not Vulkan")
	cmd.Flags().StringVar(&features, "features", "", "switches to add")
	cmd.Flags().IntVar(&device, "device", 0, "the device's index")
	return cmd
}
