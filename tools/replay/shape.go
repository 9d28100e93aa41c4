package replay

import "scoria/internal/capture"

// A Shape says how Compare reads the memory of an argument.
type Shape struct {
	// Size is that of a scalar, in bytes. An element has Lanes of them in the room of Stride.
	Size, Lanes, Stride int
	// Class is "opaque", "signed", "unsigned" or "float".
	Class string
}

var classNames = [...]string{opaque: "opaque", signed: "signed", unsigned: "unsigned", float: "float"}

// ShapeOf returns the shape of a pointer or an image.
func ShapeOf(c *capture.Capture, arg int) Shape {
	a := &c.Args[arg]
	b := &c.Blocks[a.Block]
	e := newView(a, b, b.Before).element
	return Shape{Size: e.size, Lanes: e.lanes, Stride: e.stride, Class: classNames[e.class]}
}

// IsNaN reports whether a scalar of the shape is a NaN, and so equal to any other.
func (s Shape) IsNaN(bits uint64) bool {
	return s.Class == classNames[float] && scalar{s.Size, float}.isNaN(bits)
}
