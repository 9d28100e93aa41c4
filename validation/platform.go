package validation

import (
	"scoria/frontend"
	enum "scoria/packedenums"
)

// Platform checks a platform handle.
func Platform(p *frontend.Platform) error { return live(p, enum.InvalidPlatform, "platform") }

// DefaultPlatform checks a platform handle where null means the only platform.
func DefaultPlatform(p Optional[frontend.Platform]) error {
	if !p.Given {
		return nil
	}
	return Platform(p.Object)
}

func deviceTypes(types enum.DeviceTypeBits) error {
	const known = enum.DeviceTypeDefault | enum.DeviceTypeCPU | enum.DeviceTypeGPU | enum.DeviceTypeAccelerator | enum.DeviceTypeCustom
	if types != enum.DeviceTypeAll && (types == 0 || types&^known != 0) {
		return enum.InvalidDeviceType.Errorf("%v is not a device type", types)
	}
	return nil
}

// GetDeviceIDs checks clGetDeviceIDs.
func GetDeviceIDs(p Optional[frontend.Platform], types enum.DeviceTypeBits, results Results) error {
	return first(DefaultPlatform(p), deviceTypes(types), results.useful())
}

// CreateSubDevices checks clCreateSubDevices, which no device supports.
func CreateSubDevices(d *frontend.Device) error {
	return first(Device(d), enum.InvalidValue.Errorf("the device cannot be partitioned"))
}

// GetHostTimer checks clGetHostTimer.
func GetHostTimer(d *frontend.Device, host *uint64) error {
	return first(Device(d), Required(host, "host_timestamp"))
}

// GetDeviceAndHostTimer checks clGetDeviceAndHostTimer.
func GetDeviceAndHostTimer(d *frontend.Device, device, host *uint64) error {
	return first(GetHostTimer(d, host), Required(device, "device_timestamp"))
}
