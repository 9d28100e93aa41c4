package frontend

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/compiler/layout"
)

// functionWith returns a function whose variants have all been made, from the same code.
func functionWith(code *layout.Kernel, variants ...layout.Variant) *function {
	var made []*variant
	for _, which := range variants {
		made = append(made, &variant{which: which, code: code})
	}
	f := new(function)
	f.variants.Store(&made)
	return f
}

func TestLaunchFindsItsVariantWithoutTheLock(t *testing.T) {
	const extra = 64
	q := &Queue{Context: &Context{extraPrintf: extra}, Device: &Device{Limits: &backend.Info{
		Target:        layout.Target{Capabilities: layout.Capabilities{ReadWithoutFormat: true, WriteWithoutFormat: true, MaxGroupSize: 4}},
		GroupMultiple: 1,
	}}}
	for _, c := range []struct {
		code   layout.Kernel
		global uint64
		want   layout.Variant
	}{
		{layout.Kernel{}, 8, layout.Variant{}},
		{layout.Kernel{Printf: new(layout.Printf)}, 8, layout.Variant{ExtraPrintf: extra}},
		{layout.Kernel{IgnoresGroups: true}, 8, layout.Variant{}},
		{layout.Kernel{IgnoresGroups: true}, 9, layout.Variant{GuardRange: true}},
	} {
		l := launch{function: functionWith(&c.code, layout.Variant{}, layout.Variant{ExtraPrintf: extra}, layout.Variant{GuardRange: true})}
		l.Range = backend.NDRange{Global: [3]uint64{c.global, 1, 1}, Local: [3]uint64{4, 1, 1}}
		l.function.mu.Lock()
		v, err := l.group(q, nil)
		require.NoError(t, err)
		assert.Equal(t, c.want, v.which)
	}
}
