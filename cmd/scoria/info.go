package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"scoria/backend/vk"
	"scoria/tools/clinfo"
	"scoria/tools/doctor"
	"scoria/tools/icd"
)

func init() { register(newInfoCommand) }

func newInfoCommand() *cobra.Command {
	var driver string
	var asJSON, all bool
	cmd := &cobra.Command{
		Use:   "info",
		Short: "Show the platform, its devices and the Vulkan drivers beneath them",
		Long: `Show the answer to every platform and device query, with bit fields spelt out.
The exit status is 1 if there is no device, or if a query that should work fails.`,
		Example: `  scoria info
  SCORIA_PROFILE=adreno6xx scoria info --json
  scoria info --all`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !all {
				library, err := icd.Resolve(driver)
				if err != nil {
					return err
				}
				if err := useDriver(library); err != nil {
					return err
				}
			}
			return showInfo(cmd, asJSON)
		},
	}
	cmd.Flags().StringVar(&driver, "icd", "", "describe this driver, a library or an .icd `file`, in place of Scoria")
	cmd.Flags().BoolVar(&all, "all", false, "describe every platform that the system's loader lists")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("icd", "all")
	return cmd
}

func showInfo(cmd *cobra.Command, asJSON bool) error {
	platforms, err := clinfo.Collect()
	if err != nil {
		return err
	}
	var sections []clinfo.Section
	for _, platform := range platforms {
		if platform.Name == platformName() {
			addVulkan(platform.Devices)
		}
		sections = append(append(sections, platform.Section), platform.Devices...)
	}
	if asJSON {
		if err := writeJSON(cmd.OutOrStdout(), platforms); err != nil {
			return err
		}
	} else {
		for _, section := range sections {
			section.Write(cmd.OutOrStdout())
			fmt.Fprintln(cmd.OutOrStdout())
		}
	}
	switch {
	case len(sections) == len(platforms):
		return errors.New("there is no OpenCL device; 'scoria doctor' says why")
	case slices.ContainsFunc(sections, clinfo.Section.Failed):
		return errors.New("some queries failed")
	}
	return nil
}

// addVulkan says what lies beneath Scoria's devices. Under the same settings, this process finds the
// same devices in the same order as the library does.
func addVulkan(devices []clinfo.Section) {
	adapters, err := vk.Adapters(nil)
	if err != nil || len(adapters) != len(devices) {
		return
	}
	for i, adapter := range adapters {
		info := adapter.Info()
		devices[i].Properties = slices.Insert(devices[i].Properties, 0,
			clinfo.Property{Name: "Vulkan device", Value: clinfo.Text(fmt.Sprintf("%s (%04x:%04x)", info.Name, info.VendorID, info.DeviceID))},
			clinfo.Property{Name: "Vulkan driver", Value: clinfo.Text(doctor.DriverOf(info))},
			clinfo.Property{Name: "Imitated profile", Value: clinfo.Text(cmp.Or(info.Profile, "none"))})
	}
}
