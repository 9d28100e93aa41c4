package main

import (
	"sync"
	"unsafe"

	"scoria/backend/vk"
	"scoria/frontend"
	"scoria/internal/host"
	enum "scoria/packedenums"
	"scoria/validation"
)

var thePlatform = sync.OnceValue(func() *frontend.Platform {
	p, _ := frontend.NewPlatform(sharedHandles{}, vk.Adapters) // Its handle is always to be had.
	return p
})

func findDevices(types enum.DeviceTypeBits) ([]*frontend.Device, error) {
	return host.Offload(func() ([]*frontend.Device, error) { return thePlatform().Devices(types) })
}

// getPlatformInfo gets the queries that depend on the devices, from platform.c.
func getPlatformInfo(_ validation.Optional[frontend.Platform], name enum.PlatformInfo, out query) error {
	return out.reply(thePlatform().Info(name))
}

func getDeviceIDs(given validation.Optional[frontend.Platform], types enum.DeviceTypeBits, out outList) error {
	if err := validation.GetDeviceIDs(given, types, out.results()); err != nil {
		return err
	}
	devices, err := findDevices(types)
	putList(out, devices, (*frontend.Device).Handle)
	return err
}

func getDeviceInfo(d *frontend.Device, name enum.DeviceInfo, out query) error {
	if err := validation.Device(d); err != nil {
		return err
	}
	return out.reply(d.Info(name))
}

// Root devices are not counted.
func retainDevice(d *frontend.Device) error  { return validation.Device(d) }
func releaseDevice(d *frontend.Device) error { return validation.Device(d) }

func createSubDevices(d *frontend.Device, _ unsafe.Pointer, _ outList) error {
	return validation.CreateSubDevices(d)
}

func getHostTimer(d *frontend.Device, host *uint64) error {
	if err := validation.GetHostTimer(d, host); err != nil {
		return err
	}
	*host = d.Now()
	return nil
}

func getDeviceAndHostTimer(d *frontend.Device, device, host *uint64) error {
	if err := validation.GetDeviceAndHostTimer(d, device, host); err != nil {
		return err
	}
	*host = d.Now()
	*device = *host
	return nil
}
