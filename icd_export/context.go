package main

import (
	"scoria/frontend"
	"scoria/internal/host"
	enum "scoria/packedenums"
	"scoria/validation"
)

func contextHooks(props frontend.Properties, notify, userData uintptr) (hooks frontend.ContextHooks) {
	if notify != 0 {
		hooks.Notify = callback{notify, userData}.withMessage
	}
	if printer := uintptr(props.Value(enum.PropPrintfCallbackARM, 0)); printer != 0 {
		hooks.Print = callback{printer, userData}.withText
	}
	return hooks
}

func newContext(devices []*frontend.Device, props frontend.Properties, notify, userData uintptr) (*frontend.Context, error) {
	if err := beginWork(); err != nil {
		return nil, err
	}
	return host.Offload(func() (*frontend.Context, error) {
		return frontend.NewContext(devices, props, contextHooks(props, notify, userData))
	})
}

func createContext(props frontend.Properties, devices validation.List[frontend.Device], notify, userData uintptr) (*frontend.Context, error) {
	if err := validation.CreateContext(thePlatform(), props, devices, notify, userData); err != nil {
		return nil, err
	}
	return newContext(devices.Items, props, notify, userData)
}

func createContextFromType(props frontend.Properties, types enum.DeviceTypeBits, notify, userData uintptr) (*frontend.Context, error) {
	if err := validation.CreateContextFromType(thePlatform(), props, types, notify, userData); err != nil {
		return nil, err
	}
	devices, err := findDevices(types)
	if err != nil {
		return nil, err
	}
	return newContext(devices, props, notify, userData)
}

func retainContext(c *frontend.Context) error  { return retain(c, validation.Context) }
func releaseContext(c *frontend.Context) error { return release(c, validation.Context) }

func getContextInfo(c *frontend.Context, name enum.ContextInfo, out query) error {
	if err := validation.Context(c); err != nil {
		return err
	}
	return out.reply(c.Info(name))
}

func setContextDestructorCallback(c *frontend.Context, notify, userData uintptr) error {
	if err := validation.SetContextDestructorCallback(c, notify); err != nil {
		return err
	}
	c.OnDestroy(callback{notify, userData}.withObject(c.Handle()))
	return nil
}
