package main

import (
	"context"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/backend/vk/probe"
	"scoria/internal/version"
	"scoria/tools/cl"
	"scoria/tools/doctor"
	"scoria/tools/icd"
)

func init() {
	register(newDoctorCommand)
	register(newSurveyCommand)
	register(newProbeCommand)
}

func newDoctorCommand() *cobra.Command {
	var asJSON, asMarkdown, noProbes bool
	var reproduce string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the installation, and probe what each Vulkan driver really does",
		Long: `Check the installation and say how to fix each problem. For each device, list the
OpenCL features as native, emulated or absent, and the names that SCORIA_FEATURES takes,
each with what decided it: Vulkan, a probe or the driver's name.

Then run short probes, each once on the Vulkan driver alone and once through Scoria,
in child processes. A driver that falls short is harmless if the probe passes with
Scoria. The exit status is 1 if a check finds a problem or a probe fails with Scoria.`,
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
				err = report.WriteText(cmd.OutOrStdout())
			}
			if err == nil && report.Problems() > 0 {
				err = errReported
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asMarkdown, "markdown", false, "print Markdown, for a bug report")
	cmd.Flags().BoolVar(&noProbes, "no-probes", false, "run nothing on the devices")
	cmd.Flags().StringVar(&reproduce, "reproducer", "", "print this `probe`'s Vulkan shader for the first device, and its data")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown", "reproducer")
	return cmd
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
	if !check("Vulkan devices", strings.Join(names, "; "), err, vulkanFix) || !found {
		return report, ctx.Err()
	}
	devices, err := ask[doctor.Device](ctx, "survey", "--library", library, "--probes="+strconv.FormatBool(probing))
	if check("OpenCL devices", strconv.Itoa(len(devices)), err, "Run a program with SCORIA_LOG=info to see why.") {
		report.Devices = devices
	}
	for i := 0; probing && i < len(report.Devices); i++ {
		for _, p := range probe.All {
			report.Devices[i].Conclude(p, askProbe(ctx, p, i, ""), askProbe(ctx, p, i, library))
		}
	}
	return report, ctx.Err()
}

func askProbe(ctx context.Context, p *probe.Probe, device int, library string) probe.Answer {
	results, err := ask[probe.Answer](ctx, "probe", "--device", strconv.Itoa(device), "--library", library, p.Name)
	if err != nil {
		return probe.Answer{Verdict: probe.Broken, Detail: err.Error()}
	}
	return results[0]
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
	var library string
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
	cmd.Flags().IntVar(&device, "device", 0, "the device's index")
	return cmd
}
