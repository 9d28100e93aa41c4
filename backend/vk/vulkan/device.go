package vulkan

/*
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import (
	"sync/atomic"
	"unsafe"
)

// Device is a logical device with one queue.
type Device struct {
	c           *C.device
	addressable bool
	live        atomic.Int64
	imitation   *imitation
	// names is nil unless objects and commands are named.
	names *C.instance
}

// NewDevice opens the device with exactly these features, and with the
// extensions that they need besides the ones given.
func (p *PhysicalDevice) NewDevice(family QueueFamily, features Features, extensions []Extension) (*Device, error) {
	imitation, err := newImitation(p, features, extensions)
	if err != nil {
		return nil, err
	}
	request := new(C.features)
	names, free := cNames(p.toEnable(append(features.request(request), extensions...)))
	defer free()
	d := &Device{c: (*C.device)(C.malloc(C.sizeof_device)), addressable: features.DeviceAddresses, imitation: imitation}
	d.c.family = C.uint32_t(family.index)
	err = try("vkCreateDevice", func() C.VkResult {
		return C.svk_create_device(p.instance, p.handle, d.c, request,
			unsafe.SliceData(names), C.uint32_t(len(names)), C.bool(p.inCore(extAddresses)))
	})
	if err != nil {
		C.free(unsafe.Pointer(d.c))
		return nil, err
	}
	return d, nil
}

// Close destroys a device that is idle and has no objects left.
func (d *Device) Close() { C.svk_destroy_device(d.c) }

// Object is a handle that Destroy takes. The zero value of each stands for no object.
type Object interface {
	// destructor returns the handle and its function; all have the same signature.
	destructor(*C.device) (uint64, proc)
}

// Destroy destroys objects, and skips zero handles.
func (d *Device) Destroy(objects ...Object) {
	for _, o := range objects {
		if handle, destroy := o.destructor(d.c); handle != 0 {
			d.imitation.forget(o)
			C.svk_destroy(d.c, destroy, C.uint64_t(handle))
			d.live.Add(-1)
		}
	}
}

// LiveObjects counts the objects made and not yet destroyed.
func (d *Device) LiveObjects() int64 { return d.live.Load() }

// create makes an object that is to be destroyed.
func create[T ~uint64](d *Device, name string, call func() C.made) (T, error) {
	handle, err := query(name, call)
	if err == nil {
		d.live.Add(1)
	}
	return T(handle), err
}

type (
	// Memory is a VkDeviceMemory.
	Memory uint64
	// Buffer is a VkBuffer.
	Buffer uint64
	// BufferView is a VkBufferView.
	BufferView uint64
	// Image is a VkImage.
	Image uint64
	// ImageView is a VkImageView.
	ImageView uint64
	// Sampler is a VkSampler.
	Sampler uint64
	// Shader is a VkShaderModule.
	Shader uint64
	// SetLayout is a VkDescriptorSetLayout.
	SetLayout uint64
	// PipelineLayout is a VkPipelineLayout.
	PipelineLayout uint64
	// PipelineCache is a VkPipelineCache.
	PipelineCache uint64
	// Pipeline is a VkPipeline.
	Pipeline uint64
	// DescriptorPool is a VkDescriptorPool.
	DescriptorPool uint64
	// Fence is a VkFence.
	Fence uint64
	// Semaphore is a VkSemaphore.
	Semaphore uint64
	// QueryPool is a VkQueryPool.
	QueryPool uint64
	// commandPool is a VkCommandPool.
	commandPool uint64
)

// proc is a C function pointer of any type.
type proc = *[0]byte

func (o Memory) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.FreeMemory
}

func (o Buffer) destructor(d *C.device) (uint64, proc) { return uint64(o), d.DestroyBuffer }

func (o BufferView) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroyBufferView
}

func (o Image) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroyImage
}

func (o ImageView) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroyImageView
}

func (o Sampler) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroySampler
}

func (o Shader) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroyShaderModule
}

func (o SetLayout) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroyDescriptorSetLayout
}

func (o PipelineLayout) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroyPipelineLayout
}

func (o PipelineCache) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroyPipelineCache
}

func (o Pipeline) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroyPipeline
}

func (o DescriptorPool) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroyDescriptorPool
}

func (o Fence) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroyFence
}

func (o Semaphore) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroySemaphore
}

func (o QueryPool) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroyQueryPool
}

func (o commandPool) destructor(d *C.device) (uint64, proc) {
	return uint64(o), d.DestroyCommandPool
}
