package frontend

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"scoria/backend"
	"scoria/internal/capture"
	"scoria/internal/log"
	"scoria/internal/settings"
)

// A capturer saves the launches that the user has chosen.
type capturer struct {
	choice capture.Choice
	folder *capture.Folder

	mu sync.Mutex
	// launches counts by kernel name.
	launches map[string]uint64
	// excuses has what has been said of launches that were not saved, so that a loop does not flood the log.
	excuses map[[2]string]bool
}

// theCapturer returns nil unless captures are wanted.
var theCapturer = sync.OnceValue(func() *capturer {
	dir := settings.Capture.Get()
	if dir == "" {
		return nil
	}
	c, err := newCapturer(dir)
	if err != nil {
		log.Noticef("nothing is captured: %v", err)
	}
	return c
})

func newCapturer(dir string) (*capturer, error) {
	choice, err := capture.ParseChoice(settings.CaptureLaunches.Get())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", settings.CaptureLaunches.Name, err)
	}
	limit := cmp.Or(settings.CaptureLimit.Get(), settings.CaptureLimit.Default)
	mebibytes, err := strconv.ParseUint(limit, 10, 32)
	if err != nil {
		return nil, fmt.Errorf("%s=%q is not a number of MiB", settings.CaptureLimit.Name, limit)
	}
	folder, err := capture.OpenFolder(dir, mebibytes<<20)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", settings.Capture.Name, err)
	}
	return &capturer{choice: choice, folder: folder, launches: map[string]uint64{}, excuses: map[[2]string]bool{}}, nil
}

// count returns the number of a kernel's next launch, and whether it is chosen.
func (c *capturer) count(kernel string) (uint64, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.launches[kernel]++
	return c.launches[kernel], c.choice.Includes(kernel, c.launches[kernel])
}

func (c *capturer) excuse(kernel string, n uint64, reason error) {
	if errors.Is(reason, capture.ErrFull) {
		reason = fmt.Errorf("%w, which %s sets", reason, settings.CaptureLimit.Name)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if key := [2]string{kernel, reason.Error()}; !c.excuses[key] {
		c.excuses[key] = true
		log.Noticef("launch %d of kernel %q is not captured: %v", n, kernel, reason)
	}
}

// saveIfChosen makes a launch save itself when it runs. asked is the range that the application gave.
func (c *command) saveIfChosen(k *Kernel, asked *backend.NDRange) {
	to := theCapturer()
	if to == nil {
		return
	}
	n, chosen := to.count(k.Signature.Name)
	if !chosen {
		return
	}
	op := &savedLaunch{launch: &c.launch, to: to}
	if err := op.describe(c, k); err != nil {
		to.excuse(k.Signature.Name, n, err)
		return
	}
	op.Launch, op.Range.DriverChoseLocal = n, asked.Local != c.launch.Range.Local
	c.op = op
}

// excuseRecorded tells a user who has chosen a launch in a command buffer that it is not saved.
func excuseRecorded(k *Kernel) {
	if to := theCapturer(); to != nil {
		if n, chosen := to.count(k.Signature.Name); chosen {
			to.excuse(k.Signature.Name, n, errors.New("it is in a command buffer"))
		}
	}
}

// A savedLaunch is a launch that waits for the device before and after itself, to read its memory.
// A command runs only once it waits for nothing on the host, so this cannot wait for a user event.
type savedLaunch struct {
	capture.Capture
	launch *launch
	to     *capturer
	// sources has an element for each block.
	sources []blockSource
}

func (*savedLaunch) declare(*usage) {}

func (op *savedLaunch) run(t *target) error {
	t.stream.SetPatience(backend.Patient)
	var size uint64
	for _, s := range op.sources {
		size += s.size()
	}
	file, err := op.to.folder.Create(&op.Capture, size)
	if err == nil {
		defer file.Close()
		// Saving now keeps the launch that crashes or hangs the driver.
		err = op.save(t, file)
	}
	if failure := op.launch.run(t); failure != nil {
		return failure
	}
	if err == nil {
		op.Finished = true
		err = op.save(t, file)
	}
	if err != nil {
		op.to.excuse(op.Kernel, op.Launch, err)
	} else {
		log.Noticef("captured %s", file.Path)
	}
	op.Blocks = nil
	return nil
}

// save reads the blocks, as they are before the launch or after it, and writes the file.
func (op *savedLaunch) save(t *target, file *capture.File) error {
	for i, source := range op.sources {
		content, err := source.read(t)
		if err != nil {
			return err
		}
		if b := &op.Blocks[i]; !op.Finished {
			b.Before = content
		} else if !bytes.Equal(content, b.Before) {
			b.After = content
		}
	}
	return file.Save(&op.Capture)
}

// A blockSource is an image, or else the range of a storage that a launch's buffers span.
type blockSource struct {
	store      *storage
	image      *Image
	start, end uint64
}

func (s blockSource) size() uint64 {
	if s.image != nil {
		return s.image.packed().Slice * s.image.Extent[2]
	}
	return s.end - s.start
}

func (s blockSource) read(t *target) (content []byte, err error) {
	content = make([]byte, s.size())
	if s.image != nil {
		err = t.stream.ReadImage(content, s.image.on[t.device], s.image.packed(), backend.Origin{}, s.image.Extent)
	} else {
		err = t.stream.Read(content, s.store.buffers[t.device], s.start)
	}
	return content, cmp.Or(err, t.stream.Wait(t.stream.Ticket()))
}
