#include <dlfcn.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "glue.h"

#ifdef __ANDROID__
static const char loader[] = "libvulkan.so";
#else
static const char loader[] = "libvulkan.so.1";
#endif

static PFN_vkGetInstanceProcAddr get_proc;

const char *svk_load(void) {
  MAY_LOAD;
  void *library = dlopen(loader, RTLD_NOW | RTLD_LOCAL);
  if (library) get_proc = (PFN_vkGetInstanceProcAddr)dlsym(library, "vkGetInstanceProcAddr");
  return get_proc ? NULL : dlerror();
}

static VKAPI_ATTR VkBool32 VKAPI_CALL hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkFlags type,
                                           const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
  complaints *heard = user;
  const char *message = data->pMessage;
  // Most warnings are about layers.
  if (severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT || strstr(message, "ICD")) {
    size_t length = strlen(heard->text);
    snprintf(heard->text + length, sizeof heard->text - length, "%s\n", message);
  }
  return VK_FALSE;
}

void svk_hear_complaints(complaints *heard) {
  ENTER();
  MAY_LOAD;
  VkDebugUtilsMessengerCreateInfoEXT listener = {
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, .pfnUserCallback = hear, .pUserData = heard};
  const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pNext = &listener,
                               .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension};
  VkInstance handle = NULL;
#define CALL(name) ((PFN_vk##name)get_proc(handle, "vk" #name))
  if (!CALL(CreateInstance) || CALL(CreateInstance)(&info, NULL, &handle) != VK_SUCCESS) return;
  VkDebugUtilsMessengerEXT messenger;
  if (CALL(CreateDebugUtilsMessengerEXT)(handle, &listener, NULL, &messenger) == VK_SUCCESS) {
    uint32_t devices;
    CALL(EnumeratePhysicalDevices)(handle, &devices, NULL);
    CALL(DestroyDebugUtilsMessengerEXT)(handle, messenger, NULL);
  }
  CALL(DestroyInstance)(handle, NULL);
#undef CALL
}

VkResult svk_instance_extensions(uint32_t *count, VkExtensionProperties *list) {
  ENTER(RESULT_EXITING);
  MAY_LOAD;
  PFN_vkEnumerateInstanceExtensionProperties enumerate =
      (PFN_vkEnumerateInstanceExtensionProperties)get_proc(NULL, "vkEnumerateInstanceExtensionProperties");
  return enumerate ? enumerate(NULL, count, list) : VK_ERROR_INITIALIZATION_FAILED;
}

VkResult svk_create_instance(instance *in, uint32_t version, const char *layer, char **extensions, uint32_t count,
                             bool core_properties) {
  ENTER(RESULT_EXITING);
  MAY_LOAD;
  PFN_vkCreateInstance create = (PFN_vkCreateInstance)get_proc(NULL, "vkCreateInstance");
  if (!create) return VK_ERROR_INITIALIZATION_FAILED;
  VkApplicationInfo app = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Scoria", .apiVersion = version};
  VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &app,
                               .enabledLayerCount = layer != NULL, .ppEnabledLayerNames = &layer,
                               .enabledExtensionCount = count,
                               .ppEnabledExtensionNames = (const char *const *)extensions};
  VkResult result = create(&info, NULL, &in->handle);
  if (result != VK_SUCCESS) return result;
#define LOAD(name) in->name = (PFN_vk##name)get_proc(in->handle, "vk" #name);
  INSTANCE_CALLS(LOAD)
#undef LOAD
  if (core_properties) return VK_SUCCESS;
#define LOAD(name) in->name = (PFN_vk##name)get_proc(in->handle, "vk" #name "KHR");
  LOAD(GetPhysicalDeviceProperties2) LOAD(GetPhysicalDeviceFeatures2)
#undef LOAD
  return VK_SUCCESS;
}

void svk_destroy_instance(instance *in) {
  ENTER();
  in->DestroyInstance(in->handle, NULL);
}

VkResult svk_physical_devices(instance *in, uint32_t *count, VkPhysicalDevice *list) {
  ENTER(RESULT_EXITING);
  MAY_LOAD;
  return in->EnumeratePhysicalDevices(in->handle, count, list);
}

VkResult svk_extensions(instance *in, VkPhysicalDevice p, uint32_t *count, VkExtensionProperties *list) {
  ENTER(RESULT_EXITING);
  return in->EnumerateDeviceExtensionProperties(p, NULL, count, list);
}

VkResult svk_layers(instance *in, VkPhysicalDevice p, uint32_t *count, VkLayerProperties *list) {
  ENTER(RESULT_EXITING);
  return in->EnumerateDeviceLayerProperties(p, count, list);
}

uint32_t svk_device_version(instance *in, VkPhysicalDevice p) {
  ENTER(0);
  VkPhysicalDeviceProperties props;
  in->GetPhysicalDeviceProperties(p, &props);
  return props.apiVersion;
}

// chain links the structures that have a type, or unlinks them all, so that Go
// never finds a pointer in its own memory that it did not put there.
static void chain(void *const *list, bool link) {
  VkBaseOutStructure *last = *list;
  while (*++list) {
    VkBaseOutStructure *next = *list;
    if (!next->sType) continue;
    last->pNext = link ? next : NULL;
    last = next;
  }
}

static void chain_features(features *f, bool link) {
  chain((void *[]){&f->core, &f->storage16, &f->pointers, &f->storage8, &f->narrow, &f->addresses, &f->uniforms,
                   &f->model, &f->atomics64, &f->float_atomics, &f->clock, &f->dot, &f->subgroup_types, &f->subgroup_size,
                   &f->subgroup_flow, &f->local_layout, &f->executables, &f->float_controls2, &f->fma, NULL},
        link);
}

static void chain_properties(properties *p, bool link) {
  chain((void *[]){&p->core, &p->id, &p->subgroup, &p->maintenance3, &p->maintenance4, &p->driver, &p->floats,
                   &p->subgroup_size, &p->host, &p->pci, &p->dot, &p->nvidia, &p->amd, &p->arm, NULL},
        link);
}

void svk_describe(instance *in, VkPhysicalDevice p, properties *props, features *feats) {
  ENTER();
  chain_properties(props, true);
  in->GetPhysicalDeviceProperties2(p, &props->core);
  chain_properties(props, false);
  chain_features(feats, true);
  in->GetPhysicalDeviceFeatures2(p, &feats->core);
  chain_features(feats, false);
  in->GetPhysicalDeviceMemoryProperties(p, &props->memory);
}

void svk_queue_families(instance *in, VkPhysicalDevice p, uint32_t *count, VkQueueFamilyProperties *list) {
  ENTER();
  in->GetPhysicalDeviceQueueFamilyProperties(p, count, list);
}

VkFormatProperties svk_format(instance *in, VkPhysicalDevice p, VkFormat format) {
  VkFormatProperties out = {0};
  ENTER(out);
  in->GetPhysicalDeviceFormatProperties(p, format, &out);
  return out;
}

VkResult svk_image_format(instance *in, VkPhysicalDevice p, const VkImageCreateInfo *image,
                          VkImageFormatProperties *out) {
  ENTER(RESULT_EXITING);
  return in->GetPhysicalDeviceImageFormatProperties(p, image->format, image->imageType, image->tiling, image->usage,
                                                    image->flags, out);
}

VkFlags svk_external_memory(instance *in, VkPhysicalDevice p, VkFlags usage, VkFlags type) {
  ENTER(0);
  VkPhysicalDeviceExternalBufferInfo info = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO, .usage = usage, .handleType = type};
  VkExternalBufferProperties out = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
  in->GetPhysicalDeviceExternalBufferProperties(p, &info, &out);
  return out.externalMemoryProperties.externalMemoryFeatures;
}

VkFlags svk_external_semaphore(instance *in, VkPhysicalDevice p, VkFlags type) {
  ENTER(0);
  VkPhysicalDeviceExternalSemaphoreInfo info = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO, .handleType = type};
  VkExternalSemaphoreProperties out = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
  in->GetPhysicalDeviceExternalSemaphoreProperties(p, &info, &out);
  return out.externalSemaphoreFeatures;
}

VkResult svk_create_device(instance *in, VkPhysicalDevice p, device *d, features *feats, char **extensions,
                           uint32_t count, bool core_addresses) {
  ENTER(RESULT_EXITING);
  if (!scoria_driver_has_room()) return VK_ERROR_OUT_OF_HOST_MEMORY;
  MAY_LOAD;
  const float priority = 1;
  VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = d->family,
                                   .queueCount = 1, .pQueuePriorities = &priority};
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pNext = &feats->core,
                             .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue, .enabledExtensionCount = count,
                             .ppEnabledExtensionNames = (const char *const *)extensions};
  chain_features(feats, true);
  VkResult result = in->CreateDevice(p, &info, NULL, &d->handle);
  chain_features(feats, false);
  if (result != VK_SUCCESS) return result;
#define LOAD(name) d->name = (PFN_vk##name)in->GetDeviceProcAddr(d->handle, "vk" #name);
  DEVICE_CALLS(LOAD)
#undef LOAD
  if (!core_addresses)
    d->GetBufferDeviceAddress =
        (PFN_vkGetBufferDeviceAddress)in->GetDeviceProcAddr(d->handle, "vkGetBufferDeviceAddressKHR");
  d->GetDeviceQueue(d->handle, d->family, 0, &d->queue);
  svk_watch_device(d);
  return VK_SUCCESS;
}

void svk_destroy_device(device *d) {
  ENTER();
  svk_forget_device(d);
  d->DestroyDevice(d->handle, NULL);
  free(d);
}
