package validation

import (
	"scoria/frontend"
	enum "scoria/packedenums"
)

func contextProperties(p *frontend.Platform, props frontend.Properties) error {
	if props.Value(enum.PropContextPlatform, uint64(p.Handle())) != uint64(p.Handle()) {
		return enum.InvalidPlatform.Errorf("CL_CONTEXT_PLATFORM is not this platform")
	}
	if sync := props.Value(enum.PropContextInteropUserSync, 0); sync > 1 {
		return enum.InvalidProperty.Errorf("CL_CONTEXT_INTEROP_USER_SYNC is %d, which is not a cl_bool", sync)
	}
	return properties(props, enum.InvalidProperty, enum.PropContextPlatform, enum.PropContextInteropUserSync,
		enum.PropPrintfCallbackARM, enum.PropPrintfBuffersizeARM)
}

// CreateContext checks clCreateContext.
func CreateContext(p *frontend.Platform, props frontend.Properties, devices List[frontend.Device], notify, userData uintptr) error {
	return first(contextProperties(p, props), devices.notEmpty("devices"), notifyArguments(notify, userData), devices.each(Device))
}

// CreateContextFromType checks clCreateContextFromType.
func CreateContextFromType(p *frontend.Platform, props frontend.Properties, types enum.DeviceTypeBits, notify, userData uintptr) error {
	return first(contextProperties(p, props), notifyArguments(notify, userData), deviceTypes(types))
}

// SetContextDestructorCallback checks clSetContextDestructorCallback.
func SetContextDestructorCallback(c *frontend.Context, notify uintptr) error {
	return first(Context(c), Required(notify, "pfn_notify"))
}
