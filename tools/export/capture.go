package export

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"scoria/backend"
	"scoria/backend/vk/plan"
	"scoria/internal/capture"
	"scoria/tools/replay"
)

const (
	// MostBytes bounds the memory of a launch. A C compiler needs some hundred bytes for each word.
	MostBytes = 16 << 20
	// mostSourceLines bounds the OpenCL C that a reproducer quotes.
	mostSourceLines = 100
)

// FromCapture returns the reproducer of a launch on a device. It expects what the capture holds after the launch.
func FromCapture(c *capture.Capture, adapter backend.Adapter) (*Reproducer, error) {
	size := 0
	for _, b := range c.Blocks {
		size += len(b.Before)
	}
	if size > MostBytes {
		return nil, fmt.Errorf("the launch has %d bytes of memory, and a reproducer holds at most %d MiB; capture a smaller one", size, MostBytes>>20)
	}
	p, err := planLaunch(c, adapter)
	if err != nil {
		return nil, err
	}
	r := newReproducer(p, "The OpenCL kernel "+c.Kernel)
	r.Notes = append(r.Notes, fmt.Sprintf("OpenCL's global size is %d, and its local size %d.", c.Range.Global, c.Range.Local))
	if !c.Finished {
		r.Notes = append(r.Notes, "The captured launch never finished, so no results are expected.")
	}
	if u := c.Units[0]; len(c.Units) == 1 && u.Language == capture.OpenCLC {
		r.quote(u)
	}
	for i, b := range p.Buffers {
		if b.Arg != plan.NoArg {
			r.fill(c, i, c.Args[b.Arg].Block)
		}
	}
	return r, nil
}

// quote keeps a short program, without the blank lines and the line markers that preprocessing leaves.
func (r *Reproducer) quote(u capture.Unit) {
	lines := slices.DeleteFunc(strings.Split(string(u.Code), "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.HasPrefix(line, "#line ") || strings.HasPrefix(line, "# ")
	})
	const longestLine = 1000
	if len(lines) <= mostSourceLines && !slices.ContainsFunc(lines, func(line string) bool { return len(line) > longestLine }) {
		r.Source = strings.Join(lines, "\n")
	}
}

// fill gives a buffer a block's content, and a check for each argument in it.
func (r *Reproducer) fill(c *capture.Capture, buffer, block int) {
	b := &c.Blocks[block]
	r.Buffers[buffer].Bytes = b.Before
	var labels []string
	for i, a := range c.Args {
		if a.Kind != capture.Pointer && a.Kind != capture.Image || a.Block != block {
			continue
		}
		check := Check{Label: strings.TrimSpace(fmt.Sprintf("argument %d %s", i, a.Name)), Buffer: buffer, Offset: a.Origin, Bytes: a.Size}
		if check.Shape = replay.ShapeOf(c, i); a.Kind == capture.Image {
			check.Offset, check.Bytes = 0, uint64(len(b.Before))
		}
		labels = append(labels, check.Label)
		if c.Finished && !r.Buffers[buffer].Superseded {
			r.Expected[buffer] = b.Result()
			r.Checks = append(r.Checks, check)
		}
	}
	r.Names[buffer] = strings.Join(labels, ", ")
}

// unchanged reports whether a buffer is expected to end as it began.
func (r *Reproducer) unchanged(buffer int) bool {
	return bytes.Equal(r.Expected[buffer], r.Buffers[buffer].Bytes)
}
