package fuzz

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/interpret"
	"scoria/internal/capture"
	"scoria/tools/child"
)

var lastOutputs = map[string]string{
	"": "exit status 2",
	"SIGSEGV: segmentation violation\nPC=0x7f12345abc m=0 sigcode=1\n":                              "SIGSEGV at an address that ends in abc",
	"nir.c:12: Assertion `n < 64' failed.\nshader 7\nSIGABRT: abort\nPC=0x7f12345abc m=0 sigcode=1": "SIGABRT: nir.c:N: Assertion `n < N' failed.",
	"scoria: notice: a remark\nbad register 0x1f\n":                                                 "exit status 2: bad register N",
	"panic: index out of range [3]\n\ngoroutine 1":                                                  "panic: index out of range [N]",
}

func TestCrashesAreToldApartByWhatDoesNotDependOnTheKernel(t *testing.T) {
	for log, want := range lastOutputs {
		got := symptomOfEnding(child.Outcome{Code: 2, Reason: "exit status 2", Log: log})
		assert.Equal(t, Symptom{Crash, want}, got)
		assert.Equal(t, want == "panic: index out of range [N]", got.isScorias(), want)
	}
	assert.Equal(t, Symptom{Kind: Hang}, symptomOfEnding(child.Outcome{Ending: child.TimedOut, Log: "error"}))
}

// FuzzSymptom reads what a dying driver has printed.
func FuzzSymptom(f *testing.F) {
	for log := range lastOutputs {
		f.Add(log)
	}
	f.Fuzz(func(t *testing.T, log string) {
		for _, s := range []Symptom{symptomOfEnding(child.Outcome{Reason: "killed", Log: log}), symptomOfError(log, log)} {
			require.True(t, utf8.ValidString(s.Message), "a message must survive JSON")
			require.NotContains(t, s.Message, "\n")
		}
	})
}

func TestOnlyWhatOpenCLFixesCountsAsWrong(t *testing.T) {
	bytesOf := func(x float64) []byte { return binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(x))) }
	launch := &capture.Capture{
		Args: []capture.Arg{{TypeName: "float*", Kind: capture.Pointer, Size: 4}}, Blocks: []capture.Block{{Before: bytesOf(0)}},
	}
	for _, c := range []struct {
		want, got float64
		doubt     interpret.Doubt
		verdict   discrepancy
	}{
		{1, 1, interpret.Certain, agrees},
		{1, 1.0001, interpret.Certain, differs},
		{1, 1.0001, interpret.Approximate, agrees},
		{1, 1.01, interpret.Approximate, differsLoosely},
		{math.Inf(1), 1, interpret.Approximate, differsLoosely},
		{1, 7, interpret.Unset, agrees},
		{math.NaN(), math.Copysign(math.NaN(), -1), interpret.Certain, agrees},
	} {
		e := expectation{blocks: [][]byte{bytesOf(c.want)}, doubts: [][]interpret.Doubt{slices.Repeat([]interpret.Doubt{c.doubt}, 4)}, tolerance: 1e-3}
		verdict, after := e.compare(launch, [][]byte{bytesOf(c.got)})
		assert.Equal(t, c.verdict, verdict, "%+v", c)
		if verdict == agrees {
			c.want = c.got
		}
		assert.Equal(t, bytesOf(c.want), after[0], "%+v", c)
	}
}

// The lowered code is all that tells Scoria's faults from the driver's.
func TestScoriaIsBlamedForWhatGoesWrongWithoutTheDriver(t *testing.T) {
	q := &inquiry{interprets: true, least: differs}
	launch := &capture.Capture{Args: []capture.Arg{{Kind: capture.Pointer, Size: 1}}, Blocks: []capture.Block{{Before: []byte{0}}}}
	wrong := &trial{Capture: launch, expected: &expectation{blocks: [][]byte{{7}}}, discrepancy: differs}
	for _, c := range []struct {
		*examination
		want Culprit
	}{
		{&examination{Blocks: [][]byte{{7}}}, ""},
		{&examination{Blocks: [][]byte{{8}}}, Scoria},
		{&examination{Blocks: [][]byte{{7}}, Invalid: "an id is not defined"}, Scoria},
		{&examination{Failure: "internal error"}, Scoria},
		{&examination{Misbehaviour: "reads outside a buffer"}, Scoria},
		{&examination{Obstacle: "sub-groups"}, Undecided},
		{nil, Undecided},
	} {
		v := new(verdict)
		q.weighShader(v, c.examination)
		q.weighKernel(v, wrong, c.examination)
		assert.Equal(t, c.want, v.culprit, v.evidence)
	}
}
