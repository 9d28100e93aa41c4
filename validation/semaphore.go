package validation

import (
	"slices"

	"scoria/frontend"
	enum "scoria/packedenums"
)

var semaphoreHandles = []enum.Property{enum.PropSemaphoreHandleOpaqueFDKHR, enum.PropSemaphoreHandleSyncFDKHR}

// CreateSemaphore checks clCreateSemaphoreWithPropertiesKHR.
func CreateSemaphore(c *frontend.Context, props frontend.Properties) error {
	allowed := slices.Concat(semaphoreHandles, []enum.Property{
		enum.PropSemaphoreTypeKHR, enum.PropSemaphoreDeviceHandleListKHR, enum.PropSemaphoreExportHandleTypesKHR,
	})
	if err := first(Context(c), properties(props, enum.InvalidProperty, allowed...)); err != nil {
		return err
	}
	kind, typed := props.Get(enum.PropSemaphoreTypeKHR)
	devices, listed := props.Get(enum.PropSemaphoreDeviceHandleListKHR)
	switch {
	case !typed:
		return enum.InvalidValue.Errorf("the properties do not give CL_SEMAPHORE_TYPE_KHR")
	case kind.Value != uint64(enum.SemaphoreTypeBinaryKHR.ToCL()):
		return enum.InvalidProperty.Errorf("the only type of semaphore is CL_SEMAPHORE_TYPE_BINARY_KHR")
	case !listed && len(c.Devices) > 1:
		return enum.InvalidProperty.Errorf("a context of several devices needs CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR")
	case listed && len(devices.List) != 1:
		return enum.InvalidDevice.Errorf("CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR does not have exactly one device")
	}
	if err := deviceList(c, props, enum.PropSemaphoreDeviceHandleListKHR); err != nil {
		return err
	}
	return semaphoreSharing(c.Home(props, enum.PropSemaphoreDeviceHandleListKHR), props)
}

func semaphoreSharing(d *frontend.Device, props frontend.Properties) error {
	imports := externalHandles(props, semaphoreHandles...)
	exports, _ := props.Get(enum.PropSemaphoreExportHandleTypesKHR)
	switch {
	case len(imports) > 0 && len(exports.List) > 0:
		return enum.InvalidOperation.Errorf("an imported semaphore cannot be exported")
	case len(imports) > 1 || len(imports) == 1 && !d.Imports(imports[0].Name):
		return enum.InvalidProperty.Errorf("the device cannot import this semaphore handle, or there are several")
	case len(exports.List) > 1:
		return enum.InvalidValue.Errorf("a semaphore can be exported as only one type of handle")
	case len(exports.List) == 1 && !d.Exports(enum.SemaphoreHandleTypeFromCL(uint32(exports.List[0]))):
		return enum.InvalidProperty.Errorf("the device cannot export this type of semaphore handle")
	}
	return nil
}

// EnqueueSemaphores checks the signalling and awaiting of semaphores.
func EnqueueSemaphores(q *frontend.Queue, semaphores List[frontend.Semaphore], order Order) error {
	s := InQueue(q, order)
	if err := first(s.err, semaphores.notEmpty("sema_objects"), semaphores.each(Semaphore)); err != nil {
		return err
	}
	if slices.ContainsFunc(order.Wait.Items, (*frontend.Event).Failed) {
		return enum.ExecStatusErrorForEventsInWaitList.Errorf("an event of the wait list has failed")
	}
	return semaphores.each(func(sem *frontend.Semaphore) error {
		if sem.Context == s.queue.Context && sem.Device != s.queue.Device {
			return enum.InvalidCommandQueue.Errorf("the semaphore is for another device")
		}
		return sameContext(s.queue.Context, sem.Context, "semaphore")
	})
}

// GetSemaphoreHandleForType checks clGetSemaphoreHandleForTypeKHR.
func GetSemaphoreHandleForType(s *frontend.Semaphore, d Optional[frontend.Device], kind enum.SemaphoreHandleType) error {
	switch {
	case s == nil:
		return Semaphore(s)
	case d.Object != s.Device:
		return enum.InvalidDevice.Errorf("the device is not the semaphore's")
	case kind == enum.SemaphoreHandleTypeInvalid || kind != s.Export:
		return enum.InvalidValue.Errorf("the semaphore was not made to be exported as %v", kind)
	}
	return nil
}

// ReImportSemaphoreSyncFD checks clReImportSemaphoreSyncFdKHR.
func ReImportSemaphoreSyncFD(s *frontend.Semaphore, props frontend.Properties) error {
	if s != nil && !s.TakesSyncFD() {
		return enum.InvalidSemaphoreKHR.Errorf("the semaphore was not made from a sync file")
	}
	return first(Semaphore(s), properties(props, enum.InvalidValue))
}
