package openclc_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/openclc"
	"scoria/compiler/openclc/source"
)

const operandPrelude = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef struct { int i, j, k; } record; typedef global int *global_int; typedef global void *global_void;
`

var (
	operandTypes = strings.Fields(`bool char uchar short int uint long ulong half float double
		char4 int4 uint4 long4 float4 float2 float3 double4 record global_int global_void`)
	constantOperands = []string{"0", "3u", "1.5f", "-(int4)(1, 2, 3, 4)", "(void)0"}

	unaryForms = strings.Split(`-X;+X;~X;!X;*X;&X;X++;--X;X.x;X.hi;X.i;X[1];sizeof(X);vec_step(X);X ?: X;X ? 1 : 2;X ? 1.0f : 2;(0, X);X == NULL;X = NULL;`+
		`as_int(X);as_float4(X);(float4)(X, X);(int4)(+X);convert_int(X);sqrt(X);abs(X);isnan(X);any(X);length(X);vload4(0, X);atomic_inc(X)`, ";")
	binaryForms = strings.Split(`X + Y;X - Y;X % Y;X << Y;X < Y;X == Y;X && Y;X = Y;X *= Y;X >>= Y;X[Y];(__typeof__(X))__extension__ Y;`+
		`v_int ? X : Y;v_int4 ? X : Y;max(X, Y);pow(X, Y);ldexp(X, Y);select(X, X, Y)`, ";")
)

func operandExpressions() []string {
	operands := append([]string(nil), constantOperands...)
	for _, t := range operandTypes {
		operands = append(operands, "v_"+t)
	}
	var list []string
	for _, x := range operands {
		for _, form := range unaryForms {
			list = append(list, strings.ReplaceAll(form, "X", "("+x+")"))
		}
		for _, y := range operands {
			for _, form := range binaryForms {
				list = append(list, strings.NewReplacer("X", "("+x+")", "Y", "("+y+")").Replace(form))
			}
		}
	}
	return list
}

// operandProgram puts each statement on a line of its own, from the line that it returns on.
func operandProgram(statements []string) (text string, firstLine int) {
	var params []string
	for _, t := range operandTypes {
		params = append(params, t+" v_"+t)
	}
	head := operandPrelude + "void f(" + strings.Join(params, ", ") + ") {\n"
	return head + strings.Join(statements, "\n") + "\n}", strings.Count(head, "\n") + 1
}

// TestOperandsAgainstClang applies each kind of operator to each pair of kinds
// of operand. clang must accept the same ones, and give them the same types.
func TestOperandsAgainstClang(t *testing.T) {
	defer func(n int) { source.MaxErrors = n }(source.MaxErrors)
	expressions := operandExpressions()
	source.MaxErrors = 2 * len(expressions)
	statements := make([]string, len(expressions))
	for i, e := range expressions {
		statements[i] = "(void)(" + e + ");"
	}
	text, first := operandProgram(statements)
	_, ourLog, err := openclc.Compile("input.cl", text, configure("-w"))
	require.ErrorIs(t, err, openclc.ErrFailed)
	clangLog, _ := clang(t, text, "-w", "-ferror-limit=0", "-fno-caret-diagnostics", "-fshow-overloads=best")
	ours, theirs := diagnostics(t, ourLog), diagnostics(t, clangLog)
	var accepted []string
	for i, e := range expressions {
		key := lineKind{first + i, "error"}
		if (ours[key] == "") != (theirs[key] == "") {
			t.Errorf("%s: we say %q, clang says %q", e, ours[key], theirs[key])
		} else if ours[key] == "" {
			accepted = append(accepted, e)
		}
	}
	require.NotEmpty(t, accepted)
	compareTypes(t, accepted)
}

// compareTypes has the front end number the type of each expression, and clang assert those numbers.
func compareTypes(t *testing.T, expressions []string) {
	choices := "default: 0"
	for i, name := range operandTypes {
		choices += fmt.Sprintf(", %s: %d", name, i+1)
	}
	macro := "#define TYPE(x) _Generic(x, " + choices + ")\n"
	statements := make([]string, len(expressions))
	for i, e := range expressions {
		statements[i] = fmt.Sprintf("{ static global int type = TYPE((%s)); (void)(%[1]s); }", e)
	}
	text, _ := operandProgram(statements)
	m := compile(t, macro+text, configure("-w", "-cl-std=CL3.0"))
	bodies(t, m)
	require.Len(t, m.Globals, len(expressions))
	for i, e := range expressions {
		statements[i] = fmt.Sprintf(`_Static_assert(TYPE((%s)) == %d, "");`, e, binary.LittleEndian.Uint32(m.Globals[i].Init))
	}
	text, _ = operandProgram(statements)
	log, same := clang(t, macro+text, "-w", "-ferror-limit=0", "-fmacro-backtrace-limit=1")
	assert.True(t, same, log)
}
