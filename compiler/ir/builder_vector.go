package ir

// Construct makes a vector of the scalars, or returns the only one.
func (b *Builder) Construct(lanes ...*Value) *Value {
	if len(lanes) == 1 {
		return lanes[0]
	}
	return b.Op(OpConstruct, lanes[0].Type.Vector(len(lanes)), lanes...)
}

// Splat repeats a scalar in n lanes.
func (b *Builder) Splat(x *Value, n int) *Value {
	if n == 1 {
		return x
	}
	lanes := make([]*Value, n)
	for i := range lanes {
		lanes[i] = x
	}
	return b.Construct(lanes...)
}

// Extract returns one lane of x. A scalar is its own only lane.
func (b *Builder) Extract(x *Value, lane int) *Value {
	switch {
	case !x.Type.IsVector():
		return x
	case x.Op == OpConstruct:
		return x.Args[lane].Resolve()
	}
	return b.OpInt(OpExtract, uint64(lane), x.Type.Scalar(), x)
}

// Lanes returns every lane of x in a new slice.
func (b *Builder) Lanes(x *Value) []*Value {
	lanes := make([]*Value, x.Type.Lanes)
	for i := range lanes {
		lanes[i] = b.Extract(x, i)
	}
	return lanes
}

// ExtractAt returns the lane of x that an integer value names, or lane 0 if it names none.
func (b *Builder) ExtractAt(x, index *Value) *Value {
	result := b.Extract(x, 0)
	for i := 1; i < int(x.Type.Lanes); i++ {
		result = b.Select(b.BinaryInt(OpEq, index, int64(i)), b.Extract(x, i), result)
	}
	return result
}

// InsertAt returns x with the lane that an integer value names set to scalar.
func (b *Builder) InsertAt(x, index, scalar *Value) *Value {
	lanes := b.Lanes(x)
	for i, old := range lanes {
		lanes[i] = b.Select(b.BinaryInt(OpEq, index, int64(i)), scalar, old)
	}
	return b.Construct(lanes...)
}
