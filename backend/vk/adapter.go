package vk

import (
	"cmp"
	"math"
	"runtime"
	"sync"

	"scoria/backend"
	"scoria/backend/vk/profile"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
)

// adapter is a physical device with its features decided.
type adapter struct {
	physical *vulkan.PhysicalDevice
	config   config
	info     backend.Info
	store    backend.Store
	prober   *prober
	// The formats, and those of each shape, are asked of the driver when first needed.
	formats   func() map[layout.ImageFormat]*format
	supported map[layout.ImageShape]func() []backend.FormatSupport

	opening opening
}

func newAdapter(p *vulkan.PhysicalDevice, imitated *profile.Profile, s switches, store backend.Store) *adapter {
	a := &adapter{physical: p, store: store}
	a.formats = sync.OnceValue(a.queryFormats)
	a.supported = map[layout.ImageShape]func() []backend.FormatSupport{}
	for _, shape := range layout.ImageShapes {
		a.supported[shape] = sync.OnceValue(func() []backend.FormatSupport { return a.listFormats(shape) })
	}
	a.info.Profile = imitated.Name
	a.configure(imitated, s)
	if a.config.IdleLoads {
		p.TolerateSubgroupOps(uint32(layout.SubgroupBasic | layout.SubgroupBallot))
	}
	a.describeTarget(min(p.Version, imitated.Device.Version))
	a.describeIdentity()
	a.describeHardware()
	a.describeMemory()
	a.describeImages()
	a.info.Target.Embedded = a.config.Embedded || belowFullProfile(&a.info)
	a.describeSharing()
	return a
}

func (a *adapter) Info() *backend.Info { return &a.info }

// Module versions, as a SPIR-V header has them. Vulkan 1.3 takes 1.6, but there
// the size of a sub-group may vary.
const (
	spirv10 = 0x010000
	spirv13 = 0x010300
	spirv15 = 0x010500
)

const (
	// mostBoundBuffers leaves room in a pool of descriptors for a kernel's images and samplers.
	mostBoundBuffers = descriptorsPerPool / 2
	// largestBoundBuffer keeps an index positive, as SPIR-V takes it for signed.
	largestBoundBuffer = 1 << 31
)

func (a *adapter) describeTarget(version vulkan.Version) {
	p, c := a.physical, &a.config
	switch {
	case version >= vulkan.Version12:
		c.SPIRVVersion = spirv15
	case version >= vulkan.Version11:
		c.SPIRVVersion = spirv13
	default:
		c.SPIRVVersion = spirv10
	}
	c.ExplicitLocalLayout = c.ExplicitLocalLayout && version >= vulkan.Version12
	a.describeSubgroups()
	c.MaxPushConstants, c.MaxUniformBuffer = p.PushConstants, p.UniformRange
	c.MaxStorageImages = p.StorageImages
	c.MaxStorageBuffers, c.MaxStorageRange = min(p.StorageBuffers, mostBoundBuffers), min(p.StorageRange, largestBoundBuffer)
	c.MaxLocalMemory = p.SharedMemory
	// Programs use the largest group as a size in one dimension.
	c.MaxGroupSize = min(p.GroupSize, p.GroupExtent[0])
	a.describeFloats()
	a.info.Target, a.info.APIVersion = c.Target, version.String()
}

var deviceKinds = map[vulkan.DeviceType]backend.DeviceKind{
	vulkan.DiscreteGPU: backend.DiscreteGPU, vulkan.IntegratedGPU: backend.IntegratedGPU, vulkan.CPU: backend.CPU,
}

func kindOf(p *vulkan.PhysicalDevice) backend.DeviceKind {
	if kind, ok := deviceKinds[p.Type]; ok {
		return kind
	}
	return backend.OtherDevice
}

func (a *adapter) describeIdentity() {
	p, info := a.physical, &a.info
	info.Name, info.DriverName, info.DriverInfo = p.Name, p.DriverName, p.DriverInfo
	info.VendorID, info.DeviceID, info.UUID, info.DriverUUID = p.VendorID, p.DeviceID, p.UUID, p.DriverUUID
	info.Kind = kindOf(p)
	if pci := p.PCI; pci != nil {
		info.PCI = &backend.PCIAddress{Domain: pci[0], Bus: pci[1], Device: pci[2], Function: pci[3]}
	}
}

// estimates has typical figures for what Vulkan does not tell.
var estimates = [...]struct {
	units, clockMHz, cacheLine uint32
	cache                      uint64
}{
	backend.DiscreteGPU:   {32, 1500, 128, 4 << 20},
	backend.IntegratedGPU: {8, 800, 64, 512 << 10},
	backend.OtherDevice:   {8, 800, 64, 512 << 10},
	backend.CPU:           {uint32(runtime.NumCPU()), 2500, 64, 8 << 20},
}

// hiddenLanes is how many work-items are taken to run in step where sub-groups do not tell, as on PowerVR Rogue.
const hiddenLanes = 32

func (a *adapter) describeHardware() {
	p, info := a.physical, &a.info
	typical := estimates[info.Kind]
	info.ComputeUnits = cmp.Or(p.ComputeUnits, typical.units)
	info.ClockMHz, info.CacheLineSize, info.CacheSize = typical.clockMHz, typical.cacheLine, typical.cache
	info.MaxGroupExtent, info.GroupMultiple = p.GroupExtent, p.SubgroupSize
	if p.SubgroupSize <= 1 {
		info.GroupMultiple = hiddenLanes
	}
	if a.config.IntegerDotProduct {
		info.QuickDots = p.QuickDots
	}
	info.SquareGroups, info.CompileEarly = a.config.squareGroups, a.config.compileEarly
	info.TuneHotKernels, info.SpecializeAlways = a.config.tuneHotKernels, a.config.specializeAlways
	info.TimerResolution = uint32(max(math.Ceil(p.TimestampPeriod), 1))
}

func (a *adapter) describeMemory() {
	p, c, info := a.physical, &a.config, &a.info
	info.MemorySize = p.MemoryTypes[findMemoryType(p, anyType, a.localWish())].HeapSize
	info.MaxAllocation = min(p.AllocationSize, info.MemorySize)
	if c.sparseBuffers && !c.unifiedMemory {
		info.MaxAllocation = max(info.MaxAllocation, min(p.SparseSize, info.MemorySize/4))
	}
	if c.sharesHostMemory {
		total, largest := spareHostMemory(p, info.MemorySize, hostMemorySize())
		info.MemorySize, info.MaxAllocation = total, min(info.MaxAllocation, largest)
	}
	if !c.DeviceAddresses {
		info.MaxAllocation = min(info.MaxAllocation, uint64(c.MaxStorageRange))
	}
	info.MaxAllocation &^= granule - 1
	if !c.DeviceAddresses && info.MaxAllocation < 1<<30 {
		// OpenCL asks that one allocation can have 1 GiB, or else a quarter of the memory.
		info.MemorySize = min(info.MemorySize, 4*info.MaxAllocation)
	}
	info.UnifiedMemory, info.ImportsHostMemory, info.BufferAlignment = c.unifiedMemory, c.hostImport, granule
	info.SharedMemory, info.UnifiedAddresses = sync.OnceValue(a.sharing), sync.OnceValue(a.unifiesAddresses)
}

func (a *adapter) describeImages() {
	if !a.config.Images {
		return
	}
	// Drivers allow up to a million arguments, which programs take literally.
	const maxArgs = 128
	p := a.physical
	writable := p.StorageImages
	if a.config.ImagesInMemory {
		writable = max(writable, leastWritableImages)
	}
	a.info.Images = backend.ImageLimits{
		Max2D: p.Image2D, Max3D: p.Image3D, MaxLayers: p.Layers, MaxBuffer: min(p.TexelBuffer, 1<<27),
		MaxReadArgs: min(p.SampledImages, maxArgs), MaxWriteArgs: min(writable, maxArgs/2),
		// A kernel may bind each sampler argument twice.
		MaxSamplerArgs: min(max(p.Samplers/2, 16), maxArgs/4),
		PitchAlignment: 64, BaseAlignment: 64,
	}
}

// belowFullProfile reports whether a device falls short of the limits that OpenCL 3.0 asks of its full profile.
func belowFullProfile(info *backend.Info) bool {
	i := &info.Images
	smallImages := i.Max2D < 16384 || i.Max3D < 2048 || i.MaxLayers < 2048 || i.MaxBuffer < 65536 ||
		i.MaxReadArgs < 128 || i.MaxWriteArgs < 64 || i.MaxSamplerArgs < 16
	const constantArgs = 8
	fewBuffers := !info.Target.DeviceAddresses && info.Target.MaxStorageBuffers <= constantArgs
	return fewBuffers || info.Target.MaxLocalMemory < 32<<10 || info.Target.Images && smallImages
}

func (a *adapter) describeSharing() {
	p, c, info := a.physical, &a.config, &a.info
	info.MemoryImports = a.memoryImports()
	for _, kind := range []backend.HandleKind{backend.OpaqueFD, backend.SyncFD} {
		if c.externalSemaphores && p.SharesSemaphores(semaphoreHandles[kind]) {
			info.SemaphoreImports = append(info.SemaphoreImports, kind)
		}
	}
	info.SemaphoreExports = info.SemaphoreImports
}
