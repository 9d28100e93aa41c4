package pipeline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/interpret"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

func withViews(t layout.Target) layout.Target {
	t.SPIRVVersion, t.ExplicitLocalLayout, t.WideLocal, t.MaxLocalMemory = spv.Version(1, 5), true, yes, 1<<15
	return t
}

// localArrays counts a lowered kernel's local arrays, and the views of them.
func localArrays(f *ir.Body) (arrays, views int) {
	seen := map[*ir.Array]bool{}
	for v := range f.Values {
		switch a, _ := v.Aux.(*ir.Array); {
		case a == nil || a.Space != ir.Local || seen[a]:
		case a.ViewOf != nil:
			seen[a], views = true, views+1
		default:
			seen[a], arrays = true, arrays+1
		}
	}
	return arrays, views
}

const localGroup = 8

// checkGroup runs both forms of a kernel as one group.
func (s subject) checkGroup(t *testing.T) {
	t.Helper()
	launchOn := func(out []byte) interpret.Launch {
		three := interpret.Arg{Bytes: []byte{3, 7: 0}}
		launch := oneWorkItem(interpret.Arg{Buffer: &interpret.Buffer{Bytes: out}}, three, three, three)
		launch.Global[0], launch.Local[0] = localGroup, localGroup
		return launch
	}
	want, got := make([]byte, 8*localGroup), make([]byte, 8*localGroup)
	_, err := interpret.Source(t.Context(), s.module, s.source.Func, launchOn(want))
	require.NoError(t, err)
	_, err = interpret.Lowered(t.Context(), s.lowered, s.kernel, &s.target, launchOn(got))
	require.NoError(t, err, "%s", s.lowered)
	require.Equal(t, want, got, "%s", s.lowered)
}

func TestLocalArraysShareSpaceOnlyAcrossABarrier(t *testing.T) {
	words := strings.NewReplacer("BAR", "barrier(CLK_LOCAL_MEM_FENCE)",
		"USE_X", "x[i] = i + a; barrier(CLK_LOCAL_MEM_FENCE); out[i] += x[7 - i]",
		"USE_Y", "y[i + 8] = i * 5; y[i] = i * 3; barrier(CLK_LOCAL_MEM_FENCE); out[i] += y[15 - i] + y[7 - i]")
	for body, want := range map[string]int{
		"USE_X; BAR; USE_Y;": 1,
		"for (int k = 0; k < a; k++) { USE_X; BAR; } BAR; USE_Y;":                        1,
		"USE_X; BAR; if (a > 1) { USE_Y; }":                                              1,
		"USE_X; USE_Y;":                                                                  2,
		"USE_X; barrier(CLK_GLOBAL_MEM_FENCE); USE_Y;":                                   2,
		"USE_X; if (a > 5) BAR; USE_Y;":                                                  2,
		"USE_X; BAR; USE_Y; BAR; out[i] += x[i];":                                        2,
		"x[i] = 1; for (int k = 0; k < a; k++) { BAR; out[i] += x[7 - i]; BAR; USE_Y; }": 2,
	} {
		s := newSubject(t, "local uint x[8]; local float y[16]; int i = get_local_id(0);"+words.Replace(body), desktop)
		s.checkGroup(t)
		arrays, _ := localArrays(s.lowered)
		assert.Equal(t, want, arrays, body)
		assert.EqualValues(t, 4*(8+16), s.kernel.LocalSize, body)
	}
}

func TestNeighbouringLocalAccessesAreJoined(t *testing.T) {
	const fill = "local uint x[40] __attribute__((aligned(16))); int i = get_local_id(0); for (int k = i; k < 40; k += 8) x[k] = k * k; barrier(CLK_LOCAL_MEM_FENCE);"
	for body, want := range map[string]int{
		"out[i] = x[4 * i] + 2 * x[4 * i + 1] + 3 * x[4 * i + 2] + 4 * x[4 * i + 3];":                1,
		"out[i] = x[0] * x[1] + x[2] * x[3] + x[4] * x[5] + x[6];":                                   2,
		"uint4 v = ((local uint4 *)x)[i]; out[i] = v.x * v.y + v.z * v.w;":                           1,
		"out[i] = x[i] + 2 * x[i + 1];":                                                              0,
		"volatile local uint *v = x; out[i] = v[0] + 2 * v[1];":                                      0,
		"local uchar n[8]; n[i] = i; barrier(CLK_LOCAL_MEM_FENCE); out[i] = x[2] * x[3] + n[7 - i];": 0,
	} {
		s := newSubject(t, fill+body, withViews(desktop))
		s.checkGroup(t)
		_, views := localArrays(s.lowered)
		assert.Equal(t, want, views, body)
	}
}

// randomPhases returns a kernel in which each work-item writes its own row of some arrays, or reads any row.
func randomPhases(random *rand.Rand) string {
	const row = 6
	var text strings.Builder
	text.WriteString("int i = get_local_id(0); ulong sum = a;\n")
	types := []string{"uint", "uint", "float", "ulong"}
	for array, typeName := range types {
		fmt.Fprintf(&text, "local %s x%d[%d];\n", typeName, array, localGroup*row)
	}
	var filled []int
	for range 2 + random.IntN(6) {
		array := random.IntN(len(types))
		writes, columns := random.IntN(3) == 0, random.Perm(row)[random.IntN(row):]
		if !slices.Contains(filled, array) {
			filled, writes, columns = append(filled, array), true, random.Perm(row)
		}
		fmt.Fprintf(&text, "for (int k = 0; k < %s; k++) {\n", []string{"1", "1", "b"}[random.IntN(3)])
		for _, column := range columns {
			switch {
			case !writes:
				fmt.Fprintf(&text, "sum = sum * 7 + (ulong)x%d[%s + %d];\n", array, []string{"0", "(7 - i) * 6", "(i & 3) * 4", "k"}[random.IntN(4)], column)
			case random.IntN(4) == 0:
				fmt.Fprintf(&text, "x%d[i * 6 + %d] = sum & 255; sum += (ulong)x%[1]d[i * 6 + (%[2]d + (c & 4))];\n", array, column)
			default:
				fmt.Fprintf(&text, "x%d[i * 6 + %d] = (sum + i + %[2]d) & 255;\n", array, column)
			}
		}
		text.WriteString("barrier(CLK_LOCAL_MEM_FENCE); }\n")
	}
	return text.String() + "out[i] = sum;"
}

func TestJoiningAndSharingKeepTheMeaningOfRandomPhases(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seedCount/3; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			newSubject(t, randomPhases(rand.New(rand.NewPCG(seed, 0))), withViews(desktop)).checkGroup(t)
		})
	}
}
