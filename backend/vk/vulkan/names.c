#include "glue.h"

VkResult svk_tools(instance *in, VkPhysicalDevice p, uint32_t *count, VkPhysicalDeviceToolProperties *list) {
  ENTER(RESULT_EXITING);
  if (!in->GetPhysicalDeviceToolPropertiesEXT) return VK_ERROR_EXTENSION_NOT_PRESENT;
  for (uint32_t i = 0; list && i < *count; i++) list[i].sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES;
  return in->GetPhysicalDeviceToolPropertiesEXT(p, count, list);
}

void svk_name(instance *in, device *d, VkObjectType type, uint64_t object, const char *name) {
  ENTER();
  VkDebugUtilsObjectNameInfoEXT info = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                        .objectType = type, .objectHandle = object, .pObjectName = name};
  in->SetDebugUtilsObjectNameEXT(d->handle, &info);
}

void svk_begin_label(instance *in, VkCommandBuffer c, const char *name) {
  ENTER();
  VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name};
  in->CmdBeginDebugUtilsLabelEXT(c, &label);
}

void svk_end_label(instance *in, VkCommandBuffer c) {
  ENTER();
  in->CmdEndDebugUtilsLabelEXT(c);
}
