package vk

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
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

// specialise appends the values of the specialisation constants for the launch's current region.
func (l *launch) specialise(values []uint32) []uint32 {
	for _, c := range l.kernel.code.SpecConstants {
		value := l.value(c.Input)
		if c.Source == layout.ArgLocalLength {
			unit := uint64(max(c.Unit, 1))
			value = max(round.Up(value, unit)/unit, 1)
		}
		values = append(values, uint32(value))
	}
	return values
}

func (k *kernel) Prepare(l *backend.Launch) error {
	if runs, err := k.runs(l); !runs {
		return err
	}
	state := launch{Launch: l, kernel: k}
	return state.prepareRegions(2)
}

// prepareRegions goes through the sizes of group in dimensions 0 to d: the whole one, and the remainder.
func (l *launch) prepareRegions(d int) error {
	if d < 0 {
		return l.prepareRegion()
	}
	global, local := l.Range.Global[d], l.Range.Local[d]
	if l.kernel.code.GuardsRange {
		global = local
	}
	for _, size := range [...]uint64{local, global % local} {
		if size == 0 || size > global {
			continue
		}
		l.region[d].local = size
		if err := l.prepareRegions(d - 1); err != nil {
			return err
		}
	}
	return nil
}

func (l *launch) prepareRegion() error {
	var room [16]uint32
	values := l.specialise(room[:0])
	if latest := l.kernel.pipelines.latest.Load(); latest != nil && slices.Equal(latest.values, values) {
		return nil
	}
	p, err := l.kernel.pipeline(values, l.subgroups())
	if err == nil {
		p.drop()
	}
	return err
}

// pipeline returns the one for the launch's current region, which lasts as long as the batch.
func (b *batch) pipeline() (*pipeline, error) {
	l := &b.launch
	l.constants = l.specialise(l.constants[:0])
	if n := len(b.pipelines); n > 0 {
		if last := b.pipelines[n-1]; last.kernel == l.kernel && slices.Equal(last.values, l.constants) {
			return last, nil
		}
	}
	p, err := l.kernel.pipeline(l.constants, l.subgroups())
	if err != nil {
		return nil, err
	}
	b.pipelines = append(b.pipelines, p)
	b.admit(p)
	return p, nil
}

func (b *batch) releasePipelines() {
	if b.rerun != nil {
		b.pipelines[0].reruns.giveBack(b.rerun)
		b.rerun = nil
	}
	for _, p := range b.pipelines {
		p.drop()
	}
	b.pipelines = emptied(b.pipelines)
}

// pipeline returns, with a hold, the one for these values of the specialisation constants, from which the request follows.
func (k *kernel) pipeline(values []uint32, subgroups subgroupRequest) (*pipeline, error) {
	if p := k.pipelines.find(values); p != nil {
		return p, nil
	}
	kept := append([]uint32(nil), values...)
	return host.Offload(func() (*pipeline, error) { return k.addPipeline(kept, subgroups) })
}

func (k *kernel) addPipeline(values []uint32, subgroups subgroupRequest) (*pipeline, error) {
	k.pipelines.compiling.Lock()
	defer k.pipelines.compiling.Unlock()
	if p := k.pipelines.find(values); p != nil {
		return p, nil
	}
	start := backend.Now()
	handle, err := k.compile(values, subgroups)
	if err != nil {
		return nil, fmt.Errorf("compiling kernel %s: %w", k.name, err)
	}
	k.dev.compiled.Do(vulkan.GuardExit)
	log.Debugf("compiled kernel %s for %v in %v", k.name, values, time.Duration(backend.Now()-start))
	if k.dev.config.statistics {
		k.logStatistics(handle)
	}
	if trace.Enabled() {
		traceSpan("pipeline", start, "kernel", k.name)
	}
	p := &pipeline{kernel: k, values: values, handle: handle, number: k.dev.pipelineNumber()}
	k.namePipeline(p)
	k.pipelines.add(p)
	return p, nil
}

func (k *kernel) pipelineInfo(values []uint32, subgroups subgroupRequest) vulkan.PipelineInfo {
	info := vulkan.PipelineInfo{Shader: k.shader, Entry: k.code.Entry, Layout: k.layout, Values: values}
	info.KeepStatistics = k.dev.config.statistics
	for _, c := range k.code.SpecConstants {
		info.IDs = append(info.IDs, c.ID)
	}
	info.SubgroupSize, info.FullSubgroups = subgroups.size, subgroups.full
	return info
}

func (k *kernel) compile(values []uint32, subgroups subgroupRequest) (vulkan.Pipeline, error) {
	d, info := k.dev, k.pipelineInfo(values, subgroups)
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
