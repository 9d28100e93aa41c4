package export

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"scoria/backend/vk/plan"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/spirv/spv"
	"scoria/internal/version"
)

// amberStructures has Amber's prefix for the features of each structure that it can enable.
var amberStructures = map[string]string{
	"": "", "ShaderFloat16Int8Features": "Float16Int8Features.", "VariablePointersFeatures": "VariablePointerFeatures.",
	"8BitStorageFeatures": "Storage8BitFeatures.", "16BitStorageFeatures": "Storage16BitFeatures.",
	"VulkanMemoryModelFeatures": "VulkanMemoryModelFeatures.", "SubgroupSizeControlFeatures": "SubgroupSizeControl.",
	"ShaderSubgroupExtendedTypesFeatures": "ShaderSubgroupExtendedTypesFeatures.",
}

var amberBindings = map[vulkan.DescriptorType]string{
	vulkan.StorageBuffer: "storage", vulkan.UniformBuffer: "uniform", vulkan.SampledImage: "sampled_image", vulkan.StorageImage: "storage_image",
}

// A script is an AmberScript that is being written.
type script struct {
	*Reproducer
	strings.Builder
}

// WriteAmber writes a script for github.com/google/amber, with the shader in it. Amber cannot express every launch.
func (r *Reproducer) WriteAmber(w io.Writer) error {
	s := &script{Reproducer: r}
	if err := s.check(); err != nil {
		return fmt.Errorf("an Amber script cannot %w; the C form can", err)
	}
	s.header()
	s.shader()
	for i := range r.Buffers {
		s.buffer(i)
	}
	for i := range r.Dispatches {
		s.pipeline(i)
	}
	s.line("")
	for i, d := range r.Dispatches {
		s.line("RUN pipeline%d %d %d %d", i, d.Groups[0], d.Groups[1], d.Groups[2])
	}
	for _, c := range r.Checks {
		s.expect(c)
	}
	_, err := io.WriteString(w, s.String())
	return err
}

func (s *script) line(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

// comment also drops backslashes, since one at the end of a line continues it.
func (s *script) comment(text string) {
	for line := range strings.SplitSeq(Printable(text), "\n") {
		s.line("%s", strings.TrimRight("# "+line, ` \`))
	}
}

// check returns what Amber cannot do, as a phrase.
func (s *script) check() error {
	if s.WritesAddresses() {
		return errors.New("give a shader device addresses (--features=-device-addresses binds the buffers instead)")
	}
	enabledOf := map[string]string{}
	for _, f := range s.Features {
		if _, known := amberStructures[f.Name]; !known {
			return fmt.Errorf("enable the feature %s", f.Member)
		}
		// Amber chains a structure once for each of its features, and so to itself.
		if other := enabledOf[f.Name]; other != "" && f.Name != "" {
			return fmt.Errorf("enable both %s and %s without hanging Amber (--features=-memory-model,-int8 may do without them)", other, f.Member)
		}
		enabledOf[f.Name] = f.Member
	}
	for _, d := range s.Dispatches[0].Descriptors {
		switch _, known := amberBindings[d.Type]; {
		case !known && d.Type != vulkan.SamplerDescriptor:
			return errors.New("be written for an image that is made from a buffer")
		case d.Swizzle != [4]vulkan.Swizzle{}:
			return errors.New("swizzle the channels of an image")
		}
	}
	for _, image := range s.Images {
		if err := s.checkImage(image); err != nil {
			return err
		}
	}
	return nil
}

func (s *script) checkImage(image plan.Image) error {
	if image.Type == vulkan.View1DArray || image.Type == vulkan.View2DArray {
		return errors.New("make an array of images")
	}
	c := channelOf(image.Format)
	if c.size == 0 {
		return fmt.Errorf("give exact pixels to an image of the format %s", formatNames[image.Format])
	}
	for pixel := range slices.Chunk(s.Buffers[image.Buffer].Bytes, c.size) {
		if _, exact := c.text(scalarOf(pixel)); !exact {
			return errors.New("put an infinity or a NaN in an image")
		}
	}
	return nil
}

func (s *script) header() {
	s.line("#!amber")
	s.comment(s.Title)
	s.comment(fmt.Sprintf("Written by Scoria %s for %s (%s).", version.Number, s.Device, s.Driver))
	for _, note := range s.Notes {
		s.comment(note)
	}
	s.comment(fmt.Sprintf("\n  amber -v %v -t %s reproducer.amber", s.Version, s.targetEnvironment()))
	if s.Source != "" {
		s.comment("\nThe shader was compiled from this OpenCL C:\n\n" + s.Source)
	}
	s.line("")
	if len(s.InstanceExtensions)+len(s.Features) > 0 {
		s.line("INSTANCE_EXTENSION VK_KHR_get_physical_device_properties2")
	}
	extensions := slices.Clone(s.Extensions)
	for _, f := range s.Features {
		// Amber enables a feature only with its extension, even one that is in the core.
		if f.Extension != "" && !slices.Contains(extensions, f.Extension) {
			extensions = append(extensions, f.Extension)
		}
		s.line("DEVICE_FEATURE %s%s", amberStructures[f.Name], f.Member)
	}
	for _, e := range extensions {
		s.line("DEVICE_EXTENSION %s", e)
	}
}

func (s *script) targetEnvironment() string {
	word := s.SPIRV[spv.HeaderVersion]
	return fmt.Sprintf("spv%d.%d", word>>16, word>>8&0xff)
}

// shader writes bytes in place of a text that has END in it, since Amber stops at the first, even within a word.
func (s *script) shader() {
	if text := s.disassembly(); text != "" && text == Printable(text) && !strings.Contains(text, "END") {
		s.line("\nSHADER compute shader SPIRV-ASM TARGET_ENV %s\n%sEND", s.targetEnvironment(), text)
		return
	}
	s.WriteString("\nSHADER compute shader SPIRV-HEX")
	for row := range slices.Chunk(spv.Bytes(s.SPIRV), 32) {
		fmt.Fprintf(s, "\n% x", row)
	}
	// Amber never ends its reading of digits that are followed by a space.
	s.line("END")
}

// A channel is the unit in which Amber reads and compares a buffer.
type channel struct {
	size          int
	signed, float bool
}

// channelOf returns a size of 0 for a format whose pixels Amber would convert.
func channelOf(format vulkan.Format) channel {
	layout, kind, _ := strings.Cut(formatNames[format], "_")
	bits, _ := strconv.Atoi(layout[strings.LastIndexAny(layout, "RGBA")+1:])
	if bits == 10 || kind == "SFLOAT" && bits == 16 || kind == "SRGB" {
		return channel{}
	}
	return channel{size: bits / 8, signed: kind == "SINT" || kind == "SNORM", float: kind == "SFLOAT"}
}

func (c channel) text(bits uint64) (text string, exact bool) {
	switch unused := 64 - 8*c.size; {
	case c.float:
		x := float64(math.Float32frombits(uint32(bits)))
		if text = strconv.FormatFloat(x, 'f', -1, 64); x == math.Trunc(x) {
			text += ".0"
		}
		return text, !math.IsNaN(x) && !math.IsInf(x, 0)
	case c.signed:
		return strconv.FormatInt(int64(bits<<unused)>>unused, 10), true
	}
	return strconv.FormatUint(bits, 10), true
}

var wordChannel = channel{size: 4}

// imageOf returns the image whose pixels a buffer holds, or nil.
func (s *script) imageOf(buffer int) *plan.Image {
	if i := slices.IndexFunc(s.Images, func(image plan.Image) bool { return image.Buffer == buffer }); i >= 0 {
		return &s.Images[i]
	}
	return nil
}

func (s *script) buffer(index int) {
	b := &s.Buffers[index]
	s.line("")
	s.comment(s.Names[index])
	switch image := s.imageOf(index); {
	case image != nil:
		dimensions := map[vulkan.ViewType]int{vulkan.View1D: 1, vulkan.View2D: 2, vulkan.View3D: 3}[image.Type]
		fmt.Fprintf(s, "IMAGE buffer%d FORMAT %s DIM_%dD", index, formatNames[image.Format], dimensions)
		for d, name := range []string{"WIDTH", "HEIGHT", "DEPTH"}[:dimensions] {
			fmt.Fprintf(s, " %s %d", name, image.Extent[d])
		}
		s.data(b.Bytes, channelOf(image.Format))
	case !slices.ContainsFunc(b.Bytes, func(b byte) bool { return b != 0 }):
		s.line("BUFFER buffer%d DATA_TYPE uint32 SIZE %d FILL 0", index, b.Size/4)
	default:
		fmt.Fprintf(s, "BUFFER buffer%d DATA_TYPE uint32", index)
		s.data(append(slices.Clone(b.Bytes), make([]byte, int(b.Size)-len(b.Bytes))...), wordChannel)
	}
}

func (s *script) data(data []byte, c channel) {
	const rowLength = 8
	s.WriteString(" DATA")
	for at := 0; at < len(data); at += c.size {
		separator := " "
		if at/c.size%rowLength == 0 {
			separator = "\n"
		}
		text, _ := c.text(scalarOf(data[at : at+c.size]))
		s.WriteString(separator + text)
	}
	s.line("\nEND")
}

func (s *script) pipeline(index int) {
	d := &s.Dispatches[index]
	s.line("")
	if s.PushSize != 0 {
		fmt.Fprintf(s, "BUFFER push%d DATA_TYPE uint32", index)
		s.data(d.Push.Bytes, wordChannel)
	}
	for i, e := range d.Descriptors {
		if e.Type == vulkan.SamplerDescriptor {
			s.sampler(fmt.Sprintf("sampler%d_%d", index, i), e.Sampler)
		}
	}
	fmt.Fprintf(s, "PIPELINE compute pipeline%d\n  ATTACH shader ENTRY_POINT %s", index, strings.Join(strings.Fields(Printable(s.Entry)), "_"))
	for _, c := range d.Constants {
		fmt.Fprintf(s, " SPECIALIZE %d AS uint32 %d", c.ID, c.Value)
	}
	s.line("")
	s.subgroups(d)
	if s.PushSize != 0 {
		s.line("  BIND BUFFER push%d AS push_constant", index)
	}
	for i, e := range d.Descriptors {
		place := fmt.Sprintf("DESCRIPTOR_SET %d BINDING %d", e.Set, e.Number)
		switch e.Type {
		case vulkan.SamplerDescriptor:
			s.line("  BIND SAMPLER sampler%d_%d %s", index, i, place)
		case vulkan.SampledImage, vulkan.StorageImage:
			s.line("  BIND BUFFER buffer%d AS %s %s", s.Images[e.Image].Buffer, amberBindings[e.Type], place)
		default:
			s.line("  BIND BUFFER buffer%d AS %s %s DESCRIPTOR_OFFSET %d DESCRIPTOR_RANGE %d", e.Buffer, amberBindings[e.Type], place, e.Offset, e.Size)
		}
	}
	s.line("END")
}

func (s *script) sampler(name string, state plan.Sampler) {
	filter, coordinates := "nearest", "UNNORMALIZED_COORDS"
	if state.Linear {
		filter = "linear"
	}
	if state.Normalized {
		coordinates = "NORMALIZED_COORDS"
	}
	s.line("SAMPLER %s MAG_FILTER %s MIN_FILTER %[2]s ADDRESS_MODE_U %s ADDRESS_MODE_V %[3]s ADDRESS_MODE_W %[3]s MAX_LOD 0.0 %s",
		name, filter, strings.ToLower(modeNames[state.Mode]), coordinates)
}

func (s *script) subgroups(d *plan.Dispatch) {
	if d.SubgroupSize == 0 && !d.FullSubgroups {
		return
	}
	s.line("  SUBGROUP shader")
	if d.FullSubgroups {
		s.line("    FULLY_POPULATED on")
	}
	if d.SubgroupSize != 0 {
		s.line("    REQUIRED_SIZE %d", d.SubgroupSize)
	}
	s.line("  END")
}

// expect compares the channels that have one right value, a row at a time, and bounds those whose right values are one interval.
func (s *script) expect(c Check) {
	unit, rowLength := wordChannel, 8
	image := s.imageOf(c.Buffer)
	if image != nil {
		// Amber takes only whole pixels.
		unit, rowLength = channelOf(image.Format), c.Stride
	}
	if !s.binds(c.Buffer) {
		return
	}
	s.line("")
	s.comment(c.Label)
	expected, loose := s.Expected[c.Buffer], s.looseBytes(c)
	size, end := uint64(unit.size), c.Offset+c.Bytes
	for start := (c.Offset + size - 1) / size * size; start+size <= end; {
		var row []string
		at := start
		for ; len(row) < rowLength && at+size <= end && !slices.Contains(loose[at:at+size], true); at += size {
			text, exact := unit.text(scalarOf(expected[at : at+size]))
			if !exact {
				break
			}
			row = append(row, text)
		}
		if len(row) == rowLength || len(row) > 0 && image == nil {
			s.line("EXPECT buffer%d IDX %d EQ %s", c.Buffer, start, strings.Join(row, " "))
		}
		if image != nil {
			at = start + uint64(rowLength)*size
		}
		start = max(at, start+size)
	}
	s.expectIntervals(c)
}

// binds reports whether a pipeline has the buffer. A shader may only compare a pointer.
func (s *script) binds(buffer int) bool {
	return s.imageOf(buffer) != nil || slices.ContainsFunc(s.Dispatches[0].Descriptors, func(d plan.Descriptor) bool { return d.Size != 0 && d.Buffer == buffer })
}

// looseBytes marks the bytes of a buffer that may have several values: padding, NaNs, and what has an allowance.
func (s *script) looseBytes(c Check) []bool {
	expected := s.Expected[c.Buffer]
	loose := make([]bool, len(expected))
	mark := func(at uint64) {
		for i := range uint64(c.Size) {
			loose[at+i] = true
		}
	}
	for i := range int(c.Bytes) / c.Size {
		at := c.Offset + uint64(i*c.Size)
		if i%c.Stride >= c.Lanes || c.IsNaN(scalarOf(expected[at:at+uint64(c.Size)])) {
			mark(at)
		}
	}
	for _, a := range c.Allowances {
		mark(a.At)
	}
	return loose
}

// expectIntervals bounds each word of a value by the least and the greatest that it has in any allowance.
func (s *script) expectIntervals(c Check) {
	for first := 0; first < len(c.Allowances); {
		at := c.Allowances[first].At
		wanted := scalarOf(s.Expected[c.Buffer][at : at+uint64(c.Size)])
		least, greatest := halvesOf(wanted), halvesOf(wanted)
		for ; first < len(c.Allowances) && c.Allowances[first].At == at; first++ {
			low, high := halvesOf(c.Allowances[first].Low), halvesOf(c.Allowances[first].High)
			if low[1] != high[1] {
				low[0], high[0] = 0, math.MaxUint32
			}
			for word := range least {
				least[word], greatest[word] = min(least[word], low[word]), max(greatest[word], high[word])
			}
		}
		for word := range least {
			s.line("EXPECT buffer%d IDX %d GE %d\nEXPECT buffer%[1]d IDX %[2]d LE %[4]d", c.Buffer, at+4*uint64(word), least[word], greatest[word])
		}
	}
}

// halvesOf returns the low word, and the high one.
func halvesOf(x uint64) [2]uint32 { return [2]uint32{uint32(x), uint32(x >> 32)} }
