package pipeline

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/lower"
)

// arrow separates a pass's input from its output in testdata/passes/NAME.ir.
const arrow = "\n=>\n\n"

// Each pass runs alone, with no tidying and whatever its condition. -update rewrites the outputs.
func TestEachPassAlone(t *testing.T) {
	for _, p := range slices.Concat(foldingPasses, reshapingPasses, rows()) {
		// The checks change nothing, and have tests of their own with the driver.
		if p.name == "tidy" || p.name == "check-nesting" || p.name == "check-frame" {
			continue
		}
		t.Run(p.name, func(t *testing.T) {
			path := filepath.Join("testdata", "passes", p.name+".ir")
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			before, want, _ := strings.Cut(string(text), arrow)
			got := applyAlone(t, p, before)
			if *update {
				require.NoError(t, os.WriteFile(path, []byte(before+arrow+got), 0o644))
				return
			}
			assert.Equal(t, want, got)
		})
	}
}

// The things that the inputs may name.
var (
	table    = &ir.Global{Name: "table", Linkage: ir.External, Space: ir.Constant, Size: 8, Align: 4, Init: []byte{1, 0, 0, 0, 2}}
	imported = &ir.Global{Name: "imported", Linkage: ir.External, Imported: true, Space: ir.Constant}
	defined  = &ir.Global{Name: "imported", Linkage: ir.External, Space: ir.Constant, Size: 4, Align: 4, Init: []byte{7}}
	format   = &ir.Global{Name: "format", Space: ir.Constant, Size: 3, Align: 1, Init: []byte("%d")}
	array    = &ir.Array{Name: "array", Space: ir.Private, Elem: ir.I32, Length: 4}
	long     = &ir.Array{Name: "long", Space: ir.Private, Elem: ir.I32, Length: 2000}
	twice    = &ir.Func{Name: "twice", Params: []ir.Type{ir.I32}, Result: ir.I32, Emit: func(b *ir.Builder) {
		b.Return(b.Binary(ir.OpAdd, b.Params[0], b.Params[0]))
	}}
)

// plainLibrary replaces nothing, and its gradual arithmetic is one Raw instruction.
type plainLibrary struct{}

func (plainLibrary) Overloads(string) []*ir.Builtin { return nil }

func (plainLibrary) Replacement(ir.Op, ir.Type, ir.Type, bool) *ir.Func { return nil }

func (plainLibrary) Gradual(op ir.Op) *ir.Func {
	return &ir.Func{Name: "gradual", Params: []ir.Type{ir.F64, ir.F64}, Result: ir.F64, Emit: func(b *ir.Builder) {
		b.Return(b.OpFlags(op, ir.Raw, ir.F64, b.Params...))
	}}
}

func applyAlone(t *testing.T, p pass, input string) string {
	t.Helper()
	body, err := ir.Parse(input, table, imported, format, array, long, twice)
	require.NoError(t, err)
	require.NoError(t, ir.Check(body))
	body.Func.Kernel = signatureOf(body.Func)
	module, err := ir.Link(&ir.Module{Globals: []*ir.Global{table, defined}})
	require.NoError(t, err)

	target := binding(layout.Target{Capabilities: phone.Capabilities, Faults: faulty.Faults})
	target.Int64, target.SubgroupSize, target.MaxGroupSize, target.ShortBranchStack = p.name != "legalize", 8, 1024, true
	target.Float32.Truncates, target.FoldsZeroOperands, target.FoldsZeroQuotients = yes, yes, yes
	if p.name == "subgroups" || p.name == "loop-barriers" {
		target.ChosenSubgroupSize = 64
	}
	target.LoopBudget, target.ArraysInScratch = yes, true
	body.Func.BuiltIn = p.name == "mark-built-in"
	program := lower.NewProgram(module, plainLibrary{}, &target)
	kernel := program.NewKernel(body, layout.Variant{HostPointers: p.name == "host-pointers"})
	kernel.Inlined = (*ir.Func).Generate
	switch p.name {
	case "arguments":
	case "specialize":
		kernel.Variant.Constants = layout.Constants("").With(1, 640)
		lower.Arguments(kernel)
	default:
		kernel.Body = body
	}
	if p.name == "inputs" {
		// It places the fields that earlier passes have asked for.
		lower.WorkItems(kernel)
	}
	function := &lower.Function{Program: program, Body: body, Inlined: (*ir.Func).Generate, LeastShared: 1}
	j := job{body: kernel.Body, function: function, kernel: kernel, target: &target}
	changed := p.run.apply(&j)
	require.NoError(t, ir.Check(j.body))

	facts := factsOf(kernel)
	assert.True(t, changed || facts != "", "the input gives the pass nothing to do")
	return j.body.String() + facts
}

func signatureOf(f *ir.Func) *layout.Signature {
	s := &layout.Signature{Name: f.Name}
	for _, t := range f.Params {
		arg := layout.Arg{Kind: layout.ByValue, Size: uint32(t.Size())}
		switch t.Kind {
		case ir.KindPointer:
			arg = layout.Arg{Kind: layout.GlobalPointer}
		case ir.KindImage:
			arg = layout.Arg{Kind: layout.Image, Shape: layout.Image2D, Access: layout.Read}
		default:
		}
		s.Args = append(s.Args, arg)
	}
	return s
}

// factsOf prints what a pass has found out, as comments.
func factsOf(k *lower.Kernel) string {
	var text strings.Builder
	if k.Out.Divisible {
		text.WriteString("; divisible\n")
	}
	if k.Out.MaxGroupSize != 0 {
		fmt.Fprintf(&text, "; groups of at most %d\n", k.Out.MaxGroupSize)
	}
	if len(k.Out.BlockSizes) > 0 {
		fmt.Fprintf(&text, "; blocks of %d bytes\n", k.Out.BlockSizes)
	}
	for v := range k.Body.Values {
		if v.Op == ir.OpLoad && v.Args[0].Aux == defined {
			text.WriteString("; it reads the definition\n")
		}
		if k.WholeWordLoads[v] {
			fmt.Fprintf(&text, "; a load of %s reads its whole word\n", v.Type)
		}
	}
	return text.String()
}
