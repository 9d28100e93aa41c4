package fuzz

import (
	"context"
	"slices"

	"scoria/backend"
	"scoria/compiler/pipeline"
)

// A Remedy is switches under which a launch goes right.
type Remedy struct {
	// Switches are as SCORIA_FEATURES takes them.
	Switches []string `json:"switches"`
	// Workaround is set if they are workarounds, and Default if the driver has those unless they are switched off.
	Workaround bool `json:"workaround"`
	Default    bool `json:"default"`
}

// findRemedy tries the driver's usual workarounds, the other workarounds, the optional passes, and then, if runs are quick, each other feature.
func (q *inquiry) findRemedy(ctx context.Context, t *trial) (*Remedy, error) {
	usual, unusual, passes := Remedy{Workaround: true, Default: true}, Remedy{Workaround: true}, Remedy{}
	var others []Remedy
	for _, row := range q.Device.Rows {
		switch {
		case row.Group == backend.Debugging || row.Name == earlyCompilation:
		case row.Group != backend.Workaround && row.Enabled:
			others = append(others, Remedy{Switches: []string{"-" + row.Name}})
		case row.Group == backend.Tuning:
			others = append(others, Remedy{Switches: []string{"+" + row.Name}})
		case row.Group != backend.Workaround || row.Enabled:
		case row.Default && (row.Probes == nil || !q.Setup.CompileOnly):
			usual.Switches = append(usual.Switches, "+"+row.Name)
		default:
			unusual.Switches = append(unusual.Switches, "+"+row.Name)
		}
	}
	for _, pass := range pipeline.OptionalPasses() {
		if !q.Device.Target.Disables(pass) {
			passes.Switches = append(passes.Switches, "-"+passPrefix+pass)
		}
	}
	if t.symptom.Kind == Hang || t.symptom.Kind == OutOfMemory {
		// Each would run up to the limit.
		others = nil
	}
	for _, r := range append([]Remedy{usual, unusual, passes}, others...) {
		needed, err := q.fewestThatAvoid(ctx, t, r.Switches)
		if err != nil {
			return nil, err
		}
		if r.Switches = needed; needed != nil {
			return &r, nil
		}
	}
	return nil, nil
}

func (q *inquiry) avoids(ctx context.Context, t *trial, switches []string) (bool, error) {
	seen, err := q.observe(ctx, t, q.Setup.with(switches...))
	return err == nil && seen.symptom.Kind == "", err
}

// fewestThatAvoid returns nil unless all the switches together avoid the symptom. Of two that each do, it keeps the earlier.
func (q *inquiry) fewestThatAvoid(ctx context.Context, t *trial, switches []string) ([]string, error) {
	if len(switches) == 0 {
		return nil, nil
	}
	if ok, err := q.avoids(ctx, t, switches); !ok {
		return nil, err
	}
	for length := len(switches) / 2; length > 0; length /= 2 {
		for end := len(switches); end > 0 && len(switches) > length; end -= length {
			fewer := slices.Delete(slices.Clone(switches), max(end-length, 0), end)
			ok, err := q.avoids(ctx, t, fewer)
			if err != nil {
				return nil, err
			}
			if ok {
				switches = fewer
			}
		}
	}
	return switches, nil
}
