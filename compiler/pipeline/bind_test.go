package pipeline

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/lower"
	"scoria/compiler/spirv/spv"
)

const twoBuffers = "constant int table[] = {1, 2, 3}; kernel void k(global int *a, global int *b, int n) {\n%s\n}"

func isByAddress(v *ir.Value) bool { return v.IsDeviceAccess() && !v.IsBound() }

func TestWhichKernelsAreBound(t *testing.T) {
	few, short, costly := binding(desktop), binding(desktop), binding(desktop)
	few.MaxStorageBuffers, short.MaxStorageRange, costly.CostlyBindings = 1, 8, true
	for _, c := range []struct {
		body    string
		target  layout.Target
		variant layout.Variant
		// bindings is the number of descriptors, and addressed that of the accesses by address.
		bindings, addressed int
	}{
		{body: "a[n] = b[n];", bindings: 2},
		{body: "if (b) a[n] = b < a;", bindings: 1},
		{body: "a[n] = table[n];", bindings: 2},
		{body: "*(global int *global *)a = b;", bindings: 1},
		{body: "if (a[n]) __builtin_trap();", bindings: 1, addressed: 1},
		{body: "*(n ? a : b) = *a;", addressed: 2},
		{body: "**(global int *global *)a = 1;", addressed: 2},
		{body: "a[n] = b[n];", variant: layout.Variant{Unbindable: true}, addressed: 2},
		{body: "a[n] = b[n];", variant: layout.Variant{UnalignedPointers: true}, addressed: 2},
		{body: "a[n] = b[n];", target: desktop, addressed: 2},
		{body: "a[n] = b[n];", target: few, addressed: 2},
		{body: "a[n] = table[n];", target: short, addressed: 2},
		{body: "a[n] = b[n];", target: costly, addressed: 2},
		{body: "a[n] = a[2 * n] + a[3 * n];", target: costly, bindings: 1},
	} {
		if c.target.SPIRVVersion == 0 {
			c.target = binding(desktop)
		}
		k, body, err := lowerSource(t, fmt.Sprintf(twoBuffers, c.body), c.target, c.variant)
		require.NoError(t, err, c.body)
		assert.Len(t, k.Descriptors, c.bindings, c.body)
		assert.Equal(t, c.addressed, count(body, isByAddress), c.body)
	}
}

func TestBoundAccessesNeedNoArithmetic(t *testing.T) {
	k, body, err := lowerSource(t, fmt.Sprintf(twoBuffers, "size_t i = get_global_id(0); a[i] = b[i];"), binding(desktop), layout.Variant{})
	require.NoError(t, err)
	assert.Equal(t, 1, count(body, func(v *ir.Value) bool { return v.Op.Lanewise() }), "only the region's offset is added\n%s", body)
	assert.Equal(t, []uint32{4}, k.BlockSizes)
}

func TestBoundPointersKeepTheirMeaning(t *testing.T) {
	for _, body := range []string{
		"global ulong *p = out + 40; for (int i = 0; i < a; i++, p -= 3) *p += p[-1] + i;",
		"global ulong *far = out + (a << 40); out[0] = far[b - (a << 40)];",
		"global uint *p = (global uint *)(out + 64); p[-a] = p[-b] + ((global uchar *)p)[-c];",
		"global uchar *p = (global uchar *)out; for (int i = 0; i < a; i++, p += 8) *(global ulong *)p += p[b] + *(global ushort *)(p + 2 * c);",
		"global char *p = (global char *)out + b; p += 8 - b; *(global ulong *)p = a;",
		"global uint3 *p = (global uint3 *)out; p[a] = p[b] + vload3(c, (global uint *)out);",
		"for (global ulong *p = out + a, *end = p + b; p < end; p++) *p = end - p;",
		"constant uint x[] = {1, 2, 3, 4}, y[] = {5, 6, 7, 8}; out[0] = (a & 1 ? x : y)[b & 3];",
		"global ulong *p = a & 1 ? out + b : 0; if (p) p[c] = 1;",
		"*(global ulong *)((ulong)out + 8 * a + 7 & ~7ul) = b;",
		"global ulong *list[] = {out + 1, out + 9, out + 17}; list[a % 3][b] = c;",
		"ulong own = 5; ulong *p = a & 1 ? &own : (ulong *)(out + b); *p += c; out[99] = own;",
	} {
		for _, target := range []layout.Target{binding(desktop), binding(raspberry), withoutAddresses(desktop), withoutAddresses(phone)} {
			s := newSubject(t, body, target)
			for a := range int64(6) {
				s.check(t, a, 7-a, a%3)
			}
		}
	}
}

func TestOnlyViewsThatMayShareMemoryAreAliased(t *testing.T) {
	for _, c := range []struct {
		body    string
		variant layout.Variant
		want    int
	}{
		{body: "a[n] += b[n] + ((global short *)b)[n];"},
		{body: "a[n] += b[n];", variant: layout.Variant{AliasedPointers: true}, want: 2},
		{body: "a[n] = ((global short *)a)[n] + b[n];", want: 2},
	} {
		k, _, err := lowerSource(t, fmt.Sprintf(twoBuffers, c.body), binding(desktop), c.variant)
		require.NoError(t, err)
		aliased := 0
		for words := k.SPIRV[5:]; len(words) > 0; words = words[words[0]>>16:] {
			if spv.Op(words[0]&0xffff) == spv.OpDecorate && spv.Decoration(words[2]) == spv.DecorationAliased {
				aliased++
			}
		}
		assert.Equal(t, c.want, aliased, c.body)
	}
}

func TestWhatNeedsAddressesIsNamed(t *testing.T) {
	var params, sum strings.Builder
	for i := range 9 {
		fmt.Fprintf(&params, "global int *p%d, ", i)
		fmt.Fprintf(&sum, "+ *p%d", i)
	}
	for want, source := range map[string]string{
		"test.cl:2:":                   "kernel void k(ulong address) {\n*(global int *)address = 1; }",
		"uses more than the 8 buffers": "kernel void k(" + params.String() + "int n) { *p0 = n" + sum.String() + "; }",
	} {
		_, _, err := lowerSource(t, source, withoutAddresses(phone), layout.Variant{})
		require.ErrorIs(t, err, lower.ErrNeedsAddresses)
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyPointersFromOutsideAreWarnedOf(t *testing.T) {
	for body, want := range map[string]int{
		"(*(global int *global *)a)[n] = **(global int *global *)b;": 1,
		"*(global int *)((ulong)a + n & ~3ul) = 1;":                  0,
		"global int *list[] = {a, b}; *list[n] = 1;":                 0,
	} {
		k, _, err := lowerSource(t, fmt.Sprintf(twoBuffers, body), withoutAddresses(phone), layout.Variant{})
		require.NoError(t, err)
		assert.Len(t, k.Warnings, want, body)
	}
}
