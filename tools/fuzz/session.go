package fuzz

import (
	"context"
	"strconv"
	"time"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/compiler"
	"scoria/tools/oracle"
)

// Options are what fuzzing and reducing have in common.
type Options struct {
	Lab   *Lab
	Setup Setup
	// Against, unless nil, is another implementation to ask.
	Against *Witness
	// Folder receives a folder for each finding.
	Folder string
	// Jobs is the number of children that may run at once.
	Jobs int
	// ShrinkTime bounds the shrinking of one finding.
	ShrinkTime time.Duration
	// Shrinking is told the size of a finding whenever that has changed.
	Shrinking func(lines, tries int)
}

// A Witness is a device whose results are evidence.
type Witness struct {
	Name  string
	Setup Setup
}

// A Session is a device under its settings.
type Session struct {
	Options
	Device *Device
	oracle *oracle.Oracle
	// compiler makes the shaders that the device gets, if the device uses the built-in compiler.
	compiler *compiler.Compiler
}

// Open finds the device.
func Open(ctx context.Context, o Options) (*Session, error) {
	if o.Setup.CompileOnly {
		o.Setup.Switches = append(withoutProbedWorkarounds(), o.Setup.Switches...)
	}
	return open(ctx, o)
}

func open(ctx context.Context, o Options) (*Session, error) {
	d, err := o.Lab.describe(ctx, o.Setup)
	if err != nil {
		return nil, err
	}
	o.Setup.Device = strconv.Itoa(d.Index)
	return &Session{Options: o, Device: d, oracle: oracle.New(&d.Target), compiler: compiler.New(d.Target, compiler.Config{})}, nil
}

// withoutProbedWorkarounds stands in for the probes, which find every fault in a device that runs nothing.
func withoutProbedWorkarounds() (switches []string) {
	for _, row := range vk.Features() {
		if row.Group == backend.Workaround && len(row.Probes) > 0 {
			switches = append(switches, "-"+row.Name)
		}
	}
	return switches
}

// witnesses returns the other devices.
func (s *Session) witnesses() (list []Witness) {
	for index, name := range s.Device.All {
		if index != s.Device.Index {
			list = append(list, Witness{name, Setup{Library: s.Setup.Library, Device: strconv.Itoa(index), Env: s.Setup.Env, CompileOnly: s.Setup.CompileOnly}})
		}
	}
	if s.Against != nil {
		list = append(list, *s.Against)
	}
	return list
}
