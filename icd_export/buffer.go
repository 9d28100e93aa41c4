package main

import (
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

func createBuffer(c *frontend.Context, flags enum.MemBits, size uint64, host unsafe.Pointer) (*frontend.Memory, error) {
	return createBufferWithProperties(c, frontend.Properties{}, flags, size, host)
}

func createBufferWithProperties(c *frontend.Context, props frontend.Properties, flags enum.MemBits, size uint64, host unsafe.Pointer) (*frontend.Memory, error) {
	if err := validation.CreateBuffer(c, props, flags, size, host); err != nil {
		return nil, err
	}
	return frontend.NewBuffer(c, props, flags, size, host)
}

func createSubBuffer(parent *frontend.Memory, flags enum.MemBits, kind enum.BufferCreateType, info unsafe.Pointer) (*frontend.Memory, error) {
	region := (*validation.Region)(info)
	if err := validation.CreateSubBuffer(parent, flags, kind, region); err != nil {
		return nil, err
	}
	return frontend.NewSubBuffer(parent, flags, region.Origin, region.Size)
}

func importMemoryARM(c *frontend.Context, flags enum.MemBits, props frontend.Properties, memory unsafe.Pointer, size uint64) (*frontend.Memory, error) {
	switch asked, err := validation.ImportMemoryARM(c, flags, props, memory, size); {
	case err != nil:
		return nil, err
	case asked.Type == enum.ImportTypeDMABufARM:
		return frontend.ImportDMABuf(c, flags, int(*(*int32)(memory)), asked.Size, asked.HostConsistent)
	case asked.Type == enum.ImportTypeAndroidHardwareBufferARM:
		return frontend.ImportHardwareBuffer(c, flags, uintptr(memory), asked.Size)
	}
	return frontend.ImportHostMemory(c, flags, memory, size)
}

func enqueueReadBuffer(q *frontend.Queue, m *frontend.Memory, blocking bool, offset, size uint64, host unsafe.Pointer, o validation.Order) error {
	op := &frontend.BufferTransfer{Direction: frontend.ToHost, Buffer: m, Offset: offset, Size: size, Host: host}
	return enqueue(q, enum.CommandReadBuffer, placed(o, blocking), op, validation.TransferBuffer(validation.InQueue(q, o), op))
}

func enqueueWriteBuffer(q *frontend.Queue, m *frontend.Memory, blocking bool, offset, size uint64, host unsafe.Pointer, o validation.Order) error {
	op := &frontend.BufferTransfer{Direction: frontend.ToDevice, Buffer: m, Offset: offset, Size: size, Host: host}
	return enqueue(q, enum.CommandWriteBuffer, placed(o, blocking), op, validation.TransferBuffer(validation.InQueue(q, o), op))
}

func rect(origin *[3]uint64, rowPitch, slicePitch uint64) validation.Rect {
	return validation.Rect{Origin: origin, RowPitch: rowPitch, SlicePitch: slicePitch}
}

func enqueueReadBufferRect(q *frontend.Queue, m *frontend.Memory, blocking bool, origin, hostOrigin, region *[3]uint64,
	row, slice, hostRow, hostSlice uint64, host unsafe.Pointer, o validation.Order,
) error {
	op, err := validation.TransferRect(validation.InQueue(q, o), frontend.ToHost, m, host,
		rect(origin, row, slice), rect(hostOrigin, hostRow, hostSlice), region)
	return enqueue(q, enum.CommandReadBufferRect, placed(o, blocking), op, err)
}

func enqueueWriteBufferRect(q *frontend.Queue, m *frontend.Memory, blocking bool, origin, hostOrigin, region *[3]uint64,
	row, slice, hostRow, hostSlice uint64, host unsafe.Pointer, o validation.Order,
) error {
	op, err := validation.TransferRect(validation.InQueue(q, o), frontend.ToDevice, m, host,
		rect(origin, row, slice), rect(hostOrigin, hostRow, hostSlice), region)
	return enqueue(q, enum.CommandWriteBufferRect, placed(o, blocking), op, err)
}

func enqueueCopyBuffer(q *frontend.Queue, src, dst *frontend.Memory, srcOffset, dstOffset, size uint64, o validation.Order) error {
	op, err := validation.CopyBuffer(validation.InQueue(q, o), src, dst, srcOffset, dstOffset, size)
	return enqueue(q, enum.CommandCopyBuffer, placed(o, false), op, err)
}

func enqueueCopyBufferRect(q *frontend.Queue, src, dst *frontend.Memory, srcOrigin, dstOrigin, region *[3]uint64,
	srcRow, srcSlice, dstRow, dstSlice uint64, o validation.Order,
) error {
	op, err := validation.CopyBufferRect(validation.InQueue(q, o), src, dst,
		rect(srcOrigin, srcRow, srcSlice), rect(dstOrigin, dstRow, dstSlice), region)
	return enqueue(q, enum.CommandCopyBufferRect, placed(o, false), op, err)
}

func enqueueFillBuffer(q *frontend.Queue, m *frontend.Memory, pattern unsafe.Pointer, patternSize, offset, size uint64, o validation.Order) error {
	op, err := validation.FillBuffer(validation.InQueue(q, o), m, validation.Pattern{Data: pattern, Size: patternSize}, offset, size)
	return enqueue(q, enum.CommandFillBuffer, placed(o, false), op, err)
}

func enqueueMapBuffer(q *frontend.Queue, m *frontend.Memory, blocking bool, flags enum.MapBits, offset, size uint64, o validation.Order) (unsafe.Pointer, error) {
	if err := validation.MapBuffer(validation.InQueue(q, o), m, flags, offset, size); err != nil {
		return nil, err
	}
	return q.MapBuffer(enum.CommandMapBuffer, m, flags, offset, size, placed(o, blocking))
}
