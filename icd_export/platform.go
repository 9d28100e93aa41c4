package main

/*
#include <string.h>
#include "host.h"

static void *find_function(const char *name) {
	for (const struct scoria_named_function *f = scoria_functions; name && f->name; f++)
		if (strcmp(f->name, name) == 0)
			return (void *)f->function;
	return NULL;
}
*/
import "C"

import (
	"cmp"
	"sync"
	"unsafe"

	"scoria/backend/vk"
	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

var thePlatform = sync.OnceValues(func() (*frontend.Platform, error) {
	return frontend.NewPlatform(&handles, vk.Adapters)
})

func getPlatformIDs(out outList) error {
	p, err := thePlatform()
	if err = cmp.Or(validation.GetPlatformIDs(out.results()), err); err != nil {
		return err
	}
	putList(out, []*frontend.Platform{p}, (*frontend.Platform).Handle)
	return nil
}

func getPlatformInfo(given validation.Optional[frontend.Platform], name enum.PlatformInfo, out query) error {
	p, err := thePlatform()
	if err = cmp.Or(validation.DefaultPlatform(given), err); err != nil {
		return err
	}
	return out.reply(p.Info(name))
}

func getExtensionFunctionAddress(name cString) (unsafe.Pointer, error) {
	return C.find_function((*C.char)(name.pointer)), nil
}

func getExtensionFunctionAddressForPlatform(p *frontend.Platform, name cString) (unsafe.Pointer, error) {
	if err := validation.Platform(p); err != nil {
		return nil, err
	}
	return getExtensionFunctionAddress(name)
}

// The compiler holds nothing between builds that would be worth unloading.
func unloadCompiler() error                             { return nil }
func unloadPlatformCompiler(p *frontend.Platform) error { return validation.Platform(p) }

func getDeviceIDs(given validation.Optional[frontend.Platform], types enum.DeviceTypeBits, out outList) error {
	p, err := thePlatform()
	if err = cmp.Or(validation.GetDeviceIDs(given, types, out.results()), err); err != nil {
		return err
	}
	devices, err := p.Devices(types)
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
