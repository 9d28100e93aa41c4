package lower

import (
	"errors"
	"fmt"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

const missingAddresses = "buffer device addresses, which the device lacks"

// ErrNeedsAddresses is in the error of a kernel that only a device with addresses can run.
var ErrNeedsAddresses = errors.New(missingAddresses)

func needAddresses(at *ir.Position, what string) {
	ir.Fail(fmt.Errorf("%s %w", diagnostic(at, "error", what), ErrNeedsAddresses))
}

func diagnostic(at *ir.Position, severity, text string) string {
	if at == nil {
		return severity + ": " + text
	}
	return at.String() + ": " + severity + ": " + text
}

// RuntimeBuffers is the most buffers that a kernel binds besides its arguments: its constants, the
// program's variables, the fields that are not pushed, scratch memory, and its three kinds of report.
const RuntimeBuffers = 7

// buffer returns the binding of some memory, for an access that b is about to make.
func (k *Kernel) buffer(b *ir.Builder, in layout.Input) *ir.Buffer {
	if k.buffers[in] != nil {
		return k.buffers[in]
	}
	if limit := int(k.Target.MaxStorageBuffers); len(k.buffers) == limit {
		needAddresses(b.Pos, fmt.Sprintf("kernel '%s' uses more than the %d buffers that can be bound. That needs", k.signature.Name, limit))
	}
	aliased := in.Source == layout.ArgMemory && (k.Variant.AliasedPointers || k.inMemory(int(in.Index)))
	k.buffers[in] = &ir.Buffer{Binding: k.descriptor(in, layout.StorageBuffer), Aliased: aliased}
	return k.buffers[in]
}

// pointAt makes an access of addressed code reach an I32 or I64 offset in a buffer of the runtime's.
// The offset is a multiple of the access's ir.Stride.
func (k *Kernel) pointAt(b *ir.Builder, access *ir.Value, in layout.Input, offset *ir.Value) {
	if k.Target.DeviceAddresses {
		access.Aux, access.Args[0] = nil, k.field(b, in.Source, int(in.Index), ir.I64)
		if !offset.Is(0) {
			access.Args[0] = b.Binary(ir.OpAdd, access.Args[0], b.ResizeUnsigned(offset, ir.I64))
		}
		return
	}
	access.Aux = k.buffer(b, in)
	access.Args[0] = exactDivider{b, rewrite.Log2(ir.Stride(access.AccessType()))}.quotient(offset, divideDepth)
}

// loadFrom reads a t, which the kernel never changes, at an offset in a buffer of the runtime's.
func (k *Kernel) loadFrom(b *ir.Builder, t ir.Type, in layout.Input, offset *ir.Value) *ir.Value {
	load := b.NewValue(ir.OpLoad, t, offset)
	load.Flags, load.Align = ir.ReadOnly, uint32(t.Size())
	k.pointAt(b, load, in, offset)
	return b.Insert(load)
}
