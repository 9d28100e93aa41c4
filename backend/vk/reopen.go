package vk

import (
	"errors"

	"scoria/backend"
	"scoria/internal/host"
	"scoria/internal/log"
)

// opening is the device that an adapter gives to new users. A lost one is replaced, and lasts until its last user releases it.
type opening struct {
	host.Mutex
	device *device
	// lost says that the last device was lost, and that none has been opened since.
	lost bool
}

func (a *adapter) Open() (backend.Device, error) {
	a.opening.check()
	d, err := a.open()
	if err != nil {
		return nil, err
	}
	return d, nil
}

func (a *adapter) open() (*device, error) {
	o := &a.opening
	o.Lock()
	defer o.Unlock()
	if o.dropLost(); o.device == nil {
		d, err := openDevice(a)
		if err != nil {
			o.lost = o.lost || errors.Is(err, backend.ErrDeviceLost)
			return nil, err
		}
		o.device, o.lost = d, false
	}
	o.device.users.Add(1)
	return o.device, nil
}

// dropLost lets go of the device if it is known to be lost.
func (o *opening) dropLost() {
	if d := o.device; d != nil && d.isLost() {
		o.device, o.lost = nil, true
		d.leave()
	}
}

// check looks for a loss that no wait has noticed yet. It reports whether there has been one since a device was last opened.
func (o *opening) check() (lost bool) {
	o.Lock()
	defer o.Unlock()
	if o.device != nil {
		o.device.queue.idleWithin(0)
	}
	o.dropLost()
	return o.lost
}

func (a *adapter) Available() bool {
	if !a.opening.check() {
		return true
	}
	d, err := a.open()
	if err == nil {
		d.Release()
	}
	return err == nil
}

func (d *device) isLost() bool { return errors.Is(d.queue.err(), backend.ErrDeviceLost) }

func (d *device) Retain() { d.users.Add(1) }

func (d *device) Release() {
	d.opening.Lock()
	defer d.opening.Unlock()
	d.opening.dropLost()
	d.leave()
}

// leave ends one use of the device, and the device with the last.
func (d *device) leave() {
	if d.users.Add(-1) > 0 {
		return
	}
	d.setup.Release()
	d.vk.WaitIdle()
	d.dropCaches()
	if left := d.vk.LiveObjects(); left != 0 {
		log.Warnf("a lost device cannot be closed, as %d of its objects are in use", left)
		return
	}
	d.vk.Close()
}

// dropCaches frees what the device keeps for later use. Nobody else may be using it.
func (d *device) dropCaches() {
	q := &d.queue
	for _, b := range q.spare {
		b.destroy()
	}
	q.spare = nil
	if b := q.next.Swap(nil); b != nil {
		b.destroy()
	}
	for c := d.commands.take(); c != nil; c = d.commands.take() {
		d.vk.Destroy(c)
	}
	for i, s := range d.samplers.byBits {
		d.vk.Destroy(s)
		d.samplers.byBits[i] = 0
	}
	if d.copier.kernel != nil {
		d.copier.kernel.Release()
		d.copier.kernel = nil
	}
	d.free(d.null.allocation)
	d.null.allocation = allocation{}
	d.trim()
}
