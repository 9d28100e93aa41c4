package ir

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/layout"
)

func TestEveryHalfSurvivesARoundTrip(t *testing.T) {
	for bits := range uint64(1 << 16) {
		if x := FloatValue(F16, bits); !math.IsNaN(x) {
			require.Equal(t, bits, FloatBits(F16, x))
		}
	}
}

func TestHalvesRoundToEven(t *testing.T) {
	for x, want := range map[float64]uint64{
		1: 0x3c00, 2049: 0x6800, 2051: 0x6802, 2047.5: 0x6800, 65519: 0x7bff, 65520: 0x7c00, 0x1p-25: 0, 0x3p-25: 2, -0x1p-14: 0x8400,
	} {
		assert.Equal(t, want, FloatBits(F16, x), x)
	}
}

func TestCheckFindsMalformedCode(t *testing.T) {
	for want, emit := range map[string]func(b *Builder){
		"ill-typed":  func(b *Builder) { b.Binary(OpAdd, b.Params[0], b.Zero(I64)) },
		"bad ending": func(b *Builder) { b.Branch(b.Params[0], b.NewBlock(), b.NewBlock()) },
		"bad edge":   func(b *Builder) { b.Jump(b.Entry()) },
		"does not dominate": func(b *Builder) {
			var inside *Value
			b.If(b.BinaryInt(OpEq, b.Params[0], 0), func() { inside = b.Not(b.Params[0]) }, nil)
			b.Not(inside)
		},
	} {
		f := &Func{Name: "f", Params: []Type{I32}, Emit: emit}
		assert.ErrorContains(t, Check(f.Generate()), want)
	}
}

func defined(name string, linkage Linkage, callees ...*Func) *Func {
	f := &Func{Name: name, Linkage: linkage, Emit: func(*Builder) {}}
	for _, callee := range callees {
		f.Callees = append(f.Callees, Callee{callee, Position{"a.cl", 3, 4}})
	}
	return f
}

func TestLinkPrefersTheStrongDefinition(t *testing.T) {
	weak, strong := defined("f", Weak), defined("f", External)
	m, err := Link(&Module{Funcs: []*Func{weak, defined("f", Internal)}}, &Module{Funcs: []*Func{strong}})
	require.NoError(t, err)
	assert.Same(t, strong, m.Definition(&Func{Name: "f"}))

	_, err = Link(m, &Module{Funcs: []*Func{defined("f", External)}})
	assert.EqualError(t, err, "error: 'f' is defined more than once")
}

func TestCheckCompleteNamesTheCall(t *testing.T) {
	for want, callee := range map[string]*Func{
		"'absent' is not defined":          {Name: "absent"},
		"'k' is called recursively":        defined("helper", Internal, &Func{Name: "k"}),
		"'k' is defined with another type": {Name: "k", Result: I32},
	} {
		kernel := defined("k", External, callee)
		kernel.Kernel = new(layout.Signature)
		m, err := Link(&Module{Funcs: []*Func{kernel}})
		require.NoError(t, err)
		assert.ErrorContains(t, m.CheckComplete(), "a.cl:3:4: error: function "+want)
	}
}
