// Package job is what the drivers tool and its worker tell each other.
package job

import (
	"time"

	"scoria/backend"
	"scoria/compiler/layout"
)

// Device is what the worker says of its device.
type Device struct {
	// Name includes the driver's version.
	Name   string
	Target layout.Target
}

// Job asks for the pipeline of one launch. The worker reads a list of them from a gob file.
type Job struct {
	Name  string
	Code  *layout.Kernel
	Args  []backend.Arg
	Local [3]uint64
}

// Result is what became of a Job. The worker prints one as JSON after each, and nothing else on standard output.
type Result struct {
	// Statistics has the driver's figures, under its own names.
	Statistics map[string]float64
	Elapsed    time.Duration
	// Failure is empty if the pipeline was made.
	Failure string
}
