package vulkan

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"scoria/internal/log"
)

// ErrHidden is the error of a call that the real device would take, and the imitated one would not.
var ErrHidden = errors.New("the imitated device does not allow it")

// hidden also prints the error, as some callers have a way round a failure.
func hidden(format string, args ...any) error {
	err := fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), ErrHidden)
	log.Noticef("%v", err)
	return err
}

// imitation holds a Device to a view. The validation layers know only the real device, so it checks
// what they cannot: all but the use of features and extensions that were not enabled.
// A nil imitation allows everything.
type imitation struct {
	view *PhysicalDevice

	mu      sync.Mutex
	records map[Object]record
	// sets has the descriptor sets that were made and are yet to be bound.
	sets map[Set]filtering
}

// record is what the checks need to know of an object. Each kind uses its own fields.
type record struct {
	memory        MemoryFlags
	mapped, cache []byte
	linearTiling  bool
	texels        FormatFeatures
	filtering     filtering
	descriptors   []Descriptor
	code          []uint32
}

// filtering says what is among some descriptors. A dispatch must not have both.
type filtering uint8

const (
	linearSampler filtering = 1 << iota
	unfilterableImage
)

// newImitation checks the request for a device. It returns nil unless p is a view.
func newImitation(p *PhysicalDevice, features Features, extensions []Extension) (*imitation, error) {
	if p.imitated == nil {
		return nil, nil
	}
	offered := reflect.ValueOf(p.Features)
	for field, wanted := range reflect.ValueOf(features).Fields() {
		if !wanted.IsZero() && offered.FieldByIndex(field.Index).IsZero() {
			return nil, hidden("the feature %s", field.Name)
		}
	}
	for _, e := range extensions {
		if !p.Has(e) {
			return nil, hidden("the extension %s", e)
		}
	}
	return &imitation{view: p, records: map[Object]record{}, sets: map[Set]filtering{}}, nil
}

func (m *imitation) note(o Object, r record) {
	if m != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.records[o] = r
	}
}

func (m *imitation) lookUp(o Object) record {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.records[o]
}

func (m *imitation) forget(o Object) {
	if m != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		r := m.records[o]
		r.release()
		delete(m.records, o)
	}
}

// needs returns the features of a format that a usage needs.
func (u ImageUsage) needs() (features FormatFeatures) {
	if u&UsageSampled != 0 {
		features |= CanSample
	}
	if u&UsageStorage != 0 {
		features |= CanStore
	}
	return features
}

func (f FormatProperties) ofImages(linearTiling bool) FormatFeatures {
	if linearTiling {
		return f.Linear
	}
	return f.Optimal
}

// allowsImage reports whether an image is within a view's formats and limits.
func (p *PhysicalDevice) allowsImage(info *ImageInfo) bool {
	if p.imitated == nil {
		return true
	}
	features := p.FormatProperties(info.Format).ofImages(info.Linear)
	if features == 0 || !info.Mutable && info.Usage.needs()&^features != 0 {
		return false
	}
	largest := p.Image2D
	if info.Type == View3D {
		largest = p.Image3D
	}
	return max(info.Extent[0], info.Extent[1], info.Extent[2]) <= largest && info.Layers <= p.Layers
}

func (m *imitation) checkImage(info *ImageInfo) error {
	if m != nil && !m.view.allowsImage(info) {
		return hidden("the image %+v", *info)
	}
	return nil
}

// checkImageView returns the record of a view that is allowed.
func (m *imitation) checkImageView(i Image, f Format, usage ImageUsage) (r record, err error) {
	if m == nil {
		return r, nil
	}
	linearTiling := m.lookUp(i).linearTiling
	features := m.view.FormatProperties(f).ofImages(linearTiling)
	if usage.needs()&^features != 0 {
		return r, hidden("an image view of format %d with usage %#x", f, usage)
	}
	// No device filters integers, which kernels only fetch.
	if m.view.real.FormatProperties(f).ofImages(linearTiling)&^features&CanFilter != 0 {
		r.filtering = unfilterableImage
	}
	return r, nil
}

// checkBufferView returns the record of a view that is allowed.
func (m *imitation) checkBufferView(f Format, offset uint64) (r record, err error) {
	if m == nil {
		return r, nil
	}
	r.texels = m.view.FormatProperties(f).Buffer
	if r.texels&(CanFetchTexels|CanStoreTexels) == 0 || offset%m.view.OffsetAlignment != 0 {
		return r, hidden("a texel buffer of format %d at offset %d", f, offset)
	}
	return r, nil
}

func (m *imitation) noteSetLayout(l SetLayout, list []Descriptor) {
	if m != nil {
		m.note(l, record{descriptors: slices.Clone(list)})
	}
}

func (m *imitation) checkPipelineLayout(sets []SetLayout, pushSize uint32) error {
	if m == nil {
		return nil
	}
	count := map[DescriptorType]uint32{}
	for _, set := range sets {
		for _, d := range m.lookUp(set).descriptors {
			count[d.Type]++
		}
	}
	limits := &m.view.Limits
	return errors.Join(
		within("bytes of push constants", pushSize, limits.PushConstants),
		within("descriptor sets", uint32(len(sets)), limits.DescriptorSets),
		within("samplers", count[SamplerDescriptor], limits.Samplers),
		within("sampled images", count[SampledImage]+count[UniformTexelBuffer], limits.SampledImages),
		within("storage images", count[StorageImage]+count[StorageTexelBuffer], limits.StorageImages),
		within("uniform buffers", count[UniformBuffer], limits.UniformBuffers),
		within("storage buffers", count[StorageBuffer], limits.StorageBuffers),
	)
}

func within[T uint32 | uint64](what string, count T, limit uint32) error {
	if count > T(limit) {
		return hidden("%d %s, where the limit is %d", count, what, limit)
	}
	return nil
}

// checkSet returns what a list of descriptors means for filtering, if they are allowed.
func (m *imitation) checkSet(list []Descriptor) (all filtering, err error) {
	if m == nil {
		return 0, nil
	}
	for _, d := range list {
		switch d.Type {
		case SamplerDescriptor:
			all |= m.lookUp(Sampler(d.Object)).filtering
		case SampledImage:
			all |= m.lookUp(ImageView(d.Object)).filtering
		case UniformTexelBuffer:
			err = m.checkTexels(d, CanFetchTexels)
		case StorageTexelBuffer:
			err = m.checkTexels(d, CanStoreTexels)
		case UniformBuffer:
			err = m.checkRange(d, m.view.UniformRange)
		case StorageBuffer:
			err = m.checkRange(d, m.view.StorageRange)
		default:
		}
		if err != nil {
			return 0, err
		}
	}
	return all, nil
}

func (m *imitation) checkTexels(d Descriptor, need FormatFeatures) error {
	if m.lookUp(BufferView(d.Object)).texels&need == 0 {
		return hidden("a texel buffer's format in a descriptor of type %d", d.Type)
	}
	return nil
}

func (m *imitation) checkRange(d Descriptor, limit uint32) error {
	if d.Offset%m.view.OffsetAlignment != 0 {
		return hidden("a buffer bound at offset %d", d.Offset)
	}
	return within("bytes of a bound buffer", d.Range, limit)
}

func (m *imitation) noteSet(s Set, f filtering) {
	if m != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.sets[s] = f
	}
}

// commandChecks follow one command buffer. Commands return no errors, so the first waits for End.
type commandChecks struct {
	imitation *imitation
	// bound is about the sets that were bound since the last dispatch.
	bound filtering
	err   error
}

func (c *commandChecks) bindSet(s Set) {
	if m := c.imitation; m != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		c.bound |= m.sets[s]
		delete(m.sets, s)
	}
}

func (c *commandChecks) dispatch(groups [3]uint32) {
	if c.imitation == nil || c.err != nil {
		return
	}
	if c.bound == linearSampler|unfilterableImage {
		c.err = hidden("a linear sampler beside an image whose format cannot be filtered")
	}
	c.bound = 0
	for d, count := range groups {
		c.err = errors.Join(c.err, within("work-groups along one dimension", count, c.imitation.view.GroupCount[d]))
	}
}
