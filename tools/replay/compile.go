package replay

import (
	"scoria/internal/capture"
	"scoria/tools/cl"
)

// Compile enqueues the launch behind an event that never completes. Scoria then
// has the Vulkan driver compile the kernel, and nothing runs. The process should end soon after.
func Compile(c *capture.Capture, device cl.Device) error {
	r, err := newRun(c, device)
	if err != nil {
		return err
	}
	kernel, err := r.prepare()
	if err != nil {
		return err
	}
	never, err := r.context.CreateUserEvent()
	if err != nil {
		return err
	}
	if err := r.queue.Barrier(cl.After(never)); err != nil {
		return err
	}
	return r.launch(kernel)
}
