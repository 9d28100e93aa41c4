package main

import (
	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

func createUserEvent(c *frontend.Context) (*frontend.Event, error) {
	if err := validation.Context(c); err != nil {
		return nil, err
	}
	return frontend.NewUserEvent(c)
}

func retainEvent(e *frontend.Event) error  { return retain(e, validation.Event) }
func releaseEvent(e *frontend.Event) error { return release(e, validation.Event) }

func waitForEvents(events validation.List[frontend.Event]) error {
	if err := validation.WaitForEvents(events); err != nil {
		return err
	}
	return frontend.WaitForEvents(events.Items)
}

func setUserEventStatus(e *frontend.Event, status int32) error {
	if err := validation.SetUserEventStatus(e, status); err != nil {
		return err
	}
	return e.SetStatus(enum.Code(status))
}

func setEventCallback(e *frontend.Event, status enum.ExecutionStatus, notify, userData uintptr) error {
	if err := validation.SetEventCallback(e, status, notify); err != nil {
		return err
	}
	e.OnStatus(status, callback{notify, userData}.withStatus(e.Handle()))
	return nil
}

func getEventInfo(e *frontend.Event, name enum.EventInfo, out query) error {
	if err := validation.Event(e); err != nil {
		return err
	}
	return out.reply(e.Info(name))
}

func getEventProfilingInfo(e *frontend.Event, name enum.ProfilingInfo, out query) error {
	if err := validation.GetEventProfilingInfo(e); err != nil {
		return err
	}
	return out.reply(e.ProfilingInfo(name))
}
