package frontend

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/compiler/layout"
)

// functionWith returns a function whose variants have all been made.
func functionWith(usage *layout.Usage, variants ...layout.Variant) *function {
	var made []*variant
	for _, which := range variants {
		made = append(made, &variant{which: which, code: new(layout.Kernel)})
	}
	f := new(function)
	f.usage.Store(usage)
	f.variants.Store(&made)
	return f
}

// Only the wanted variant exists and the lock is held, so asking for another first would hang.
func TestLaunchAsksForOneVariantWithoutTheLock(t *testing.T) {
	const extra = 64
	q := &Queue{Context: &Context{extraPrintf: extra}, Device: &Device{Limits: &backend.Info{
		Target:        layout.Target{Capabilities: layout.Capabilities{ReadWithoutFormat: true, WriteWithoutFormat: true, MaxGroupSize: 4}},
		GroupMultiple: 1,
	}}}
	for _, c := range []struct {
		usage  layout.Usage
		global uint64
		want   layout.Variant
	}{
		{layout.Usage{}, 8, layout.Variant{}},
		{layout.Usage{Prints: true}, 8, layout.Variant{ExtraPrintf: extra}},
		{layout.Usage{IgnoresGroups: true}, 8, layout.Variant{}},
		{layout.Usage{IgnoresGroups: true}, 9, layout.Variant{GuardRange: true}},
	} {
		l := launch{function: functionWith(&c.usage, c.want)}
		l.Range = backend.NDRange{Global: [3]uint64{c.global, 1, 1}, Local: [3]uint64{4, 1, 1}}
		l.function.mu.Lock()
		v, err := l.group(q, nil)
		require.NoError(t, err)
		assert.Equal(t, c.want, v.which)
	}
}
