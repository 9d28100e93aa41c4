package export

import (
	"errors"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/backend/vk/plan"
	"scoria/compiler/layout"
)

// A planner stands between the front end and a device. It passes everything on, until a launch is about to be compiled.
type planner struct {
	backend.Adapter
	globals *layout.Data
	plan    *plan.Plan
}

// errPlanned ends a launch whose plan has been made.
var errPlanned = errors.New("the launch is only planned")

// Info keeps the front end from preparing launches that it has only guessed.
func (p *planner) Info() *backend.Info {
	info := *p.Adapter.Info()
	info.CompileEarly = false
	return &info
}

func (p *planner) Open() (backend.Device, error) {
	device, err := p.Adapter.Open()
	return plannedDevice{device, p}, err
}

type plannedDevice struct {
	backend.Device
	planner *planner
}

func (d plannedDevice) NewGlobals(data *layout.Data) (backend.Buffer, error) {
	d.planner.globals = data
	return d.Device.NewGlobals(data)
}

func (d plannedDevice) NewKernel(name string, code *layout.Kernel) (backend.Kernel, error) {
	kernel, err := d.Device.NewKernel(name, code)
	return plannedKernel{kernel, d.planner}, err
}

type plannedKernel struct {
	backend.Kernel
	planner *planner
}

func (k plannedKernel) Prepare(l *backend.Launch) (err error) {
	launch := *l
	launch.Kernel = k.Kernel
	if k.planner.plan, err = vk.Plan(&launch, k.planner.globals); err != nil {
		return err
	}
	return errPlanned
}
