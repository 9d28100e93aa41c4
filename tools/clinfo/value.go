package clinfo

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unsafe"

	"scoria/tools/cl"
)

// A Value is a decoded answer. It becomes the JSON value of the same kind.
type Value interface {
	lines() []string
}

// The kinds of value.
type (
	Text    string
	Number  uint64
	Truth   bool
	Numbers []uint64
	List    []string
	Flags   []string // the names of the bits that are set
)

func (t Text) lines() []string    { return []string{string(t)} }
func (n Number) lines() []string  { return []string{strconv.FormatUint(uint64(n), 10)} }
func (n Numbers) lines() []string { return []string{strings.Trim(fmt.Sprint([]uint64(n)), "[]")} }
func (l List) lines() []string    { return l }

func (t Truth) lines() []string {
	if t {
		return []string{"CL_TRUE"}
	}
	return []string{"CL_FALSE"}
}

func (f Flags) lines() []string {
	if len(f) == 0 {
		return []string{"0"}
	}
	return []string{strings.Join(f, " | ")}
}

// A decoder returns nil if data has the wrong size.
type decoder func(data []byte) Value

// decoders finds a query's type from the end of its name. The first match applies, and a query
// with none is a number.
var decoders = []struct {
	ending *regexp.Regexp
	decode decoder
}{
	{ending(`NUMERIC_VERSION`), scalar(func(v uint64) Value { return Text(cl.Version(v).String()) })},
	{ending(`WITH_VERSION|ALL_VERSIONS|C_FEATURES`), array(func(n cl.NameVersion) string { return n.Name() + " " + n.Version.String() })},
	{ending(`SPIRV_EXTENSIONS|SPIRV_EXTENDED_INSTRUCTION_SETS`), array(cString)},
	{ending(`SPIRV_CAPABILITIES`), numbers[uint32]},
	{ending(`EXTENSIONS|IL_VERSION|SPIR_VERSIONS`), func(data []byte) Value { return append(List{}, strings.Fields(text(data))...) }},
	{ending(`PROFILE|VERSION|NAME|VENDOR|SUFFIX|BUILT_IN_KERNELS|VERSION_PASSED`), func(data []byte) Value { return Text(text(data)) }},
	{ending(`SUPPORT|AVAILABLE|LITTLE|UNIFIED_MEMORY|USER_SYNC|PROGRESS|VALID|UNLOADABLE`), scalar(func(v uint64) Value { return Truth(v != 0) })},
	{ending(`[UL]UID`), func(data []byte) Value { return Text(hex.EncodeToString(data)) }},
	{ending(`VENDOR_ID|DEVICE_PLATFORM|PARENT_DEVICE|NODE_MASK`), scalar(func(v uint64) Value { return Text(fmt.Sprintf("%#x", v)) })},
	{ending(`MAX_WORK_(ITEM|GROUP)_SIZES|BUFFER_SYNC_DEVICES`), numbers[uint64]},
	{ending(`PCI_BUS_INFO`), array(func(a [4]uint32) string { return fmt.Sprintf("%04x:%02x:%02x.%x", a[0], a[1], a[2], a[3]) })},
	{ending(`ACCELERATION_PROPERTIES_\w+`), accelerated},
	{ending(`CACHE_TYPE`), choice(cl.CacheTypes)},
	{ending(`LOCAL_MEM_TYPE`), choice(cl.LocalMemTypes)},
	{ending(`DEVICE_TYPE`), flags(cl.DeviceTypes)},
	{ending(`FP_CONFIG`), flags(cl.FPConfigs)},
	{ending(`EXECUTION_CAPABILITIES`), flags(cl.ExecCapabilities)},
	{ending(`QUEUE_\w*PROPERTIES`), flags(cl.QueueProperties)},
	{ending(`AFFINITY_DOMAIN`), flags(cl.AffinityDomains)},
	{ending(`SVM_CAPABILITIES`), flags(cl.SVMCapabilities)},
	{ending(`ATOMIC_(MEMORY|FENCE)_CAPABILITIES`), flags(cl.AtomicCapabilities)},
	{ending(`ENQUEUE_CAPABILITIES`), flags(cl.EnqueueCapabilities)},
	{ending(`DEVICE_COMMAND_BUFFER_CAPABILITIES`), flags(cl.CommandBufferCapabilities)},
	{ending(`MUTABLE_DISPATCH_CAPABILITIES`), flags(cl.MutableDispatchFields)},
	{ending(`DOT_PRODUCT_CAPABILITIES`), flags(cl.DotProductCapabilities)},
	{ending(`FP_ATOMIC_CAPABILITIES`), flags(cl.FPAtomicCapabilities)},
	{ending(`KERNEL_CLOCK_CAPABILITIES`), flags(cl.KernelClockCapabilities)},
	{ending(`PARTITION_(PROPERTIES|TYPE)`), choices[uint64](cl.PartitionProperties)},
	{ending(`SEMAPHORE_TYPES`), choices[uint32](cl.SemaphoreTypes)},
	{ending(`SEMAPHORE_\w+_HANDLE_TYPES`), choices[uint32](cl.SemaphoreHandleTypes)},
	{ending(`MEMORY_\w+_HANDLE_TYPES`), choices[uint32](cl.MemoryHandleTypes)},
}

func ending(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(` + pattern + `)(_KHR|_EXT)?$`)
}

func decode(query string, data []byte) (Value, error) {
	decode := scalar(func(v uint64) Value { return Number(v) })
	for _, d := range decoders {
		if d.ending.MatchString(query) {
			decode = d.decode
			break
		}
	}
	if value := decode(data); value != nil {
		return value, nil
	}
	return nil, fmt.Errorf("an answer of %d bytes does not fit the query's type", len(data))
}

func text(data []byte) string {
	s, _, _ := strings.Cut(string(data), "\x00")
	return s
}

// cString reads a string that the driver owns.
func cString(p *byte) string {
	var s []byte
	for ; p != nil && *p != 0; p = (*byte)(unsafe.Add(unsafe.Pointer(p), 1)) {
		s = append(s, *p)
	}
	return string(s)
}

func scalar(convert func(uint64) Value) decoder {
	return func(data []byte) Value {
		switch len(data) {
		case 4:
			return convert(uint64(binary.NativeEndian.Uint32(data)))
		case 8:
			return convert(binary.NativeEndian.Uint64(data))
		}
		return nil
	}
}

func choice(names cl.Constants) decoder {
	return scalar(func(v uint64) Value { return Text(names.Name(v)) })
}

func flags(names cl.Constants) decoder {
	return scalar(func(v uint64) Value { return Flags(names.Bits(v)) })
}

// array decodes a list of T, leaving out the items that format gives no text for.
func array[T any](format func(T) string) decoder {
	return func(data []byte) Value {
		items := cl.Slice[T](data)
		if len(cl.Bytes(items)) != len(data) {
			return nil
		}
		list := List{}
		for _, item := range items {
			if s := format(item); s != "" {
				list = append(list, s)
			}
		}
		return list
	}
}

// choices decodes a list of enumerators, where zero stands for none.
func choices[T uint32 | uint64](names cl.Constants) decoder {
	return array(func(v T) string {
		if v == 0 {
			return ""
		}
		return names.Name(uint64(v))
	})
}

func numbers[T uint32 | uint64](data []byte) Value {
	list := Numbers{}
	for _, v := range cl.Slice[T](data) {
		list = append(list, uint64(v))
	}
	return list
}

// accelerated decodes cl_device_integer_dot_product_acceleration_properties_khr.
func accelerated(data []byte) Value {
	kinds := []string{"signed", "unsigned", "mixed", "saturating signed", "saturating unsigned", "saturating mixed"}
	if len(data) != 4*len(kinds) {
		return nil
	}
	set := Flags{}
	for i, on := range cl.Slice[uint32](data) {
		if on != 0 {
			set = append(set, kinds[i])
		}
	}
	return set
}
