// Transfers of ownership, which are what moves a frame's content.

#include "layer.h"

// A transfer that has been recorded. The list has the oldest first.
typedef struct transfer {
	struct transfer *next;
	VkCommandBuffer commands;
	uint64_t object;
	bool acquires;
} transfer;

static transfer *transfers;
_Atomic int imported_copies;

static const VkImageSubresourceRange all_layers = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS};

static void full_barrier(VkCommandBuffer c, VkImage to_discard) {
	const VkFlags access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT, stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
	VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, access, access | VK_ACCESS_HOST_READ_BIT};
	VkImageMemoryBarrier image = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, NULL, access, access, VK_IMAGE_LAYOUT_UNDEFINED,
				      VK_IMAGE_LAYOUT_GENERAL, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, to_discard, all_layers};
	device_of(c)->CmdPipelineBarrier(c, stages, stages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, NULL, to_discard != 0, &image);
}

static VkBufferImageCopy pixels_of(const resource *r) {
	return (VkBufferImageCopy){
		.bufferOffset = r->layout.offset, .bufferRowLength = r->layout.rowPitch / pixel_size(r->image.format),
		.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, r->image.arrayLayers}, .imageExtent = r->image.extent};
}

static void copy_in(VkCommandBuffer c, const resource *r) {
	device *d = device_of(c);
	full_barrier(c, r->image.sType ? r->handle : 0);
	if (r->image.sType) {
		VkBufferImageCopy pixels = pixels_of(r);
		d->CmdCopyBufferToImage(c, r->memory->window, r->handle, VK_IMAGE_LAYOUT_GENERAL, 1, &pixels);
	} else {
		d->CmdCopyBuffer(c, r->memory->window, r->handle, 1, &(VkBufferCopy){r->layout.offset, 0, r->layout.size});
	}
	full_barrier(c, 0);
}

static void copy_out_and_spoil(VkCommandBuffer c, const resource *r) {
	device *d = device_of(c);
	full_barrier(c, 0);
	if (r->image.sType) {
		VkBufferImageCopy pixels = pixels_of(r);
		d->CmdCopyImageToBuffer(c, r->handle, VK_IMAGE_LAYOUT_GENERAL, r->memory->window, 1, &pixels);
		full_barrier(c, 0);
		d->CmdClearColorImage(c, r->handle, VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){0}, 1, &all_layers);
	} else {
		d->CmdCopyBuffer(c, r->handle, r->memory->window, 1, &(VkBufferCopy){0, r->layout.offset, r->layout.size});
		full_barrier(c, 0);
		d->CmdFillBuffer(c, r->handle, 0, VK_WHOLE_SIZE, 0xdeadbeef);
	}
	full_barrier(c, 0);
}

static bool is_outside(uint32_t family) { return family == VK_QUEUE_FAMILY_FOREIGN_EXT || family == VK_QUEUE_FAMILY_EXTERNAL; }

// Records a barrier if it is a transfer of an imported object, and reports whether it is.
static bool hand_over(VkCommandBuffer c, uint64_t object, uint32_t from, uint32_t to) {
	resource *r = resource_of(object);
	if (!r || from == to)
		return false;
	RULE(r->memory, "buffer-01931");
	RULE(is_outside(from) != is_outside(to), "srcQueueFamilyIndex-04065");
	uint32_t outside = is_outside(from) ? from : to;
	RULE(outside != VK_QUEUE_FAMILY_FOREIGN_EXT || device_of(c)->foreign, "the foreign family is not enabled");
	RULE(outside == VK_QUEUE_FAMILY_FOREIGN_EXT || option("no-foreign"), "the external family is for users of the same driver");
	transfer **last = &transfers;
	while (*last)
		last = &(*last)->next;
	*last = malloc(sizeof **last);
	**last = (transfer){NULL, c, object, is_outside(from)};
	(is_outside(from) ? copy_in : copy_out_and_spoil)(c, r);
	return true;
}

void CmdPipelineBarrier(VkCommandBuffer c, VkFlags from, VkFlags to, VkFlags dependencies, uint32_t memory_count,
			const VkMemoryBarrier *memory, uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
			uint32_t image_count, const VkImageMemoryBarrier *images) {
	LOCKED;
	VkBufferMemoryBarrier other_buffers[buffer_count + 1];
	VkImageMemoryBarrier other_images[image_count + 1];
	uint32_t buffers_left = 0, images_left = 0;
	for (const VkBufferMemoryBarrier *b = buffers; b < buffers + buffer_count; b++)
		if (!hand_over(c, b->buffer, b->srcQueueFamilyIndex, b->dstQueueFamilyIndex))
			other_buffers[buffers_left++] = *b;
	for (const VkImageMemoryBarrier *b = images; b < images + image_count; b++) {
		RULE(!resource_of(b->image) || b->oldLayout != VK_IMAGE_LAYOUT_UNDEFINED, "the undefined layout discards the frame");
		if (!hand_over(c, b->image, b->srcQueueFamilyIndex, b->dstQueueFamilyIndex))
			other_images[images_left++] = *b;
	}
	device_of(c)->CmdPipelineBarrier(c, from, to, dependencies, memory_count, memory, buffers_left, other_buffers, images_left,
					 other_images);
}

VkResult BeginCommandBuffer(VkCommandBuffer c, const VkCommandBufferBeginInfo *info) {
	LOCKED;
	for (transfer **link = &transfers; *link;) {
		transfer *t = *link;
		if (t->commands != c) {
			link = &t->next;
			continue;
		}
		*link = t->next;
		free(t);
	}
	return device_of(c)->BeginCommandBuffer(c, info);
}

static void follow_transfers(VkCommandBuffer c) {
	LOCKED;
	for (transfer *t = transfers; t; t = t->next) {
		if (t->commands != c)
			continue;
		resource *r = resource_of(t->object);
		RULE(r, "the object has been destroyed");
		RULE(r->acquired != t->acquires, "only the owner can release an object, and only another can acquire it");
		r->acquired = t->acquires;
	}
}

VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submissions, VkFence fence) {
	for (const VkSubmitInfo *s = submissions; s < submissions + count; s++)
		for (uint32_t i = 0; i < s->commandBufferCount; i++)
			follow_transfers(s->pCommandBuffers[i]);
	return device_of(queue)->QueueSubmit(queue, count, submissions, fence);
}

static device *count_copy(VkCommandBuffer c, uint64_t src, uint64_t dst) {
	LOCKED;
	imported_copies += resource_of(src) || resource_of(dst);
	return device_of(c);
}

void CmdCopyBuffer(VkCommandBuffer c, VkBuffer src, VkBuffer dst, uint32_t count, const VkBufferCopy *regions) {
	count_copy(c, src, dst)->CmdCopyBuffer(c, src, dst, count, regions);
}

void CmdCopyImage(VkCommandBuffer c, VkImage src, VkImageLayout from, VkImage dst, VkImageLayout to, uint32_t count,
		  const VkImageCopy *regions) {
	count_copy(c, src, dst)->CmdCopyImage(c, src, from, dst, to, count, regions);
}

void CmdCopyBufferToImage(VkCommandBuffer c, VkBuffer src, VkImage dst, VkImageLayout to, uint32_t count,
			  const VkBufferImageCopy *regions) {
	count_copy(c, src, dst)->CmdCopyBufferToImage(c, src, dst, to, count, regions);
}

void CmdCopyImageToBuffer(VkCommandBuffer c, VkImage src, VkImageLayout from, VkBuffer dst, uint32_t count,
			  const VkBufferImageCopy *regions) {
	count_copy(c, src, dst)->CmdCopyImageToBuffer(c, src, from, dst, count, regions);
}
