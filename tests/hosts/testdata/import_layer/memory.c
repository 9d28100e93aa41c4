// Making buffers and images for imported memory, importing it, and binding the two.

#include "layer.h"

#include <sys/mman.h>
#include <sys/stat.h>

// The imitated driver pads the rows of its own linear images to the first, and takes others' with the second.
enum { OWN_ROW_ALIGNMENT = 256, GIVEN_ROW_ALIGNMENT = 64 };

static resource *resources;
static import *imports, *shifted;

#define SEEK(link, list, wanted) \
	__typeof__(list) *link = &list; \
	while (*link && (*link)->handle != (wanted)) \
		link = &(*link)->next

resource *resource_of(uint64_t handle) {
	SEEK(link, resources, handle);
	return *link;
}

static void add_resource(resource r) {
	LOCKED;
	r.next = resources;
	resources = memcpy(malloc(sizeof r), &r, sizeof r);
}

static void forget_resource(uint64_t handle) {
	LOCKED;
	SEEK(link, resources, handle);
	resource *r = *link;
	if (r) {
		*link = r->next;
		free(r);
	}
}

// Returns the type if it is one of the layer's, and else 0.
static VkFlags own_type(device *d, VkFlags types) {
	RULE(!(types & DMA_BUF) || d->dma_buf, "dma-bufs are not enabled");
	RULE(!(types & HARDWARE_BUFFER) || d->hardware_buffers, "hardware buffers are not enabled");
	return types & (DMA_BUF | HARDWARE_BUFFER);
}

VkResult CreateBuffer(VkDevice handle, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator, VkBuffer *out) {
	device *d = device_of(handle);
	VkExternalMemoryBufferCreateInfo *external = FIND(info, EXTERNAL_MEMORY_BUFFER_CREATE_INFO);
	VkFlags type = external ? own_type(d, external->handleTypes) : 0;
	VkBufferCreateInfo real = *info;
	if (type) {
		real.pNext = NULL;
		real.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
	}
	VkResult result = d->CreateBuffer(handle, &real, allocator, out);
	if (type && result == VK_SUCCESS)
		add_resource((resource){.handle = *out, .type = type, .layout.size = info->size});
	return result;
}

void DestroyBuffer(VkDevice handle, VkBuffer buffer, const VkAllocationCallbacks *allocator) {
	forget_resource(buffer);
	device_of(handle)->DestroyBuffer(handle, buffer, allocator);
}

VkResult CreateImage(VkDevice handle, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator, VkImage *out) {
	device *d = device_of(handle);
	VkExternalMemoryImageCreateInfo *external = FIND(info, EXTERNAL_MEMORY_IMAGE_CREATE_INFO);
	VkImageDrmFormatModifierExplicitCreateInfoEXT *given = FIND(info, IMAGE_DRM_FORMAT_MODIFIER_EXPLICIT_CREATE_INFO_EXT);
	RULE((info->tiling == VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT) == (given != NULL), "tiling-02261");
	VkFlags type = external ? own_type(d, external->handleTypes) : 0;
	if (!type)
		return d->CreateImage(handle, info, allocator, out);
	RULE(info->initialLayout == VK_IMAGE_LAYOUT_UNDEFINED, "pNext-01443");
	RULE(can_import_image(d->physical, type, info), "pNext-00990");

	VkDeviceSize row = info->extent.width * pixel_size(info->format);
	VkSubresourceLayout layout = {.rowPitch = (row + OWN_ROW_ALIGNMENT - 1) / OWN_ROW_ALIGNMENT * OWN_ROW_ALIGNMENT};
	if (given) {
		RULE(d->modifiers, "modifiers are not enabled");
		RULE(given->drmFormatModifier == LINEAR_MODIFIER, "drmFormatModifier-02264");
		RULE(given->drmFormatModifierPlaneCount == 1, "drmFormatModifierPlaneCount-02265");
		layout = given->pPlaneLayouts[0];
		RULE(layout.size == 0, "size-02267");
		RULE(layout.arrayPitch == 0 && layout.depthPitch == 0, "arrayPitch-02268");
		if (layout.rowPitch < row || layout.rowPitch % GIVEN_ROW_ALIGNMENT != 0)
			return VK_ERROR_INVALID_DRM_FORMAT_MODIFIER_PLANE_LAYOUT_EXT;
	}
	layout.size = layout.rowPitch * info->extent.height;
	VkImageCreateInfo real = *info;
	real.pNext = NULL;
	real.tiling = VK_IMAGE_TILING_OPTIMAL;
	real.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
	VkResult result = d->CreateImage(handle, &real, allocator, out);
	if (result == VK_SUCCESS)
		add_resource((resource){.handle = *out, .type = type, .image = *info, .layout = layout});
	return result;
}

void DestroyImage(VkDevice handle, VkImage image, const VkAllocationCallbacks *allocator) {
	forget_resource(image);
	device_of(handle)->DestroyImage(handle, image, allocator);
}

VkResult GetImageDrmFormatModifierPropertiesEXT(VkDevice handle, VkImage image, VkImageDrmFormatModifierPropertiesEXT *out) {
	out->drmFormatModifier = LINEAR_MODIFIER;
	return VK_SUCCESS;
}

void GetImageMemoryRequirements(VkDevice handle, VkImage image, VkMemoryRequirements *out) {
	LOCKED;
	device_of(handle)->GetImageMemoryRequirements(handle, image, out);
	resource *r = resource_of(image);
	if (r) {
		RULE(r->type == DMA_BUF || r->memory, "image-04004");
		out->size = r->layout.offset + r->layout.size;
	}
}

void GetImageSubresourceLayout(VkDevice handle, VkImage image, const VkImageSubresource *part, VkSubresourceLayout *out) {
	LOCKED;
	resource *r = resource_of(image);
	if (!r) {
		device_of(handle)->GetImageSubresourceLayout(handle, image, part, out);
		return;
	}
	RULE(r->image.tiling != VK_IMAGE_TILING_OPTIMAL, "image-07790");
	*out = r->layout;
}

static void check_hardware_buffer(const AHardwareBuffer *buffer, VkDeviceSize size, const resource *owner) {
	const AHardwareBuffer_Desc *desc = &buffer->desc;
	RULE(size == buffer->size, "allocationSize-02383");
	RULE(!(desc->usage & USAGE_PROTECTED), "protected memory needs a protected object");
	if (!owner || !owner->image.sType) {
		RULE(desc->format == FORMAT_BLOB && desc->usage & USAGE_DATA_BUFFER, "pNext-02384");
		return;
	}
	const VkImageCreateInfo *image = &owner->image;
	RULE(desc->usage & (USAGE_SAMPLED | USAGE_FRAMEBUFFER | USAGE_DATA_BUFFER), "pNext-02386");
	RULE(image->format == vulkan_format(desc->format), "pNext-02387");
	RULE(image->extent.width == desc->width && image->extent.height == desc->height && image->arrayLayers == desc->layers,
	     "pNext-02388");
	RULE(!(image->usage & VK_IMAGE_USAGE_SAMPLED_BIT) || desc->usage & USAGE_SAMPLED, "pNext-02390");
	RULE(!(image->usage & VK_IMAGE_USAGE_STORAGE_BIT) || desc->usage & USAGE_DATA_BUFFER, "pNext-02390");
}

static void open_window(VkDevice handle, import *m, int fd) {
	device *d = device_of(handle);
	const VkFlags host = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
	m->frame = mmap(NULL, m->frame_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	VkMemoryHostPointerPropertiesEXT properties = {VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
	d->GetMemoryHostPointerPropertiesEXT(handle, host, m->frame, &properties);
	VkImportMemoryHostPointerInfoEXT from = {VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, NULL, host, m->frame};
	VkMemoryAllocateInfo memory = {
		VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &from, m->frame_size, __builtin_ffs(properties.memoryTypeBits) - 1};
	VkExternalMemoryBufferCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL, host};
	VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &external, 0, m->frame_size,
				     VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
	RULE(properties.memoryTypeBits && d->AllocateMemory(handle, &memory, NULL, &m->window_memory) == VK_SUCCESS &&
		     d->CreateBuffer(handle, &buffer, NULL, &m->window) == VK_SUCCESS &&
		     d->BindBufferMemory(handle, m->window, m->window_memory, 0) == VK_SUCCESS,
	     "the real driver cannot reach the frame");
}

// Makes memory that the driver knows by one mapping. The application gets a second, which follows it.
static VkResult allocate_twice(VkDevice handle, const VkMemoryAllocateInfo *info, VkDeviceMemory *out) {
	size_t size = (info->allocationSize + getpagesize() - 1) / getpagesize() * getpagesize();
	char *first = mmap(NULL, 2 * size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	RULE(mremap(first, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, first + size) != MAP_FAILED, "memory cannot be mapped twice");
	VkImportMemoryHostPointerInfoEXT from = {
		VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, info->pNext, VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT, first};
	VkResult result = device_of(handle)->AllocateMemory(handle, &(VkMemoryAllocateInfo){info->sType, &from, size, info->memoryTypeIndex}, NULL, out);
	LOCKED;
	import m = {shifted, *out, .frame = first, .frame_size = size};
	shifted = memcpy(malloc(sizeof m), &m, sizeof m);
	return result;
}

VkResult MapMemory(VkDevice handle, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size, VkFlags flags, void **out) {
	LOCKED;
	SEEK(link, shifted, memory);
	if (!*link)
		return device_of(handle)->MapMemory(handle, memory, offset, size, flags, out);
	*out = (char *)(*link)->frame + (*link)->frame_size + offset;
	return VK_SUCCESS;
}

static void forget_shifted(VkDeviceMemory memory) {
	SEEK(link, shifted, memory);
	import *m = *link;
	if (m) {
		*link = m->next;
		munmap(m->frame, 2 * m->frame_size);
		free(m);
	}
}

VkResult AllocateMemory(VkDevice handle, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *allocator,
			VkDeviceMemory *out) {
	device *d = device_of(handle);
	VkImportMemoryFdInfoKHR *file = FIND(info, IMPORT_MEMORY_FD_INFO_KHR);
	VkImportAndroidHardwareBufferInfoANDROID *hardware = FIND(info, IMPORT_ANDROID_HARDWARE_BUFFER_INFO_ANDROID);
	import m = {.type = own_type(d, hardware ? HARDWARE_BUFFER : file ? file->handleType : 0)};
	if (!m.type && option("shifted-mappings") && !FIND(info, IMPORT_MEMORY_HOST_POINTER_INFO_EXT))
		return allocate_twice(handle, info, out);
	if (!m.type)
		return d->AllocateMemory(handle, info, allocator, out);
	LOCKED;
	RULE(!(file && hardware), "None-06657");
	RULE(importable_types(d) >> info->memoryTypeIndex & 1, "memoryTypeIndex-00648");
	VkMemoryDedicatedAllocateInfo *dedicated = FIND(info, MEMORY_DEDICATED_ALLOCATE_INFO);
	RULE(!dedicated || !(dedicated->image && dedicated->buffer), "image-01432");
	m.dedicated_to = dedicated ? dedicated->image | dedicated->buffer : 0;
	resource *owner = resource_of(m.dedicated_to);
	RULE(!m.dedicated_to || (owner && owner->type == m.type), "the dedicated object is not for this type of handle");

	VkMemoryRequirements real_needs = {info->allocationSize};
	if (owner && owner->image.sType)
		d->GetImageMemoryRequirements(handle, owner->handle, &real_needs);
	else if (owner)
		d->GetBufferMemoryRequirements(handle, owner->handle, &real_needs);
	if (hardware) {
		check_hardware_buffer(hardware->buffer, info->allocationSize, owner);
		m.hardware_buffer = hardware->buffer;
		m.fd = hardware->buffer->handle.descriptors[1];
	} else {
		VkDeviceSize needed = owner && owner->image.sType ? owner->layout.offset + owner->layout.size : real_needs.size;
		RULE(info->allocationSize == needed, "image-02964");
		m.fd = file->fd;
	}
	struct stat status;
	if (!is_dma_buf(m.fd) || fstat(m.fd, &status) != 0 || info->allocationSize > (VkDeviceSize)status.st_size)
		return VK_ERROR_INVALID_EXTERNAL_HANDLE;
	m.frame_size = status.st_size;

	VkMemoryAllocateFlagsInfo *flags = FIND(info, MEMORY_ALLOCATE_FLAGS_INFO);
	VkMemoryAllocateFlagsInfo real_flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, NULL, flags ? flags->flags : 0};
	VkMemoryAllocateInfo real = {info->sType, &real_flags, real_needs.size, info->memoryTypeIndex};
	VkResult result = d->AllocateMemory(handle, &real, allocator, out);
	if (result != VK_SUCCESS)
		return result;
	open_window(handle, &m, m.fd);
	if (hardware)
		AHardwareBuffer_acquire(m.hardware_buffer);
	m.handle = *out;
	m.next = imports;
	imports = memcpy(malloc(sizeof m), &m, sizeof m);
	return VK_SUCCESS;
}

void FreeMemory(VkDevice handle, VkDeviceMemory memory, const VkAllocationCallbacks *allocator) {
	LOCKED;
	device *d = device_of(handle);
	SEEK(link, imports, memory);
	import *m = *link;
	d->FreeMemory(handle, memory, allocator);
	forget_shifted(memory);
	if (!m)
		return;
	*link = m->next;
	d->DestroyBuffer(handle, m->window, NULL);
	d->FreeMemory(handle, m->window_memory, NULL);
	munmap(m->frame, m->frame_size);
	if (m->hardware_buffer)
		AHardwareBuffer_release(m->hardware_buffer);
	else
		RULE(is_dma_buf(m->fd) && close(m->fd) == 0, "the imported descriptor belongs to the driver");
	free(m);
}

static void bind(uint64_t object, VkDeviceMemory memory, VkDeviceSize offset) {
	LOCKED;
	resource *r = resource_of(object);
	SEEK(link, imports, memory);
	import *m = *link;
	if (!r && !m)
		return;
	RULE(r && m && r->type == m->type, "memory-02985");
	RULE(!m->dedicated_to || (m->dedicated_to == object && offset == 0), "memory-01508");
	RULE(m->dedicated_to || !(r->image.sType || option("dedicated-buffers")), "buffer-01444");
	r->memory = m;
	if (!r->image.sType)
		r->layout.offset = offset;
	else if (m->hardware_buffer)
		r->layout.rowPitch = m->hardware_buffer->desc.stride * pixel_size(r->image.format);
	RULE(r->image.sType || offset + r->layout.size <= m->frame_size, "size-01037");
}

VkResult BindBufferMemory(VkDevice handle, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
	bind(buffer, memory, offset);
	return device_of(handle)->BindBufferMemory(handle, buffer, memory, offset);
}

VkResult BindImageMemory(VkDevice handle, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
	bind(image, memory, offset);
	return device_of(handle)->BindImageMemory(handle, image, memory, offset);
}
