package compiler

import (
	"errors"
	"slices"
	"strings"

	"scoria/compiler/layout"
	"scoria/compiler/pipeline"
)

// checkAddresses returns what the build log should say, on a device without addresses, of the kernels that want them.
// Only lowering can tell, so the few that may are lowered now. Their other failures wait for a launch, as on any device.
func (e *builtinExecutable) checkAddresses(l *linked) (warnings string, err error) {
	p := e.program
	var log strings.Builder
	for _, index := range l.pipeline.MayNeedAddresses() {
		k, failure := e.lower(index, layout.Variant{})
		switch {
		case errors.Is(failure, pipeline.ErrNeedsAddresses):
			log.WriteString(failure.Error() + "\n")
			err = failure
		case failure == nil && !slices.ContainsFunc(p.units, func(u *unit) bool { return u.options.has(noWarnings) }):
			for _, line := range k.Warnings {
				log.WriteString(line + "\n")
			}
		}
	}
	if err != nil {
		return "", &diagnostics{cause: err, text: log.String()}
	}
	return log.String(), nil
}
