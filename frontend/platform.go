package frontend

import (
	"slices"
	"sync"

	"scoria/backend"
	"scoria/compiler"
	"scoria/internal/log"
	enum "scoria/packedenums"
)

const vendor = "Scoria"

// Discover finds the back end's devices. The store may be nil.
type Discover func(backend.Store) ([]backend.Adapter, error)

// Platform is the one OpenCL platform.
type Platform struct {
	Object
	devices func() []*Device
}

// NewPlatform returns a platform that looks for devices when first asked about them.
func NewPlatform(handles Handles, discover Discover) (*Platform, error) {
	p := new(Platform)
	p.devices = sync.OnceValue(func() []*Device { return p.findDevices(discover) })
	p.begin(p)
	return published(p, handles)
}

func (p *Platform) destroy() {}

func (p *Platform) findDevices(discover Discover) []*Device {
	config := compiler.ConfigFromSettings()
	var store backend.Store
	if config.Cache != nil {
		store = config.Cache
	}
	adapters, err := discover(store)
	if err != nil {
		log.Errorf("there is no OpenCL device: %v", err)
	}
	var devices []*Device
	for _, adapter := range adapters {
		if d, err := newDevice(p, adapter, config); err == nil {
			devices = append(devices, d)
		}
	}
	return devices
}

// Devices returns the devices of the given types. It is an error if there is none.
func (p *Platform) Devices(types enum.DeviceTypeBits) ([]*Device, error) {
	var found []*Device
	for i, d := range p.devices() {
		if types.Any(d.kind) || i == 0 && types.Any(enum.DeviceTypeDefault) {
			found = append(found, d)
		}
	}
	if found == nil {
		return nil, enum.DeviceNotFound.Errorf("there is no device of the type %v", types)
	}
	return found, nil
}

// common returns the items that every device has.
func common[T comparable](devices []*Device, items func(*Device) []T) []T {
	if len(devices) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(items(devices[0])), func(item T) bool {
		return slices.ContainsFunc(devices[1:], func(d *Device) bool { return !slices.Contains(items(d), item) })
	})
}

func (p *Platform) extensions() []compiler.Named {
	if len(p.devices()) == 0 {
		return []compiler.Named{{Name: "cl_khr_icd", Version: icdVersion}}
	}
	return common(p.devices(), func(d *Device) []compiler.Named { return d.extensions })
}

// profile is embedded only if no device has the full one.
func (p *Platform) profile() Answer {
	devices := p.devices()
	return profileName(len(devices) > 0 && !slices.ContainsFunc(devices, func(d *Device) bool { return !d.embedded() }))
}

var platformQueries = queries[*Platform]{
	enum.PlatformProfile:               (*Platform).profile,
	enum.PlatformExtensions:            func(p *Platform) Answer { return names(p.extensions()) },
	enum.PlatformExtensionsWithVersion: func(p *Platform) Answer { return versioned(p.extensions()) },
	enum.PlatformSemaphoreImportHandleTypesKHR: func(p *Platform) Answer {
		return u32(common(p.devices(), (*Device).semaphoreImports)...)
	},
	enum.PlatformSemaphoreExportHandleTypesKHR: func(p *Platform) Answer {
		return u32(common(p.devices(), (*Device).semaphoreExports)...)
	},
	enum.PlatformExternalMemoryImportHandleTypesKHR: func(p *Platform) Answer {
		return u32(common(p.devices(), (*Device).memoryImports)...)
	},
}

// fixed is a query whose answer is the same for every object.
func fixed[T any](a Answer) func(T) Answer { return func(T) Answer { return a } }

// Info answers the queries of clGetPlatformInfo that depend on the devices.
func (p *Platform) Info(name enum.PlatformInfo) (Answer, error) { return ask(platformQueries, p, name) }
