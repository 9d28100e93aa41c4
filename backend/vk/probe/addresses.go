package probe

import (
	"fmt"

	"scoria/backend"
	"scoria/compiler/layout"
)

// An AddressSpace is a device that can compare its addresses with those of the process.
// It makes a few small allocations to do so, and reads and writes nothing through them.
type AddressSpace interface {
	// AddressesAreMappings reports whether mapped memory has one address for the device and the host.
	AddressesAreMappings() (bool, error)
	// AddressesAreFree reports whether the process can map memory of its own at the device's addresses.
	AddressesAreFree() (bool, error)
	// AddressesCanBeAliased reports whether the process can map memory that the device has imported at the address that it got.
	AddressesCanBeAliased() (bool, error)
}

var addressProbes = []*Probe{
	{
		Name: "host-addresses", Title: "Is a buffer's device address that of its mapping",
		Workaround: "Shared virtual memory is at most coarse-grained.",
		inspect:    AddressSpace.AddressesAreMappings,
	},
	{
		Name: "shared-addresses", Title: "Can the process use a buffer's device address",
		Workaround: "There is no shared virtual memory.",
		inspect: func(d AddressSpace) (bool, error) {
			if same, err := d.AddressesAreMappings(); same || err != nil {
				return same, err
			}
			return d.AddressesAreFree()
		},
	},
	{
		Name: "aliased-addresses", Title: "Can imported memory be mapped at its device address",
		Workaround: "Unified shared memory has shared allocations only with host-addresses.",
		inspect:    AddressSpace.AddressesCanBeAliased,
	},
}

// prepareInspection is Prepare for a probe that needs no shader.
func (p *Probe) prepareInspection(device *layout.Capabilities) (*Trial, error) {
	if !device.DeviceAddresses {
		return nil, fmt.Errorf("device addresses are %w", ErrNotApplicable)
	}
	return &Trial{probe: p}, nil
}

func (p *Probe) runInspection(d backend.Device) Answer {
	space, ok := d.(AddressSpace)
	if !ok {
		return Failure(fmt.Errorf("a look at the device's addresses is %w", ErrNotApplicable))
	}
	switch yes, err := p.inspect(space); {
	case err != nil:
		return Failure(err)
	case !yes:
		return Answer{Wrong, "Vulkan does not promise this"}
	}
	return Answer{Verdict: Right}
}

// ShapesCode reports whether the verdict may change how kernels are compiled.
func (p *Probe) ShapesCode() bool { return p.inspect == nil }
