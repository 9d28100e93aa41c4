package doctor

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/backend/vk"
	"scoria/backend/vk/probe"
	"scoria/tools/icd"
)

// deviceWith returns a device on which exactly these switches are on.
func deviceWith(names ...string) *Device {
	features := vk.Features()
	info := backend.Info{Name: "Some | <GPU>", Features: func() []backend.Feature { return features }}
	for i, f := range features {
		for _, name := range names {
			features[i].Enabled = features[i].Enabled || f.Name == name
		}
	}
	return new(NewDevice(&info))
}

func TestTablesNameRealSwitches(t *testing.T) {
	d := deviceWith()
	for _, f := range openCLFeatures {
		if f.basis != onCore && f.basis != onSoftware {
			assert.Equal(t, f.basis, d.lookup(f.basis).Name)
		}
	}
}

func TestSupport(t *testing.T) {
	d := deviceWith("int8", "fp64")
	d.listFeatures(func(sign string) bool { return sign == "__opencl_c_int64" })
	assert.Subset(t, d.Features, []Feature{
		{"char arithmetic", Native, "shaderInt8 (int8)"},
		{"long arithmetic", Emulated, "shaderInt64 (int64)"},
		{"double", Absent, "shaderFloat64 (fp64)"},
	})
}

func TestAdviceSaysWhoseFault(t *testing.T) {
	fma, err := probe.Find("fma")
	require.NoError(t, err)
	right, wrong := probe.Answer{Verdict: probe.Right}, probe.Answer{Verdict: probe.Wrong}
	switched := deviceWith("fused-fma32")
	for i := range switched.Switches {
		switched.Switches[i].Basis = backend.BySwitch
	}
	for _, c := range []struct {
		device         *Device
		driver, scoria probe.Answer
		advice         string
		problems       int
	}{
		{deviceWith(), wrong, right, "in software", 0},
		{switched, wrong, wrong, "Remove fused-fma32", 1},
		{deviceWith(), probe.Failure(errors.New("killed by SIGSEGV")), wrong, "driver's fault", 1},
		{deviceWith(), right, wrong, "probably Scoria's", 1},
	} {
		c.device.Conclude(fma, c.driver, c.scoria)
		assert.Contains(t, c.device.Findings[0].Advice, c.advice)
		assert.Equal(t, c.problems, (&Report{Devices: []Device{*c.device}}).Problems())
	}
}

func findProbe(t *testing.T, name string) *probe.Probe {
	t.Helper()
	p, err := probe.Find(name)
	require.NoError(t, err)
	return p
}

func TestEveryWorkaroundHasAProbe(t *testing.T) {
	var ofHazards []string
	for _, p := range probe.All {
		if p.Bare != "" {
			ofHazards = append(ofHazards, switchName(p.Bare))
			assert.True(t, p.Kernel.Body != "" || routines[p.Name] != nil, p.Name)
		}
	}
	var unprobed []string
	for _, f := range vk.Features() {
		if f.Group == backend.Workaround && len(f.Probes) == 0 {
			unprobed = append(unprobed, f.Name)
		}
	}
	assert.ElementsMatch(t, unprobed, ofHazards)
}

func TestWhatVulkanAllowsIsNoFault(t *testing.T) {
	wrong, right := probe.Answer{Verdict: probe.Wrong}, probe.Answer{Verdict: probe.Right}
	for promised, verdict := range map[bool]probe.Verdict{false: probe.Allowed, true: probe.Wrong} {
		info := backend.Info{Features: vk.Features}
		info.Target.Float32.PreserveSignedZeroInfNaN = promised
		d := NewDevice(&info)
		d.Conclude(findProbe(t, "nan"), wrong, right)
		assert.Equal(t, verdict, d.Findings[0].Driver.Verdict)
		assert.Equal(t, promised, strings.Contains(strings.Join(d.summary(), "\n"), "Faults of the driver"))
	}
	d := deviceWith()
	d.Conclude(findProbe(t, "fma"), wrong, wrong)
	assert.Contains(t, d.Findings[0].Advice, "Scoria should have made up for it")
}

func TestAHazardOfAnUnknownDriverNamesItsSwitch(t *testing.T) {
	crash := probe.Failure(errors.New("killed by SIGSEGV"))
	d := deviceWith("array-copies")
	d.Conclude(findProbe(t, "idle-load"), crash, crash)
	d.Conclude(findProbe(t, "array-copy"), crash, crash)
	assert.Contains(t, d.Findings[0].Advice, "SCORIA_FEATURES=+guard-idle-loads")
	assert.Contains(t, d.Findings[1].Advice, "SCORIA_FEATURES=-array-copies")
}

func TestTheVerdictAndTheProblemsComeFirst(t *testing.T) {
	d := deviceWith()
	d.Conclude(findProbe(t, "barriers"), probe.Answer{Verdict: probe.Right}, probe.Answer{Verdict: probe.Wrong, Detail: "a detail"})
	report := Report{Checks: []Check{{Name: "Cache", Level: OK}, {Name: "Library", Level: Problem, Fix: "a remedy"}}, Devices: []Device{*d}}
	var short, long bytes.Buffer
	require.NoError(t, report.WriteText(&short, false))
	require.NoError(t, report.WriteText(&long, true))
	for _, text := range []string{short.String(), long.String()} {
		assert.Regexp(t, `(?s)^Problems found: 2\..*a remedy.*a detail.*Device 0: Some`, text)
	}
	assert.Less(t, strings.Count(short.String(), "\n"), 20)
	assert.Regexp(t, `(?s)Cache +ok.*hide-byte-swaps +workaround`, long.String())
}

func TestMarkdownEscapesText(t *testing.T) {
	report := Report{Checks: []Check{{Name: "Library", Level: Problem, Detail: "a|b\n<img>"}}, Devices: []Device{*deviceWith()}}
	var text bytes.Buffer
	require.NoError(t, report.WriteMarkdown(&text))
	assert.Contains(t, text.String(), `| Library | problem | a\|b<br>&lt;img> |`)
	assert.NotContains(t, text.String(), "<GPU>")
}

func TestRegistration(t *testing.T) {
	vendors, library := t.TempDir(), filepath.Join(t.TempDir(), icd.LibraryName)
	require.NoError(t, os.WriteFile(library, nil, 0o644))
	t.Setenv("OCL_ICD_VENDORS", vendors)
	assert.Contains(t, checkRegistration(library).Detail, "no .icd file")

	file := filepath.Join(vendors, "scoria.icd")
	require.NoError(t, os.WriteFile(file, []byte("/gone/"+icd.LibraryName+"\n"), 0o644))
	assert.Equal(t, Warning, checkRegistration(library).Level)

	require.NoError(t, os.WriteFile(file, []byte(library+"\n"), 0o644))
	assert.Equal(t, Check{Name: "Registration", Level: OK, Detail: file}, checkRegistration(library))
}
