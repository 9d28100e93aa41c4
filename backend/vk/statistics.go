package vk

import (
	"fmt"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/internal/log"
)

// StatisticsFeature is the feature that Statistics needs.
const StatisticsFeature = "pipeline-statistics"

// Statistics makes the pipeline with which a launch would begin, and returns the figures that the
// driver gives for it. Nothing runs, so the arguments need no buffers or images.
func Statistics(request *backend.Launch) (map[string]float64, error) {
	k := request.Kernel.(*kernel)
	if !k.dev.config.statistics {
		return nil, fmt.Errorf("the feature %s is off: %w", StatisticsFeature, backend.ErrUnsupported)
	}
	l := launch{Launch: request, kernel: k}
	for d, local := range l.Range.Local {
		l.region[d] = segmentAt(0, l.Range.Global[d], local, k.dev.physical.GroupCount[d])
	}
	p, err := k.pipeline(l.specialise(nil), l.subgroups())
	if err != nil {
		return nil, err
	}
	defer p.drop()
	return k.dev.vk.PipelineStatistics(p.handle)
}

func (k *kernel) logStatistics(p vulkan.Pipeline) {
	figures, err := k.dev.vk.PipelineStatistics(p)
	if err != nil {
		log.Warnf("kernel %s has no statistics: %v", k.name, err)
		return
	}
	log.Infof("kernel %s has the statistics %v", k.name, figures)
}
