package openclc_test

import (
	"bytes"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"scoria/compiler/builtins"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/openclc"
)

var (
	exactFloat = layout.Float{Supported: true, FusedFMA: layout.Known(true), ExactDivision: layout.Known(true), PreserveDenormals: true}

	// target has everything, as clang's has.
	target = layout.Target{Capabilities: layout.Capabilities{
		DeviceAddresses: true, Int8: true, Int16: true, Int64: true, Storage8: true, Storage16: true, Int64Atomics: true,
		Float16: exactFloat, Float32: exactFloat, Float64: exactFloat,
		Images: true, ReadWithoutFormat: true, WriteWithoutFormat: true,
	}}
	library    = builtins.New(target, builtins.Options{GenericAddressSpace: true})
	extensions = slices.Concat(builtins.Extensions(target), builtins.Features(target),
		[]string{"__opencl_c_generic_address_space", "__opencl_c_program_scope_global_variables"})
)

// configure understands the options that the tests use, spelled as clang takes them.
func configure(options ...string) *openclc.Config {
	cfg := &openclc.Config{Library: library, Extensions: extensions}
	versions := map[string]openclc.Version{
		"-cl-std=CL1.0": openclc.CL10, "-cl-std=CL1.1": openclc.CL11, "-cl-std=CL2.0": openclc.CL20, "-cl-std=CL3.0": openclc.CL30,
	}
	for _, option := range options {
		if dir, ok := strings.CutPrefix(option, "-I"); ok {
			cfg.IncludeDirs = append(cfg.IncludeDirs, dir)
		} else if macro, ok := strings.CutPrefix(option, "-D"); ok {
			name, value, valued := strings.Cut(macro, "=")
			if !valued {
				value = "1"
			}
			cfg.Macros = append(cfg.Macros, openclc.Macro{Name: name, Value: value})
		} else if v, ok := versions[option]; ok {
			cfg.Version = v
		}
		cfg.NoWarnings = cfg.NoWarnings || option == "-w"
		cfg.WarningsAsErrors = cfg.WarningsAsErrors || option == "-Werror"
	}
	return cfg
}

// compile returns the module of a source that must be valid.
func compile(t testing.TB, source string, cfg *openclc.Config) *ir.Module {
	t.Helper()
	m, log, err := openclc.Compile("input.cl", source, cfg)
	require.NoError(t, err, log)
	return m
}

// bodies generates and checks every function that a module has or calls.
func bodies(t require.TestingT, m *ir.Module) []*ir.Body {
	var out []*ir.Body
	seen := map[*ir.Func]bool{}
	for work := append([]*ir.Func(nil), m.Funcs...); len(work) > 0; work = work[1:] {
		f := work[0]
		if seen[f] || f.Emit == nil {
			continue
		}
		seen[f] = true
		body := f.Generate()
		require.NoError(t, ir.Check(body), f.Name)
		out = append(out, body)
		for _, callee := range f.Callees {
			work = append(work, callee.Func)
		}
	}
	return out
}

// clang runs the compiler that the front end is measured against, on a source.
func clang(t testing.TB, source string, options ...string) (log string, accepted bool) {
	t.Helper()
	path, err := exec.LookPath("clang-15")
	if err != nil {
		t.Skip("clang-15 is not installed")
	}
	args := append([]string{"-x", "cl", "-target", "spir64", "-fsyntax-only", "-cl-std=CL1.2"}, options...)
	cmd := exec.CommandContext(t.Context(), path, append(args, "-")...)
	cmd.Stdin = strings.NewReader(source)
	out, err := cmd.CombinedOutput()
	if err != nil {
		require.False(t, bytes.Contains(out, []byte("Stack dump")), "clang crashed")
		require.Contains(t, string(out), "error", "clang failed without a diagnostic: %v", err)
	}
	return string(out), err == nil
}
