package main

import (
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

type queueList = validation.List[frontend.Queue]

func createCommandBufferKHR(queues queueList, props frontend.Properties) (*frontend.CommandBuffer, error) {
	if err := validation.CreateCommandBuffer(queues, props); err != nil {
		return nil, err
	}
	return frontend.NewCommandBuffer(queues.Items[0], props)
}

func retainCommandBufferKHR(b *frontend.CommandBuffer) error {
	return retain(b, validation.CommandBuffer)
}
func releaseCommandBufferKHR(b *frontend.CommandBuffer) error {
	return release(b, validation.CommandBuffer)
}

func getCommandBufferInfoKHR(b *frontend.CommandBuffer, name enum.CommandBufferInfo, out query) error {
	if err := validation.CommandBuffer(b); err != nil {
		return err
	}
	return out.reply(b.Info(name))
}

func finalizeCommandBufferKHR(b *frontend.CommandBuffer) error {
	if err := validation.CommandBuffer(b); err != nil {
		return err
	}
	return b.Finalize()
}

func enqueueCommandBufferKHR(queues queueList, b *frontend.CommandBuffer, o validation.Order) error {
	q, err := validation.EnqueueCommandBuffer(queues, b, o)
	if err != nil {
		return err
	}
	return q.EnqueueCommandBuffer(b, placed(o, false))
}

// A recording is the call of a clCommand function.
type recording struct{ validation.Recording }

func recordingOf(b *frontend.CommandBuffer, q validation.Optional[frontend.Queue], props frontend.Properties, points validation.SyncPoints) recording {
	return recording{validation.Recording{Buffer: b, Queue: q, Properties: props, SyncPoints: points}}
}

// add records an operation, unless checking it gave an error.
func (r recording) add(op frontend.Op, err error) error {
	if err != nil {
		return err
	}
	return r.reply(r.Buffer.Record(op))
}

func (r recording) reply(point uint32, err error) error {
	if err == nil && r.Result != nil {
		*r.Result = point
	}
	return err
}

func commandBarrierWithWaitListKHR(r recording) error { return r.add(nil, r.Site().Err()) }

func commandCopyBufferKHR(r recording, src, dst *frontend.Memory, srcOffset, dstOffset, size uint64) error {
	return r.add(validation.CopyBuffer(r.Site(), src, dst, srcOffset, dstOffset, size))
}

func commandCopyBufferRectKHR(r recording, src, dst *frontend.Memory, srcOrigin, dstOrigin, region *[3]uint64, srcRow, srcSlice, dstRow, dstSlice uint64) error {
	return r.add(validation.CopyBufferRect(r.Site(), src, dst, rect(srcOrigin, srcRow, srcSlice), rect(dstOrigin, dstRow, dstSlice), region))
}

func commandCopyBufferToImageKHR(r recording, src, dst *frontend.Memory, offset uint64, origin, region *[3]uint64) error {
	return r.add(validation.CopyBufferToImage(r.Site(), src, dst, offset, box(origin, region)))
}

func commandCopyImageKHR(r recording, src, dst *frontend.Memory, srcOrigin, dstOrigin, region *[3]uint64) error {
	return r.add(validation.CopyImage(r.Site(), src, dst, srcOrigin, dstOrigin, region))
}

func commandCopyImageToBufferKHR(r recording, src, dst *frontend.Memory, origin, region *[3]uint64, offset uint64) error {
	return r.add(validation.CopyImageToBuffer(r.Site(), src, dst, box(origin, region), offset))
}

func commandFillBufferKHR(r recording, m *frontend.Memory, pattern unsafe.Pointer, patternSize, offset, size uint64) error {
	return r.add(validation.FillBuffer(r.Site(), m, validation.Pattern{Data: pattern, Size: patternSize}, offset, size))
}

func commandFillImageKHR(r recording, m *frontend.Memory, color unsafe.Pointer, origin, region *[3]uint64) error {
	return r.add(validation.FillImage(r.Site(), m, color, box(origin, region)))
}

func commandSVMMemcpyKHR(r recording, dst, src unsafe.Pointer, size uint64) error {
	return r.add(validation.SVMMemcpy(r.Site(), dst, src, size))
}

func commandSVMMemFillKHR(r recording, pointer, pattern unsafe.Pointer, patternSize, size uint64) error {
	return r.add(validation.SVMMemFill(r.Site(), pointer, validation.Pattern{Data: pattern, Size: patternSize}, size))
}

func commandNDRangeKernelKHR(r recording, k *frontend.Kernel, dims uint32, offset, global, local *[3]uint64) error {
	work, err := validation.CommandNDRangeKernel(r.Recording, k, validation.Work{Dims: dims, Offset: offset, Global: global, Local: local})
	if err != nil {
		return err
	}
	if r.Mutable == nil {
		return r.reply(r.Buffer.RecordLaunch(k, work))
	}
	command, point, err := r.Buffer.RecordMutableLaunch(k, work, r.Properties)
	if err == nil {
		*r.Mutable = command.Handle()
	}
	return r.reply(point, err)
}
