// Package vk implements the backend on Vulkan 1.1 or later, or on 1.0 with a few extensions.
//
// Each device has one Vulkan queue. A stream records into a batch, which is a
// command buffer and what its commands borrow; batches of all streams run and
// are retired in the order of submission. Within a batch a tracker puts
// barriers only between commands that conflict, and every batch ends with one.
// So neither streams nor reused memory need semaphores to stay in order.
//
// Locks and tokens are taken in the order prober.mu, opening, recording into a stream (copiers, then
// stream.mu), image.mu, device.setup and its stream's mu, queue.turn, queue.retiring, queue.mu, pools
// and exposed.mu. A kernel's pipelines.compiling may follow stream.mu, and precedes pipelines.mu.
package vk

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/internal/log"
	"scoria/internal/settings"
)

// Options choose and configure devices. The strings are as the settings of the same names.
type Options struct {
	Device, Profile, Features string
	// Store keeps compiled pipelines and the verdicts of probes. It may be nil.
	Store backend.Store
	// NoProbes leaves each probed feature in its safe state, unless the store has a verdict.
	NoProbes bool
	// Statistics turns StatisticsFeature on for the devices that can have it, unless Features decides.
	Statistics bool
}

// Adapters lists the devices that the settings ask for, hardware first. If
// there are none, the error says why.
func Adapters(store backend.Store) ([]backend.Adapter, error) {
	o := OptionsFromSettings()
	o.Store = store
	return o.Adapters()
}

// OptionsFromSettings returns what the user has chosen.
func OptionsFromSettings() Options {
	return Options{Device: settings.Device.Get(), Profile: settings.Profile.Get(), Features: settings.Features.Get()}
}

// Adapters lists the devices that the options ask for, on a new Vulkan instance.
func (o Options) Adapters() ([]backend.Adapter, error) {
	switches, err := parseSwitches(o.Features)
	if err != nil {
		log.Noticef("%v", err)
	}
	imitated, err := findProfile(o.Profile, switches)
	if err != nil {
		log.Noticef("%v", err)
		return nil, err
	}
	devices, err := physicalDevices(imitated.Device.Version, switches)
	logComplaints(err != nil)
	if err != nil {
		return nil, err
	}
	vulkan.GuardExit()
	// A profile changes neither the order of the devices nor the names that choose them.
	slices.SortStableFunc(devices, func(a, b *vulkan.PhysicalDevice) int { return cmp.Compare(kindOf(a), kindOf(b)) })
	var all []backend.Adapter
	var names []string
	for _, p := range devices {
		view, own := imitate(p, imitated), switches
		if o.Statistics && view.Features.PipelineStatistics {
			own = switches.preferring(StatisticsFeature)
		}
		a := newAdapter(view, imitated, own, o.Store)
		a.prober.disabled = o.NoProbes
		if a.config.shortForkedExit {
			vulkan.ShortenForkedExit()
		}
		all, names = append(all, a), append(names, p.Name)
	}
	for i, a := range all {
		info := a.Info()
		log.Infof("device %d: %s (%s %s, Vulkan %s)", i, names[i], info.DriverName, info.DriverInfo, info.APIVersion)
	}
	return choose(all, names, o.Device)
}

// logComplaints says why drivers are missing. That is an error only if it leaves no device.
func logComplaints(noDevice bool) {
	level, logf := log.Warn, log.Warnf
	if noDevice {
		level, logf = log.Error, log.Errorf
	}
	if !log.Enabled(level) {
		return
	}
	for _, complaint := range vulkan.Complaints() {
		logf("the Vulkan loader says: %s", complaint)
	}
}

func physicalDevices(version vulkan.Version, s switches) ([]*vulkan.PhysicalDevice, error) {
	instance, err := vulkan.NewInstance(version, vulkan.Aids{Validation: s.wanted[validationFeature], Names: s.wanted[namesFeature]})
	if err != nil {
		return nil, err
	}
	devices, err := instance.PhysicalDevices()
	if len(devices) == 0 {
		instance.Destroy()
		return nil, cmp.Or(err, fmt.Errorf("no device has a compute queue and either Vulkan 1.1 or %s", vulkan.RequiredOf10))
	}
	// Some drivers have addresses only in the core of 1.2, or need sub-groups for a workaround. A profile must not hide those.
	hidden := func(p *vulkan.PhysicalDevice) bool {
		wanting := !p.Features.DeviceAddresses || p.Version < vulkan.Version11 && identify(p).loadsWhenIdle()
		return p.Version < vulkan.Version12 && p.DeviceVersion >= vulkan.Version12 && wanting
	}
	if version < vulkan.Version12 && slices.ContainsFunc(devices, hidden) {
		instance.Destroy()
		return physicalDevices(vulkan.Version12, s)
	}
	if _, decided := s.wanted[namesFeature]; !decided && slices.ContainsFunc(devices, (*vulkan.PhysicalDevice).ToolWantsNames) {
		instance.Destroy()
		return physicalDevices(version, s.preferring(namesFeature))
	}
	return devices, nil
}

// choose returns the device with an index or a part of a name, or all for "".
func choose(all []backend.Adapter, names []string, which string) ([]backend.Adapter, error) {
	if which == "" {
		return all, nil
	}
	// A number past the last index may be part of a name, such as 4090.
	if i, err := strconv.Atoi(which); err == nil && i >= 0 && i < len(all) {
		return all[i : i+1], nil
	}
	var listed []string
	for i, name := range names {
		if len(which) > 1 && strings.Contains(strings.ToLower(name), strings.ToLower(which)) {
			return all[i : i+1], nil
		}
		listed = append(listed, fmt.Sprintf("%d: %s", i, name))
	}
	err := fmt.Errorf("%s=%q matches none of %s", settings.Device.Name, which, strings.Join(listed, "; "))
	log.Noticef("%v", err)
	return nil, err
}
