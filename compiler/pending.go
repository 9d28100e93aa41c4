package compiler

import (
	"errors"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// These stand in for package passes until it exists.

type pendingOptions struct {
	Dump  func(kernel, pass string, body *ir.Body)
	Check bool
}

type pendingLowerer struct{}

func newPendingLowerer(*ir.Module, ir.Library, layout.Target, pendingOptions) *pendingLowerer {
	return nil
}

func (*pendingLowerer) Globals() *layout.Data { return nil }

func (*pendingLowerer) Lower(*ir.Func, layout.Variant) (*layout.Kernel, error) {
	return nil, errors.New("lowering is not connected yet")
}
