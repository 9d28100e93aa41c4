package ir

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	table = &Global{Name: "table", Space: Constant, Size: 16}
	cells = &Array{Name: "cells", Space: Local, Elem: I32, Length: 4}
)

func TestParseReadsWhatStringWrites(t *testing.T) {
	const text = `source func f(p0 global*, p1 i32) f32
b0:
  v0 = load f32x2 @table align 8 readonly
  v1 = extract f32 #0 v0
  v2 = input i32 @builtin27.-1 #255
  set @r3 v2
  switch p1 1:b1 4294967295:b1 else b2
b1: from b1 b0 unroll -1
  v3 = phi i32 v4 -7
  v4 = add i32 v3 1 nsw
  store @cells v3 9:i32 align 4
  v5 = eq bool p0 0:global*
  v6 = or bool v5 false
  if v6 b1 b2
b2: from b0 b1
  v7 = fmul f32 v1 0.500000 contract fast
  return v7
`
	f, err := Parse(text, table, cells)
	require.NoError(t, err)
	require.NoError(t, Check(f))
	assert.Equal(t, text, f.String())
}

func TestParseNamesTheBadLine(t *testing.T) {
	for line, want := range map[string]string{
		"v = abacus i32":      "an operation, found abacus",
		"v = add i33 1 2":     "a type, found i33",
		"v = add i32 w 2":     "a value or an integer, found w",
		"v = ult bool 1 2":    "a value, or a constant with its type, found 1",
		"v = load i32 @where": "a known symbol, found where",
		"jump nowhere":        "a block, found nowhere",
		"v =":                 "more, found the end of the line",
	} {
		_, err := Parse("source func f() void\nb0:\n" + line)
		assert.EqualError(t, err, "line 3: expected "+want)
	}
}

func TestEachStageRefusesWhatIsGoneByThen(t *testing.T) {
	for _, c := range []struct {
		code  string
		first Stage
	}{
		{"v = add i32x2 pair pair", Inlined},
		{"v = workitem i64 0:i32", Resolved},
		{"zero #8 p align 4", Resolved},
		{"v = load i32 generic align 4", Resolved},
		{"v = load i32 p align 4", Addressed},
		{"v = alloca private* #4 align 4", Addressed},
		{"jump next\nnext: from start\nv = phi i32 1", Structured},
	} {
		for stage, name := range stageNames {
			f, err := Parse(name + " func f(p global*, generic generic*, pair i32x2) void\nstart:\n" + c.code + "\nreturn")
			require.NoError(t, err)
			if err := Check(f); Stage(stage).Reached(c.first) {
				assert.ErrorContains(t, err, name+" code cannot have", c.code)
			} else {
				assert.NoError(t, err, c.code)
			}
		}
	}
}

func TestMemoryIsKnownBeforeAndAfterLowering(t *testing.T) {
	for place, want := range map[string]Memory{
		"@table": DeviceMemory, "0:local*": LocalMemory, "0:private*": PrivateMemory, "0:generic*": GenericMemory,
		"8:i64": DeviceMemory, "@cells 1": LocalMemory, "1": NoMemory, "@push0 8:i64": NoMemory,
	} {
		f, err := Parse("source func f() void\nb0:\nv = load i32 "+place+" align 4\nreturn", table, cells)
		require.NoError(t, err)
		assert.Equal(t, want, f.Entry().Values[0].Memory(), place)
		assert.Equal(t, want == NoMemory, Check(f) != nil, place)
	}
}

func TestEveryOperationHasTraits(t *testing.T) {
	for op := range opCount {
		assert.NotEmpty(t, op.String(), "operation %d", op)
	}
}
