package cl

// CreateUserEvent creates an event that the host completes with [Event.SetStatus].
func (c Context) CreateUserEvent() (Event, error) {
	return Create[Event]("clCreateUserEvent", uintptr(c))
}

// SetStatus ends a user event with COMPLETE or a negative number.
func (e Event) SetStatus(status int32) error {
	return Call("clSetUserEventStatus", uintptr(e), uintptr(status))
}

// Status returns QUEUED, SUBMITTED, RUNNING, COMPLETE or a negative error code.
func (e Event) Status() (int32, error) { return Info[int32](e, EVENT_COMMAND_EXECUTION_STATUS) }

// Profiling returns clGetEventProfilingInfo.
func (e Event) Profiling() Query { return newQuery("clGetEventProfilingInfo", uintptr(e)) }

// Wait waits for events.
func Wait(events ...Event) error {
	return Call("clWaitForEvents", uintptr(len(events)), uintptr(Pointer(events)))
}
