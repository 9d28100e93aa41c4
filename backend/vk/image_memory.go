package vk

import (
	"scoria/backend"
)

// isTexelBuffer reports whether the image's pixels are only ever in its buffer, with no gaps.
func (i *image) isTexelBuffer() bool { return i.handle == 0 }

// pixels is where a kernel that has the image as plain memory finds them.
func (i *image) pixels() place {
	if i.isTexelBuffer() {
		return place{i.rows.block, i.rows.at.Offset, volume(i.size) * i.format.unit}
	}
	return i.plain.place
}

// plainCopy returns the memory that stands in for the image, which is allocated on first use.
func (i *image) plainCopy() (_ surface, err error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.plain.block == nil {
		if i.plain, err = i.dev.allocate(localPool, volume(i.size)*i.format.unit); err != nil {
			return surface{}, err
		}
	}
	return pitched(i.plain.place, tight(i.size, i.format.unit), i.format.unit), nil
}

// copyPlainImages copies the images that the kernel has as plain memory to that memory, or back.
func (b *batch) copyPlainImages(back bool) error {
	if !b.dev.config.ImagesInMemory {
		return nil
	}
	l := &b.launch
	for _, in := range l.kernel.plainArgs {
		i := l.image(in)
		if i == nil || i.isTexelBuffer() {
			continue
		}
		dst, err := i.plainCopy()
		if err != nil {
			return err
		}
		src := surfaceOf(i, backend.Origin{})
		if back {
			dst, src = src, dst
		}
		if err := b.copy(dst, src, i.size); err != nil {
			return err
		}
	}
	return nil
}
