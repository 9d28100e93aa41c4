package vulkan

// #include "glue.h"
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
