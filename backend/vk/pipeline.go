package vk

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"
	"unsafe"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/internal/host"
	"scoria/internal/log"
	"scoria/internal/round"
	"scoria/internal/trace"
)

func wordBytes(words []uint32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}

// pipeline returns the pipeline for the launch's current region.
func (l *launch) pipeline() (vulkan.Pipeline, error) {
	l.constants = l.constants[:0]
	for _, c := range l.kernel.code.SpecConstants {
		value := l.value(c.Input)
		if c.Source == layout.ArgLocalLength {
			unit := uint64(max(c.Unit, 1))
			value = max(round.Up(value, unit)/unit, 1)
		}
		l.constants = append(l.constants, uint32(value))
	}
	return l.kernel.pipeline(l.constants, l.subgroups())
}

// pipeline returns the pipeline for these values of the specialisation constants, from which the request follows.
func (k *kernel) pipeline(values []uint32, subgroups subgroupRequest) (vulkan.Pipeline, error) {
	k.mu.RLock()
	p := k.pipelines[string(wordBytes(values))]
	k.mu.RUnlock()
	if p != 0 {
		return p, nil
	}
	return host.Offload(func() (vulkan.Pipeline, error) { return k.addPipeline(values, subgroups) })
}

func (k *kernel) addPipeline(values []uint32, subgroups subgroupRequest) (vulkan.Pipeline, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	key := string(wordBytes(values))
	if p := k.pipelines[key]; p != 0 {
		return p, nil
	}
	start := backend.Now()
	p, err := k.compile(values, subgroups)
	if err != nil {
		return 0, fmt.Errorf("compiling kernel %s: %w", k.name, err)
	}
	k.dev.compiled.Do(vulkan.GuardExit)
	log.Debugf("compiled kernel %s for %v in %v", k.name, values, time.Duration(backend.Now()-start))
	if k.dev.config.statistics {
		k.logStatistics(p)
	}
	if trace.Enabled() {
		traceSpan("pipeline", start, "kernel", k.name)
	}
	k.pipelines[key] = p
	return p, nil
}

func (k *kernel) compile(values []uint32, subgroups subgroupRequest) (vulkan.Pipeline, error) {
	d := k.dev
	info := vulkan.PipelineInfo{Shader: k.shader, Entry: k.code.Entry, Layout: k.layout, Values: values}
	info.KeepStatistics = d.config.statistics
	for _, c := range k.code.SpecConstants {
		info.IDs = append(info.IDs, c.ID)
	}
	info.SubgroupSize, info.FullSubgroups = subgroups.size, subgroups.full
	if d.store == nil || !d.config.pipelineCache || info.KeepStatistics {
		return d.vk.NewPipeline(&info)
	}
	// Each pipeline has a cache of its own, so that processes never rewrite each
	// other's. Trouble with one only costs time.
	key := k.storeKey(&info)
	saved := d.store.Load(key)
	info.Cache, _ = d.vk.NewPipelineCache(saved)
	defer d.vk.Destroy(info.Cache)
	p, err := d.vk.NewPipeline(&info)
	if err == nil && saved == nil && info.Cache != 0 {
		if data, err := d.vk.PipelineCacheData(info.Cache); err == nil && data != nil {
			d.store.Save(key, data)
		}
	}
	return p, err
}

func (k *kernel) storeKey(info *vulkan.PipelineInfo) string {
	p := k.dev.physical
	h := sha256.New()
	h.Write(fmt.Appendln(nil, "pipeline", p.VendorID, p.DeviceID, uint32(p.DriverVersion), p.CacheUUID,
		info.Entry, info.IDs, info.Values, info.SubgroupSize, info.FullSubgroups))
	h.Write(wordBytes(k.code.SPIRV))
	return hex.EncodeToString(h.Sum(nil))
}
