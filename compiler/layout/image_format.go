package layout

import (
	"maps"
	"slices"
)

// ImageFormat is the layout of a pixel.
type ImageFormat struct {
	Order ChannelOrder
	Type  ChannelType
}

// ChannelOrder is what get_image_channel_order returns, which equals the cl_channel_order.
type ChannelOrder uint32

// The channel orders. SPIR-V numbers them from zero, in the same sequence.
const (
	OrderR ChannelOrder = 0x10b0 + iota
	OrderA
	OrderRG
	OrderRA
	OrderRGB
	OrderRGBA
	OrderBGRA
	OrderARGB
	OrderIntensity
	OrderLuminance
	OrderRx
	OrderRGx
	OrderRGBx
	OrderDepth
	_ // CL_DEPTH_STENCIL is for sharing with OpenGL.
	OrderSRGB
	OrderSRGBx
	OrderSRGBA
	OrderSBGRA
	OrderABGR
)

// ChannelType is what get_image_channel_data_type returns, which equals the cl_channel_type.
type ChannelType uint32

// The channel types. SPIR-V numbers them from zero, in the same sequence.
const (
	SNorm8 ChannelType = 0x10d0 + iota
	SNorm16
	UNorm8
	UNorm16
	UNorm565
	UNorm555
	UNorm101010
	SInt8
	SInt16
	SInt32
	UInt8
	UInt16
	UInt32
	Half
	Float32
	_ // CL_UNORM_INT24 is for sharing with OpenGL.
	UNorm1010102
)

// Channel is a lane of a colour.
type Channel int

// The channels.
const (
	Red Channel = iota
	Green
	Blue
	Alpha
	// Padding is stored, and is no part of the colour.
	Padding
)

// Encoding says what number the bits of a channel stand for.
type Encoding uint8

// The encodings.
const (
	UnsignedNormalized Encoding = iota + 1
	SignedNormalized
	UnsignedInteger
	SignedInteger
	FloatingPoint
)

var channelTypes = map[ChannelType]struct {
	encoding Encoding
	// size is in bytes, of one channel or, if they are packed in one integer, of all.
	size   uint64
	packed bool
}{
	UNorm8:       {encoding: UnsignedNormalized, size: 1},
	UNorm16:      {encoding: UnsignedNormalized, size: 2},
	SNorm8:       {encoding: SignedNormalized, size: 1},
	SNorm16:      {encoding: SignedNormalized, size: 2},
	UInt8:        {encoding: UnsignedInteger, size: 1},
	UInt16:       {encoding: UnsignedInteger, size: 2},
	UInt32:       {encoding: UnsignedInteger, size: 4},
	SInt8:        {encoding: SignedInteger, size: 1},
	SInt16:       {encoding: SignedInteger, size: 2},
	SInt32:       {encoding: SignedInteger, size: 4},
	Half:         {encoding: FloatingPoint, size: 2},
	Float32:      {encoding: FloatingPoint, size: 4},
	UNorm565:     {encoding: UnsignedNormalized, size: 2, packed: true},
	UNorm555:     {encoding: UnsignedNormalized, size: 2, packed: true},
	UNorm101010:  {encoding: UnsignedNormalized, size: 4, packed: true},
	UNorm1010102: {encoding: UnsignedNormalized, size: 4, packed: true},
}

var (
	realTypes     = []ChannelType{UNorm8, UNorm16, SNorm8, SNorm16, Half, Float32}
	unpackedTypes = slices.Concat(realTypes, []ChannelType{UInt8, UInt16, UInt32, SInt8, SInt16, SInt32})
	rgbaTypes     = slices.Concat(unpackedTypes, []ChannelType{UNorm1010102})
	rgbTypes      = []ChannelType{UNorm565, UNorm555, UNorm101010}
	byteTypes     = []ChannelType{UNorm8, SNorm8, UInt8, SInt8}
	depthTypes    = []ChannelType{UNorm16, Float32}
	srgbTypes     = []ChannelType{UNorm8}
)

var channelOrders = map[ChannelOrder]struct {
	stored []Channel
	// types are those that OpenCL allows with the order.
	types []ChannelType
	srgb  bool
	// opaque says that the border colour has an alpha of one.
	opaque bool
}{
	OrderR:         {stored: []Channel{Red}, types: unpackedTypes, opaque: true},
	OrderA:         {stored: []Channel{Alpha}, types: unpackedTypes},
	OrderRG:        {stored: []Channel{Red, Green}, types: unpackedTypes, opaque: true},
	OrderRA:        {stored: []Channel{Red, Alpha}, types: unpackedTypes},
	OrderRGB:       {stored: []Channel{Red, Green, Blue}, types: rgbTypes, opaque: true},
	OrderRGBA:      {stored: []Channel{Red, Green, Blue, Alpha}, types: rgbaTypes},
	OrderBGRA:      {stored: []Channel{Blue, Green, Red, Alpha}, types: byteTypes},
	OrderARGB:      {stored: []Channel{Alpha, Red, Green, Blue}, types: byteTypes},
	OrderABGR:      {stored: []Channel{Alpha, Blue, Green, Red}, types: byteTypes},
	OrderIntensity: {stored: []Channel{Red}, types: realTypes},
	OrderLuminance: {stored: []Channel{Red}, types: realTypes, opaque: true},
	OrderDepth:     {stored: []Channel{Red}, types: depthTypes},
	OrderRx:        {stored: []Channel{Red, Padding}, types: unpackedTypes},
	OrderRGx:       {stored: []Channel{Red, Green, Padding}, types: unpackedTypes},
	OrderRGBx:      {stored: []Channel{Red, Green, Blue, Padding}, types: rgbTypes},
	OrderSRGB:      {stored: []Channel{Red, Green, Blue}, types: srgbTypes, srgb: true, opaque: true},
	OrderSRGBx:     {stored: []Channel{Red, Green, Blue, Padding}, types: srgbTypes, srgb: true},
	OrderSRGBA:     {stored: []Channel{Red, Green, Blue, Alpha}, types: srgbTypes, srgb: true},
	OrderSBGRA:     {stored: []Channel{Blue, Green, Red, Alpha}, types: srgbTypes, srgb: true},
}

// ChannelOrders returns every order, by its number.
func ChannelOrders() []ChannelOrder { return slices.Sorted(maps.Keys(channelOrders)) }

// Stored returns the channel at each position in memory. The caller must not change it.
func (o ChannelOrder) Stored() []Channel { return channelOrders[o].stored }

// Types returns the types that OpenCL allows with the order. The caller must not change it.
func (o ChannelOrder) Types() []ChannelType { return channelOrders[o].types }

// SRGB reports whether red, green and blue are stored through the sRGB curve.
func (o ChannelOrder) SRGB() bool { return channelOrders[o].srgb }

// OpaqueBorder reports whether the border colour has an alpha of one.
func (o ChannelOrder) OpaqueBorder() bool { return channelOrders[o].opaque }

// Encoding returns how the type stores a number.
func (t ChannelType) Encoding() Encoding { return channelTypes[t].encoding }

// Integer reports whether kernels read and write the type as integers.
func (t ChannelType) Integer() bool {
	return t.Encoding() == SignedInteger || t.Encoding() == UnsignedInteger
}

// Size returns the bytes of one channel or, for a packed type, of the pixel.
func (t ChannelType) Size() uint64 { return channelTypes[t].size }

// Valid reports whether OpenCL allows the order with the type.
func (f ImageFormat) Valid() bool { return slices.Contains(f.Order.Types(), f.Type) }

// PixelSize returns the bytes of one pixel, or 0 if the order or the type is unknown.
func (f ImageFormat) PixelSize() uint64 {
	channels := uint64(len(f.Order.Stored()))
	if channelTypes[f.Type].packed {
		channels = min(channels, 1)
	}
	return channels * f.Type.Size()
}
