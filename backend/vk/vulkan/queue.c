#include <stddef.h>

#include "glue.h"

VkResult svk_reset_fence(device *d, VkFence fence) {
  ENTER(RESULT_EXITING);
  return d->ResetFences(d->handle, 1, &fence);
}

// The spinning is here because a Go loop that cannot be preempted stops the collector.
static VkResult wait_fence(device *d, VkFence fence, uint64_t spin_ns, uint64_t sleep_ns) {
  ENTER(RESULT_EXITING);
  VkResult result = d->GetFenceStatus(d->handle, fence);
  if (result == VK_NOT_READY && spin_ns)
    for (uint64_t end = svk_now() + spin_ns; result == VK_NOT_READY && svk_now() < end;)
      result = d->GetFenceStatus(d->handle, fence);
  if (result == VK_NOT_READY && sleep_ns) result = d->WaitForFences(d->handle, 1, &fence, VK_TRUE, sleep_ns);
  return result;
}

// A thread of the host sleeps in short slices, and takes its signals between them.
VkResult svk_wait_fence(device *d, VkFence fence, uint64_t spin_ns, uint64_t sleep_ns) {
  const uint64_t slice_ns = scoria_in_call() ? 2000000 : sleep_ns;
  for (;; spin_ns = 0) {
    uint64_t part_ns = sleep_ns < slice_ns ? sleep_ns : slice_ns;
    VkResult result = wait_fence(d, fence, spin_ns, part_ns);
    if (result != VK_TIMEOUT) return result;
    scoria_pause();
    sleep_ns -= part_ns;
    if (sleep_ns == 0) return result;
  }
}

void svk_wait_idle(device *d) {
  ENTER();
  d->QueueWaitIdle(d->queue);
}

VkResult svk_import_semaphore(device *d, VkSemaphore semaphore, VkFlags type, int fd) {
  ENTER(RESULT_EXITING);
  VkImportSemaphoreFdInfoKHR info = {
      .sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR, .semaphore = semaphore, .handleType = type, .fd = fd,
      .flags = type == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT ? VK_SEMAPHORE_IMPORT_TEMPORARY_BIT : 0};
  return d->ImportSemaphoreFdKHR(d->handle, &info);
}

made svk_export_semaphore(device *d, VkSemaphore semaphore, VkFlags type) {
  ENTER_MAKING;
  VkSemaphoreGetFdInfoKHR info = {
      .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, .semaphore = semaphore, .handleType = type};
  int fd = -1;
  out.result = d->GetSemaphoreFdKHR(d->handle, &info, &fd);
  out.value = (uint64_t)fd;
  return out;
}

VkResult svk_timestamps(device *d, VkQueryPool pool, uint64_t *ticks, uint32_t count) {
  ENTER(RESULT_EXITING);
  return d->GetQueryPoolResults(d->handle, pool, 0, count, count * sizeof *ticks, ticks, sizeof *ticks,
                                VK_QUERY_RESULT_64_BIT);
}

VkResult svk_allocate_commands(device *d, VkCommandPool pool, VkCommandBuffer *out) {
  ENTER(RESULT_EXITING);
  VkCommandBufferAllocateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  return d->AllocateCommandBuffers(d->handle, &info, out);
}

VkResult svk_begin(device *d, VkCommandPool pool, VkCommandBuffer c, VkFlags usage) {
  ENTER(RESULT_EXITING);
  VkResult result = d->ResetCommandPool(d->handle, pool, 0);
  VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, .flags = usage};
  return result == VK_SUCCESS ? d->BeginCommandBuffer(c, &info) : result;
}

VkResult svk_end(device *d, VkCommandBuffer c) {
  ENTER(RESULT_EXITING);
  return d->EndCommandBuffer(c);
}

VkResult svk_submit(device *d, VkCommandBuffer first, VkCommandBuffer second, VkSemaphore wait, VkSemaphore signal,
                    VkFence fence) {
  ENTER(RESULT_EXITING);
  VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .waitSemaphoreCount = wait != 0,
                       .pWaitSemaphores = &wait, .pWaitDstStageMask = &stages, .commandBufferCount = second ? 2 : 1,
                       .pCommandBuffers = (VkCommandBuffer[]){first, second}, .signalSemaphoreCount = signal != 0,
                       .pSignalSemaphores = &signal};
  return d->QueueSubmit(d->queue, 1, &info, fence);
}

void svk_barrier(device *d, VkCommandBuffer c, VkFlags from, VkFlags written, VkFlags to, VkFlags used) {
  ENTER();
  VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = written, .dstAccessMask = used};
  d->CmdPipelineBarrier(c, from, to, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void svk_prepare_image(device *d, VkCommandBuffer c, VkImage image, VkImageLayout from) {
  ENTER();
  VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                  .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                  .oldLayout = from, .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                  .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                  .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED, .image = image,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
  d->CmdPipelineBarrier(c, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL,
                        1, &barrier);
}

void svk_handover(device *d, VkCommandBuffer c, VkBuffer buffer, VkImage image, uint32_t others, bool acquire) {
  ENTER();
  VkFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT, all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  uint32_t from = acquire ? others : d->family, to = acquire ? d->family : others;
  VkBufferMemoryBarrier of_buffer = {VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER, NULL, any, any, from, to, buffer, 0, VK_WHOLE_SIZE};
  VkImageMemoryBarrier of_image = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, NULL, any, any, VK_IMAGE_LAYOUT_GENERAL,
                                   VK_IMAGE_LAYOUT_GENERAL, from, to, image,
                                   {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
  d->CmdPipelineBarrier(c, all, all, 0, 0, NULL, buffer != 0, &of_buffer, image != 0, &of_image);
}

void svk_bind_set(device *d, VkCommandBuffer c, VkPipelineLayout layout, uint32_t index, VkDescriptorSet set) {
  ENTER();
  d->CmdBindDescriptorSets(c, VK_PIPELINE_BIND_POINT_COMPUTE, layout, index, 1, &set, 0, NULL);
}

void svk_dispatch(device *d, VkCommandBuffer c, VkPipeline pipeline, VkPipelineLayout layout, const uint8_t *push,
                  uint32_t push_size, uint32_t x, uint32_t y, uint32_t z) {
  ENTER();
  if (pipeline) d->CmdBindPipeline(c, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  if (push_size) d->CmdPushConstants(c, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size, push);
  d->CmdDispatch(c, x, y, z);
}

void svk_copy_buffer(device *d, VkCommandBuffer c, VkBuffer dst, VkBuffer src, const VkBufferCopy *list,
                     uint32_t count) {
  ENTER();
  d->CmdCopyBuffer(c, src, dst, count, list);
}

void svk_update_buffer(device *d, VkCommandBuffer c, VkBuffer dst, uint64_t offset, const uint8_t *data,
                       uint64_t size) {
  ENTER();
  d->CmdUpdateBuffer(c, dst, offset, size, data);
}

void svk_fill_buffer(device *d, VkCommandBuffer c, VkBuffer dst, uint64_t offset, uint64_t size, uint32_t word) {
  ENTER();
  d->CmdFillBuffer(c, dst, offset, size, word);
}

void svk_copy_image(device *d, VkCommandBuffer c, VkImage dst, VkImage src, VkImageCopy region) {
  ENTER();
  d->CmdCopyImage(c, src, VK_IMAGE_LAYOUT_GENERAL, dst, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
}

void svk_copy_pixels(device *d, VkCommandBuffer c, VkImage image, VkBuffer buffer, VkBufferImageCopy region,
                     bool to_image) {
  ENTER();
  if (to_image)
    d->CmdCopyBufferToImage(c, buffer, image, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
  else
    d->CmdCopyImageToBuffer(c, image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1, &region);
}

void svk_reset_queries(device *d, VkCommandBuffer c, VkQueryPool pool, uint32_t count) {
  ENTER();
  d->CmdResetQueryPool(c, pool, 0, count);
}

void svk_write_timestamp(device *d, VkCommandBuffer c, VkQueryPool pool, uint32_t index) {
  ENTER();
  d->CmdWriteTimestamp(c, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, index);
}
