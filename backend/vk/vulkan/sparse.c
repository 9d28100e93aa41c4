#include <stddef.h>

#include "glue.h"

made svk_create_sparse_buffer(device *d, uint64_t size, VkFlags usage) {
  VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .flags = VK_BUFFER_CREATE_SPARSE_BINDING_BIT,
                             .size = size, .usage = usage};
  ENTER_MAKING;
  out.result = d->CreateBuffer(d->handle, &info, NULL, &out.value);
  return out;
}

VkResult svk_bind_sparse(device *d, VkBuffer buffer, const VkSparseMemoryBind *parts, uint32_t count, VkFence fence) {
  VkSparseBufferMemoryBindInfo of_buffer = {.buffer = buffer, .bindCount = count, .pBinds = parts};
  VkBindSparseInfo info = {.sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO, .bufferBindCount = 1, .pBufferBinds = &of_buffer};
  ENTER(RESULT_EXITING);
  return d->QueueBindSparse(d->queue, 1, &info, fence);
}
