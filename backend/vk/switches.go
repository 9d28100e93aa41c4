package vk

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/internal/settings"
)

// These switches stand for no single row.
const (
	// allWorkarounds switches every workaround that has no switch of its own in the list.
	allWorkarounds = "workarounds"
	// driverName, when off, treats the driver as an unknown one.
	driverName = "driver-name"
)

// switches are a user's choices of features and compiler passes.
type switches struct {
	wanted         map[string]bool
	disabledPasses []string
}

// parseSwitches reads a list such as "-int64,+bounds-check,-pass-unroll". It
// returns what it understood even with an error.
func parseSwitches(list string) (switches, error) {
	s := switches{wanted: map[string]bool{}}
	var errs []error
	for _, item := range settings.Switches(list) {
		pass, isPass := strings.CutPrefix(item.Name, "pass-")
		switch {
		case isPass:
			s.disabledPasses = slices.DeleteFunc(s.disabledPasses, func(p string) bool { return p == pass })
			if !item.On {
				s.disabledPasses = append(s.disabledPasses, pass)
			}
		case isSwitch(item.Name):
			s.wanted[item.Name] = item.On
		default:
			errs = append(errs, fmt.Errorf("%s: ignoring %q, which is no feature; scoria doctor --verbose lists them",
				settings.Features.Name, item.Text))
		}
	}
	slices.Sort(s.disabledPasses)
	return s, errors.Join(errs...)
}

func isSwitch(name string) bool {
	return name == allWorkarounds || name == driverName ||
		slices.ContainsFunc(Features(), func(f backend.Feature) bool { return f.Name == name })
}

// preferring returns the switches with a feature on, unless the user has chosen.
func (s switches) preferring(name string) switches {
	chosen := s.wanted
	s.wanted = map[string]bool{name: true}
	maps.Copy(s.wanted, chosen)
	return s
}

// wants returns the user's choice for a row, if there is one.
func (s switches) wants(f *feature) (on, switched bool) {
	if on, switched = s.wanted[f.name]; switched || f.group != backend.Workaround {
		return on, switched
	}
	workAround, switched := s.wanted[allWorkarounds]
	return workAround == f.cautious, switched
}

// driver returns the driver that rows may go by.
func (s switches) driver(p *vulkan.PhysicalDevice) driver {
	if on, switched := s.wanted[driverName]; switched && !on {
		return driver{}
	}
	return identify(p)
}
