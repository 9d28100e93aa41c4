package vulkan

/*
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import "unsafe"

// PipelineStatistics returns the figures that the driver's compiler gives for a pipeline, under its own names.
func (d *Device) PipelineStatistics(p Pipeline) (map[string]float64, error) {
	list, err := enumerate("vkGetPipelineExecutableStatisticsKHR",
		func(n *C.uint32_t, list *C.VkPipelineExecutableStatisticKHR) C.VkResult {
			return C.svk_pipeline_statistics(d.c, C.VkPipeline(p), n, list)
		})
	if err != nil {
		return nil, err
	}
	figures := make(map[string]float64, len(list))
	for i := range list {
		figures[C.GoString(&list[i].name[0])] = statisticValue(&list[i])
	}
	return figures, nil
}

func statisticValue(s *C.VkPipelineExecutableStatisticKHR) float64 {
	switch union := unsafe.Pointer(&s.value); s.format {
	case C.VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
		return float64(*(*uint32)(union))
	case C.VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
		return float64(*(*int64)(union))
	case C.VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
		return float64(*(*uint64)(union))
	default:
		return *(*float64)(union)
	}
}

// A Listing is a pipeline's code at some stage of the driver's compiler.
type Listing struct{ Name, Text string }

// PipelineListings returns the forms of a pipeline that the driver gives as text.
func (d *Device) PipelineListings(p Pipeline) (listings []Listing, err error) {
	const name = "vkGetPipelineExecutableInternalRepresentationsKHR"
	ask := func(n *C.uint32_t, list *C.VkPipelineExecutableInternalRepresentationKHR) C.VkResult {
		return C.svk_pipeline_listings(d.c, C.VkPipeline(p), n, list)
	}
	// That gives their sizes, and a third call their content.
	list, err := enumerate(name, ask)
	if err != nil || len(list) == 0 {
		return nil, err
	}
	for i := range list {
		list[i].pData = C.calloc(list[i].dataSize+1, 1)
		defer C.free(list[i].pData)
	}
	count := C.uint32_t(len(list))
	if err := try(name, func() C.VkResult { return ask(&count, &list[0]) }); err != nil {
		return nil, err
	}
	for i := range list[:count] {
		if list[i].isText != 0 {
			listings = append(listings, Listing{C.GoString(&list[i].name[0]), C.GoString((*C.char)(list[i].pData))})
		}
	}
	return listings, nil
}
