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
	l, err := firstRegion(request)
	if err != nil {
		return nil, err
	}
	p, err := l.kernel.pipeline(l.specialise(nil), l.subgroups())
	if err != nil {
		return nil, err
	}
	defer p.drop()
	return l.kernel.dev.vk.PipelineStatistics(p.handle)
}

// Listings is like Statistics, but returns the pipeline's code in the forms that the driver shows.
func Listings(request *backend.Launch) ([]vulkan.Listing, error) {
	l, err := firstRegion(request)
	if err != nil {
		return nil, err
	}
	vk, info := l.kernel.dev.vk, l.kernel.pipelineInfo(l.specialise(nil), l.subgroups())
	info.KeepListings = true
	p, err := vk.NewPipeline(&info)
	if err != nil {
		return nil, err
	}
	defer vk.Destroy(p)
	return vk.PipelineListings(p)
}

// GivesStatistics reports whether Statistics and Listings serve a device.
func GivesStatistics(a backend.Adapter) bool { return a.(*adapter).config.statistics }

func firstRegion(request *backend.Launch) (*launch, error) {
	k := request.Kernel.(*kernel)
	if !k.dev.config.statistics {
		return nil, fmt.Errorf("the feature %s is off: %w", StatisticsFeature, backend.ErrUnsupported)
	}
	l := &launch{Launch: request, kernel: k}
	for d, local := range l.Range.Local {
		l.region[d] = segmentAt(0, l.Range.Global[d], local, k.dev.physical.GroupCount[d])
	}
	return l, nil
}

func (k *kernel) logStatistics(p vulkan.Pipeline) {
	figures, err := k.dev.vk.PipelineStatistics(p)
	if err != nil {
		log.Warnf("kernel %s has no statistics: %v", k.name, err)
		return
	}
	log.Infof("kernel %s has the statistics %v", k.name, figures)
}
