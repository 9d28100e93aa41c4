package vk

import (
	_ "embed"
	"encoding/binary"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"scoria/backend"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/tools"
	"scoria/tests/harness"
)

func TestMain(m *testing.M) { harness.VulkanMain(m) }

// memoryProfiles cover the three ways of reaching memory: mapped, staged, and mapped with flushes.
var memoryProfiles = []string{"", "discrete", "minimal"}

var devices sync.Map

// open returns the first device under a profile, shared by all tests. The
// discrete one also gets the features that are usual only on real GPUs.
func open(t testing.TB, profile string) *device {
	if d, ok := devices.Load(profile); ok {
		return d.(*device)
	}
	d := openNew(t, Options{Profile: profile, Features: map[string]string{"discrete": "+spin-wait,+copy-kernel,-array-copies"}[profile]})
	devices.Store(profile, d)
	return d
}

func openNew(t testing.TB, o Options) *device {
	adapters, err := o.Adapters()
	require.NoError(t, err)
	d, err := adapters[0].Open()
	require.NoError(t, err)
	return d.(*device)
}

func onEachProfile(t *testing.T, test func(*testing.T, *device)) {
	for _, profile := range memoryProfiles {
		t.Run("profile="+profile, func(t *testing.T) { test(t, open(t, profile)) })
	}
}

// tester is what testing.T and rapid.T share.
type tester interface {
	require.TestingT
	Cleanup(func())
}

// owned checks the making of an object, and releases it at the end of the test.
func owned[T interface{ Release() }](object T, err error) func(tester) T {
	return func(t tester) T {
		require.NoError(t, err)
		t.Cleanup(object.Release)
		return object
	}
}

// newStream must follow the objects that the stream uses, so that it ends first.
func newStream(t tester, d *device) backend.Stream {
	return owned(d.NewStream(backend.StreamOptions{}))(t)
}

func newBuffer(t tester, d *device, content []byte) backend.Buffer {
	return owned(d.NewBuffer(backend.BufferDesc{Size: uint64(len(content)), Init: content}))(t)
}

// hostMemory returns zeroed pages that are not Go's.
func hostMemory(t tester, size int) []byte {
	memory, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, unix.Munmap(memory)) })
	return memory
}

func noise(seed byte, size int) []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(b)
	return b
}

func finish(t tester, s backend.Stream) { require.NoError(t, s.Wait(s.Ticket())) }

func contents(t tester, s backend.Stream, b backend.Buffer) []byte {
	got := make([]byte, b.Size())
	require.NoError(t, s.Read(got, b, 0))
	finish(t, s)
	return got
}

func whole(b backend.Buffer) backend.Span { return backend.Span{Buffer: b, Size: b.Size()} }

var (
	//go:embed testdata/mix.spvasm
	mixText string
	//go:embed testdata/sample.spvasm
	sampleText string
	//go:embed copy.spvasm
	copyText string
)

func assemble(t require.TestingT, text string) []uint32 {
	words, err := tools.Assemble(text, spirv13)
	require.NoError(t, err)
	return words
}

func input(source layout.Source, index uint32) layout.Input {
	return layout.Input{Source: source, Index: index}
}

func mixCode(t require.TestingT) *layout.Kernel {
	k := &layout.Kernel{
		SPIRV: assemble(t, mixText), Entry: "main", BlockSizes: []uint32{56},
		ArgAccess: []layout.Access{layout.Write, layout.Read, 0},
		Fields: []layout.Field{
			{Input: input(layout.ArgMemory, 0), Offset: 0, Size: 8},
			{Input: input(layout.ArgMemory, 1), Offset: 8, Size: 8},
			{Input: input(layout.ArgBytes, 2), Offset: 16, Size: 4},
			{Input: input(layout.GlobalSize, 0), Offset: 48, Size: 4},
			{Input: input(layout.GlobalSize, 1), Offset: 52, Size: 4},
		},
	}
	for d := range uint32(3) {
		k.Fields = append(k.Fields, layout.Field{Input: input(layout.RegionOffset, d), Offset: 32 + 4*d, Size: 4})
		k.SpecConstants = append(k.SpecConstants, layout.SpecConstant{Input: input(layout.LocalSize, d), ID: d})
	}
	return k
}

// mixLaunch covers dst in groups of one size, so that one pipeline serves.
func mixLaunch(kernel backend.Kernel, dst, src backend.Span, k uint32) *backend.Launch {
	return &backend.Launch{
		Kernel: kernel,
		Args:   []backend.Arg{{Memory: dst}, {Memory: src}, {Bytes: binary.LittleEndian.AppendUint32(nil, k)}},
		Range:  backend.NDRange{Dims: 1, Global: [3]uint64{dst.Size / 4, 1, 1}, Local: [3]uint64{16, 1, 1}},
	}
}

// mix is what the kernel computes.
func mix(dst, src []byte, k uint32) {
	for i := 0; i < len(dst); i += 4 {
		binary.LittleEndian.PutUint32(dst[i:], 3*binary.LittleEndian.Uint32(src[i:])+k)
	}
}

// sampleCode takes an image, a sampler, coordinates and, unless out says otherwise, a buffer.
func sampleCode(t require.TestingT, out layout.Input) *layout.Kernel {
	return &layout.Kernel{
		SPIRV: assemble(t, sampleText), Entry: "main", BlockSizes: []uint32{0, 8},
		ArgAccess: []layout.Access{layout.Read, 0, 0, layout.Write},
		Fields:    []layout.Field{{Input: input(layout.ArgBytes, 2), Block: 1, Size: 8}},
		Descriptors: []layout.Descriptor{
			{Input: input(layout.ArgMemory, 0), Kind: layout.SampledImage, Set: 2, Binding: 3},
			{Input: input(layout.ArgSampler, 1), Kind: layout.SamplerState},
			{Input: input(layout.BlockData, 1), Kind: layout.UniformBuffer, Set: 2},
			{Input: out, Kind: layout.StorageBuffer, Set: 2, Binding: 1},
		},
		Printf: &layout.Printf{Formats: []layout.PrintfFormat{{ID: 1, Text: "%.0s%v4hlg\n", ArgSizes: []uint32{8, 16}}}},
	}
}

func sampleLaunch(kernel backend.Kernel, i backend.Image, x, y float32, out backend.Span) *backend.Launch {
	at, _ := binary.Append(nil, binary.LittleEndian, [2]float32{x, y})
	one := [3]uint64{1, 1, 1}
	return &backend.Launch{
		Kernel: kernel,
		Args:   []backend.Arg{{Image: i}, {Sampler: layout.AddressClamp | layout.FilterNearest}, {Bytes: at}, {Memory: out}},
		Range:  backend.NDRange{Dims: 1, Global: one, Local: one},
	}
}
