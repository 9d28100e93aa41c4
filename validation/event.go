package validation

import (
	"scoria/frontend"
	enum "scoria/packedenums"
)

// WaitForEvents checks clWaitForEvents.
func WaitForEvents(events List[frontend.Event]) error {
	if err := first(events.notEmpty("event_list"), events.each(Event)); err != nil {
		return err
	}
	return events.each(func(e *frontend.Event) error { return sameContext(events.Items[0].Context, e.Context, "event") })
}

// SetUserEventStatus checks clSetUserEventStatus.
func SetUserEventStatus(e *frontend.Event, status int32) error {
	switch {
	case e == nil:
		return Event(e)
	case e.Queue != nil:
		return enum.InvalidEvent.Errorf("the event is not a user event")
	case status > 0:
		return enum.InvalidValue.Errorf("execution_status is %d, not CL_COMPLETE or negative", status)
	}
	return nil
}

// SetEventCallback checks clSetEventCallback.
func SetEventCallback(e *frontend.Event, status enum.ExecutionStatus, notify uintptr) error {
	if e != nil && (status == enum.ExecutionStatusInvalid || status == enum.Queued) {
		return enum.InvalidValue.Errorf("command_exec_callback_type is not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE")
	}
	return first(Event(e), Required(notify, "pfn_notify"))
}

// GetEventProfilingInfo checks clGetEventProfilingInfo.
func GetEventProfilingInfo(e *frontend.Event) error {
	if e != nil && !e.Profiled() {
		return enum.ProfilingInfoNotAvailable.Errorf("the event is not from a queue with CL_QUEUE_PROFILING_ENABLE")
	}
	return Event(e)
}
