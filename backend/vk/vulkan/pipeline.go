package vulkan

/*
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import (
	"structs"
	"unsafe"
)

// Descriptor is one binding of a set. It is laid out as the C type descriptor.
type Descriptor struct {
	_       structs.HostLayout
	Binding uint32
	Type    DescriptorType
	// Object is the Buffer, BufferView, ImageView or Sampler that Type calls for.
	Object uint64
	// Offset and Range are for a Buffer.
	Offset, Range uint64
}

// NewShader makes a shader module.
func (d *Device) NewShader(words []uint32) (Shader, error) {
	if err := d.imitation.checkShader(words); err != nil {
		return 0, err
	}
	shader, err := create[Shader](d, "vkCreateShaderModule", func() C.made {
		return C.svk_create_shader(d.c, first[C.uint32_t](words), C.size_t(len(words)))
	})
	d.imitation.note(shader, record{code: words})
	return shader, err
}

// NewSetLayout makes a layout from the bindings and types of descriptors.
func (d *Device) NewSetLayout(list []Descriptor) (SetLayout, error) {
	layout, err := create[SetLayout](d, "vkCreateDescriptorSetLayout", func() C.made {
		return C.svk_create_set_layout(d.c, first[C.descriptor](list), C.uint32_t(len(list)))
	})
	d.imitation.noteSetLayout(layout, list)
	return layout, err
}

// NewPipelineLayout makes a layout with that many bytes of push constants.
func (d *Device) NewPipelineLayout(sets []SetLayout, pushSize uint32) (PipelineLayout, error) {
	if err := d.imitation.checkPipelineLayout(sets, pushSize); err != nil {
		return 0, err
	}
	return create[PipelineLayout](d, "vkCreatePipelineLayout", func() C.made {
		return C.svk_create_pipeline_layout(d.c, first[C.VkDescriptorSetLayout](sets), C.uint32_t(len(sets)),
			C.uint32_t(pushSize))
	})
}

// NewPipelineCache makes a cache from the data of an earlier one, or from nothing.
func (d *Device) NewPipelineCache(data []byte) (PipelineCache, error) {
	return create[PipelineCache](d, "vkCreatePipelineCache", func() C.made {
		return C.svk_create_pipeline_cache(d.c, first[C.uint8_t](data), C.size_t(len(data)))
	})
}

// PipelineCacheData returns what a cache holds, or nil if that is only its header.
func (d *Device) PipelineCacheData(cache PipelineCache) ([]byte, error) {
	read := func(data []byte) (uint64, error) {
		return query("vkGetPipelineCacheData", func() C.made {
			return C.svk_pipeline_cache_data(d.c, C.VkPipelineCache(cache), first[C.uint8_t](data), C.size_t(len(data)))
		})
	}
	size, err := read(nil)
	if size <= C.sizeof_VkPipelineCacheHeaderVersionOne {
		return nil, err
	}
	data := make([]byte, size)
	size, err = read(data)
	return data[:size], err
}

// PipelineInfo describes a compute pipeline.
type PipelineInfo struct {
	Shader Shader
	Entry  string
	Layout PipelineLayout
	Cache  PipelineCache
	// KeepStatistics is needed by PipelineStatistics, and KeepListings by PipelineListings.
	KeepStatistics, KeepListings bool
	// The specialisation constants.
	IDs, Values []uint32
	// SubgroupSize is 0 to leave the size to the driver.
	SubgroupSize uint32
	// FullSubgroups needs a local size whose first dimension is a multiple of the sub-groups' size.
	FullSubgroups bool
}

// NewPipeline compiles a pipeline.
func (d *Device) NewPipeline(info *PipelineInfo) (Pipeline, error) {
	if err := d.imitation.checkPipeline(info); err != nil {
		return 0, err
	}
	entry := C.CString(info.Entry)
	defer C.free(unsafe.Pointer(entry))
	request := C.pipeline_request{
		module: C.VkShaderModule(info.Shader), layout: C.VkPipelineLayout(info.Layout),
		cache: C.VkPipelineCache(info.Cache), subgroup_size: C.uint32_t(info.SubgroupSize),
	}
	if info.FullSubgroups {
		request.stage_flags = C.VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT
	}
	if info.KeepStatistics {
		request.flags = C.VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR
	}
	if info.KeepListings {
		request.flags |= C.VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR
	}
	return create[Pipeline](d, "vkCreateComputePipelines", func() C.made {
		return C.svk_create_pipeline(d.c, request, entry,
			first[C.uint32_t](info.IDs), first[C.uint32_t](info.Values), C.uint32_t(len(info.IDs)))
	})
}

// NewDescriptorPool makes a pool for so many sets, and so many descriptors of each type.
func (d *Device) NewDescriptorPool(sets, each uint32) (DescriptorPool, error) {
	return create[DescriptorPool](d, "vkCreateDescriptorPool", func() C.made {
		return C.svk_create_descriptor_pool(d.c, C.uint32_t(sets), C.uint32_t(each))
	})
}

// ResetDescriptorPool frees every set of a pool. Vulkan allows it no failure.
func (d *Device) ResetDescriptorPool(pool DescriptorPool) {
	C.svk_reset_descriptor_pool(d.c, C.VkDescriptorPool(pool))
}

// Set is a descriptor set, which lives until its pool is reset.
type Set uint64

// NewSet allocates a set and fills it with at least one descriptor.
func (d *Device) NewSet(pool DescriptorPool, layout SetLayout, list []Descriptor) (Set, error) {
	filtering, err := d.imitation.checkSet(list)
	if err != nil {
		return 0, err
	}
	set, err := query("vkAllocateDescriptorSets", func() C.made {
		return C.svk_make_set(d.c, C.VkDescriptorPool(pool), C.VkDescriptorSetLayout(layout),
			first[C.descriptor](list), C.uint32_t(len(list)))
	})
	d.imitation.noteSet(Set(set), filtering)
	return Set(set), err
}
