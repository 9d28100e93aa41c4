package vk

import "fmt"

// These give objects the names that a tool such as RenderDoc shows. Without one they cost a test.

const namesFeature = "debug-names"

// nameBlock cannot name an OpenCL buffer, which is only a range of a block.
func (d *device) nameBlock(b *block) {
	if !d.config.names {
		return
	}
	kind := "device"
	switch {
	case b.external:
		kind = "external"
	case b.mapped != nil:
		kind = "mapped"
	}
	d.vk.Name(fmt.Sprintf("%s buffers, %d bytes at %#x", kind, b.length, b.address), b.buffer, b.memory)
}

func (i *image) nameHandle() {
	if i.dev.config.names {
		i.dev.vk.Name(fmt.Sprintf("image of %d x %d x %d", i.size[0], i.size[1], i.size[2]), i.handle)
	}
}

// namePipeline tells a kernel's pipelines apart by their specialisation constants, among which is the local size.
func (k *kernel) namePipeline(p *pipeline) {
	if k.dev.config.names {
		k.dev.vk.Name(fmt.Sprint(k.name, " ", p.values), p.handle)
	}
}

func (k *kernel) nameObjects() {
	if k.dev.config.names {
		k.dev.vk.Name(k.name, k.shader, k.layout)
	}
}

func (t *transfer) label() string {
	if t.toDevice {
		return "write"
	}
	return "read"
}
