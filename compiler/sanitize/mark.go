package sanitize

import (
	"slices"
	"strings"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// MarkCopies flags the copies of whole structs, so that their padding does not count as memory that was never set.
func MarkCopies(f *ir.Body) (changed bool) {
	for v := range f.Values {
		if v.Op == ir.OpCopy {
			v.Flags, changed = v.Flags|ir.Copied, true
		}
	}
	return changed
}

// orderingFunctions are those whose barriers OpenCL promises. Those within work_group_reduce_add, say, order nothing.
var orderingFunctions = []string{"barrier", "work_group_barrier", "sub_group_barrier", "wait_group_events", "async_work_group_copy_fence"}

// MarkBuiltIn makes a built-in function look like one step of its caller. Its instructions lose their positions, to take
// that of the call. Its barriers, and its accesses other than through its parameters, are flagged as its own business.
func MarkBuiltIn(f *ir.Body) bool {
	if !f.Func.BuiltIn {
		return false
	}
	name := f.Func.Name
	if !strings.HasPrefix(name, "read_image") && !strings.HasPrefix(name, "write_image") {
		dropChecks(f)
	}
	origins := analysis.FindOrigins(f).AccessOrigins(f)
	isParameter := func(root *ir.Value) bool { return root.Op == ir.OpParam }
	for v := range f.Values {
		v.Pos = nil
		switch {
		case v.Op == ir.OpBarrier && !slices.Contains(orderingFunctions, name):
			v.Flags |= ir.Hidden
		case !v.IsAccess():
		case !slices.ContainsFunc(origins[v.ID].Roots, isParameter):
			v.Flags |= ir.Hidden
		case strings.HasPrefix(name, "async_"):
			v.Flags |= ir.Async | ir.Copied
		}
	}
	return true
}
