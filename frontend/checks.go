package frontend

import (
	"scoria/compiler/layout"
	"scoria/internal/checklog"
)

// noteChecked says that a kernel is launched where checks are asked for, and why it has none if so.
func (l *launch) noteChecked(t *layout.Target) {
	name := l.function.signature.Name
	if t.FullCheck {
		checklog.Tell(checklog.Entry{Launched: name})
	}
	var reason string
	switch checks := l.code.Checks; {
	case checks == nil:
		reason = "only the built-in compiler adds checks"
	case checks.Unchecked:
		reason = checks.Gaps[0]
	default:
		return
	}
	checklog.Tell(checklog.Entry{Note: &checklog.Note{Kernel: name, Text: "not checked at all: " + reason}})
}
