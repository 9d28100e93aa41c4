package profile

import (
	"embed"
	"fmt"
	"path"
	"strconv"
	"strings"

	"scoria/backend/vk/vulkan"
)

// Each file is a profile. A line is a keyword and its operands; lists may take several lines.
//
//	summary, report, name TEXT
//	type integrated|discrete
//	vulkan 1.MINOR
//	hides FEATURE...            features of the back end
//	offers NAME...              extensions, features and float modes
//	limits NAME=N[,N...]...     limits and other numbers
//	memory MIB TYPE...          a heap, and its types in the letters of memoryLetters
//	queue graphics|compute BITS a family, and the valid bits of its timestamps
//	formats OPTIMAL LINEAR BUFFER NAME...   features in the letters of formatLetters
//
//go:embed devices
var devices embed.FS

// Names lists the built-in profiles.
func Names() []string {
	// An embedded folder can always be read.
	files, _ := devices.ReadDir("devices")
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimSuffix(file.Name(), ".txt")
	}
	return names
}

func builtIn(name string) (*Profile, error) {
	text, err := devices.ReadFile(path.Join("devices", name+".txt"))
	if err != nil {
		return nil, err
	}
	p := &Profile{Name: name, Device: vulkan.Description{Properties: map[string][]uint64{}}}
	for line := range strings.Lines(string(text)) {
		keyword, operands, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := p.readLine(keyword, operands); err != nil {
			return nil, fmt.Errorf("the built-in profile %s, at %q: %w", name, line, err)
		}
	}
	return p, checkLimits(p.Device.Properties)
}

func (p *Profile) readLine(keyword, operands string) (err error) {
	d, words := &p.Device, strings.Fields(operands)
	switch keyword {
	case "summary":
		p.Summary = operands
	case "report":
		p.Report = operands
	case "name":
		d.Name = operands
	case "type":
		d.Type = map[string]vulkan.DeviceType{"integrated": vulkan.IntegratedGPU, "discrete": vulkan.DiscreteGPU}[operands]
	case "vulkan":
		d.Version, err = parseVersion(operands)
	case "hides":
		p.Hidden = append(p.Hidden, words...)
	case "offers":
		if d.Offers == nil {
			d.Offers = map[string]bool{}
		}
		for _, name := range words {
			d.Offers[name] = true
		}
	case "limits":
		err = readLimits(d, words)
	case "memory":
		err = readHeap(d, words[0], words[1:])
	case "queue":
		family := vulkan.ComputeFamily{Graphics: words[0] == "graphics"}
		_, err = fmt.Sscan(words[1], &family.TimestampBits)
		d.QueueFamilies = append(d.QueueFamilies, family)
	case "formats":
		err = readFormats(d, words[:3], words[3:])
	default:
		err = fmt.Errorf("%q is no keyword", keyword)
	}
	return err
}

func readLimits(d *vulkan.Description, limits []string) error {
	for _, limit := range limits {
		name, list, _ := strings.Cut(limit, "=")
		for text := range strings.SplitSeq(list, ",") {
			n, err := strconv.ParseUint(text, 0, 64)
			if err != nil {
				return err
			}
			d.Properties[name] = append(d.Properties[name], n)
		}
	}
	return nil
}

func readHeap(d *vulkan.Description, mebibytes string, types []string) error {
	size, err := strconv.ParseUint(mebibytes, 10, 32)
	for _, t := range types {
		d.MemoryTypes = append(d.MemoryTypes, vulkan.MemoryType{Flags: spell(t, memoryLetters), HeapSize: size << 20})
	}
	return err
}

func readFormats(d *vulkan.Description, features, names []string) error {
	if d.Formats == nil {
		d.Formats = map[vulkan.Format]vulkan.FormatProperties{}
	}
	for _, name := range names {
		format, ok := formats()[name]
		if !ok {
			return fmt.Errorf("%s is no format", name)
		}
		d.Formats[format] = vulkan.FormatProperties{
			Optimal: spell(features[0], formatLetters),
			Linear:  spell(features[1], formatLetters),
			Buffer:  spell(features[2], formatLetters),
		}
	}
	return nil
}

type letter[T ~uint32] struct {
	letter string
	flag   T
}

var (
	memoryLetters = []letter[vulkan.MemoryFlags]{
		{"d", vulkan.DeviceLocal}, {"v", vulkan.HostVisible}, {"c", vulkan.HostCoherent}, {"$", vulkan.HostCached},
	}
	formatLetters = []letter[vulkan.FormatFeatures]{
		{"s", vulkan.CanSample}, {"f", vulkan.CanFilter}, {"w", vulkan.CanStore}, {"R", vulkan.CanFetchTexels}, {"W", vulkan.CanStoreTexels},
	}
)

// spell returns the flags whose letters are in a word.
func spell[T ~uint32](word string, letters []letter[T]) (flags T) {
	for _, l := range letters {
		if strings.Contains(word, l.letter) {
			flags |= l.flag
		}
	}
	return flags
}
