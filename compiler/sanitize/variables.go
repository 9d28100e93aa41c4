package sanitize

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// variable is memory that pointers start from: an alloca, a global or a parameter. An image has a number too.
type variable struct {
	root   *ir.Value
	number int
}

func (v *variable) memory() ir.Memory { return v.root.Type.Space.Memory() }

func (v *variable) isArgument() bool { return v.root.Op == ir.OpParam }

type variableTable struct {
	byRoot map[*ir.Value]*variable
	// onDevice has those in global and constant memory, into any of which a loaded pointer may point.
	onDevice []*variable
	// reachable has, by the ID of each pointer that is derived from no other, the variables that it may be in.
	reachable map[int32][]*variable
}

// variableAt returns the variable that starts at a root, numbering it if it is new.
func (c *checker) variableAt(root *ir.Value) *variable {
	if known := c.variables.byRoot[root]; known != nil {
		return known
	}
	described := layout.CheckedVariable{Arg: -1, Size: root.Int, IsLocal: root.Type == ir.Pointer(ir.Local)}
	switch aux := root.Aux.(type) {
	case *ir.Global:
		described.Name, described.Size = aux.Name, uint64(aux.Size)
	case *ir.Label:
		described.Name = aux.Name
	}
	if root.Op == ir.OpParam {
		described.Name, described.Arg, described.Size = c.argument(root).Name, int(root.Int), 0
	}
	c.out.Variables = append(c.out.Variables, described)
	v := &variable{root, len(c.out.Variables)}
	c.variables.byRoot[root] = v
	return v
}

func (c *checker) argument(param *ir.Value) *layout.Arg { return &c.Body.Func.Kernel.Args[param.Int] }

func (c *checker) described(v *variable) *layout.CheckedVariable { return &c.out.Variables[v.number-1] }

func (c *checker) isPipe(root *ir.Value) bool { return root.Op == ir.OpParam && c.argument(root).Pipe }

// findDeviceVariables lists the pointer arguments, used or not, and the variables in device memory that the kernel names.
func (c *checker) findDeviceVariables() {
	add := func(root *ir.Value) {
		if root.IsPointer() && root.Type.Space.IsDevice() && c.variables.byRoot[root] == nil && !c.isPipe(root) {
			c.variables.onDevice = append(c.variables.onDevice, c.variableAt(root))
		}
	}
	for _, param := range c.Body.Params {
		add(param)
	}
	for v := range c.Body.Values {
		for _, a := range v.Args {
			if a.Op == ir.OpGlobal && v.Flags&ir.Hidden == 0 {
				add(a)
			}
		}
	}
}

// candidates returns the variables in some memory that the pointers of an origin may point into.
func (c *checker) candidates(origin *analysis.Origin, memory ir.Memory) (found []*variable) {
	anywhere := origin.Unknown && (memory == ir.DeviceMemory || memory == ir.GenericMemory)
	if anywhere {
		found = slices.Clone(c.variables.onDevice)
	}
	for _, root := range origin.Roots {
		in := root.Type.Space.Memory()
		if (in == memory || memory == ir.GenericMemory) && !c.isPipe(root) && (!anywhere || in != ir.DeviceMemory) {
			found = append(found, c.variableAt(root))
		}
	}
	return found
}

// sizeOf returns the bytes of a variable, as an I64.
func (c *checker) sizeOf(v *variable) *ir.Value {
	if v.isArgument() {
		return c.CheckValue(c.b, layout.FactSize.Of(v.number), ir.I64)
	}
	return c.b.Int(ir.I64, int64(c.described(v).Size))
}

// startOf returns the I64 offset of a variable's root, which only shared virtual memory and device addresses have.
func (c *checker) startOf(v *variable) *ir.Value {
	if v.isArgument() && v.memory() == ir.DeviceMemory && c.Target.DeviceAddresses {
		return c.CheckValue(c.b, layout.FactBefore.Of(v.number), ir.I64)
	}
	return c.b.Zero(ir.I64)
}

// factOf returns a fact about the one of some variables that has a number, or zero if none has.
func (c *checker) factOf(number *ir.Value, among []*variable, t ir.Type, fact func(*variable) *ir.Value) *ir.Value {
	b, result := c.b, c.b.Zero(t)
	for _, v := range among {
		switch {
		case number.Is(uint64(v.number)):
			return fact(v)
		case !number.IsConst():
			result = b.Select(b.BinaryInt(ir.OpEq, number, int64(v.number)), fact(v), result)
		}
	}
	return result
}
