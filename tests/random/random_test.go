// Package random runs random kernels through the loader, and compares their
// results with those of the same code built by the host's C compiler.
package random

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
	"scoria/tools/randprog"
)

var (
	first  = flag.Uint64("first", 0, "the first seed")
	count  = flag.Uint64("programs", 6, "the number of programs")
	reduce = flag.Duration("reduce", 20*time.Second, "how long to spend on making each failing program smaller")
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestRandomPrograms(t *testing.T) { checkSeeds(t, *first, *count, fromSource) }

// NVIDIA's driver computes these wrongly without the features that hide idioms from it.
func TestProgramsThatADriverMiscompiled(t *testing.T) {
	for _, seed := range []uint64{1019, 4025, 7027, 7048} {
		checkSeeds(t, seed, 1, fromSource)
	}
}

// The minimal profile has no 8-, 16- or 64-bit types, so other passes run.
func TestMinimalProfile(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_PROFILE=minimal"}, func() {
		for seed := range uint64(2) {
			check(harness.Open(t), 1000+seed, fromSource)
		}
	})
}

func TestSharedCallsAndEagerUnrolling(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_FEATURES=" + os.Getenv("SCORIA_FEATURES") + ",+share-always,+eager-unrolling"}, func() {
		for seed := range uint64(2) {
			check(harness.Open(t), seed, fromSource)
		}
	})
}

func TestThroughSPIRV(t *testing.T) {
	for _, tool := range []string{clang, translator} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not installed", tool)
		}
	}
	checkSeeds(t, 2000+*first, (*count+2)/3, fromSPIRV)
}

func checkSeeds(t *testing.T, first, count uint64, create route) {
	for seed := first; seed < first+count; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { check(harness.Open(t), seed, create) })
	}
}

// A route makes a program object of a kernel.
type route func(*harness.Session, *randprog.Program) (cl.Program, error)

func fromSource(s *harness.Session, p *randprog.Program) (cl.Program, error) {
	return s.Context.CreateProgram(p.OpenCL())
}

const clang, translator = "clang-15", "llvm-spirv-15"

// fromSPIRV leaves the kernel unoptimised, because llvm-spirv cannot translate all that the optimiser makes.
func fromSPIRV(s *harness.Session, p *randprog.Program) (cl.Program, error) {
	args := []string{"--target=spir64", "-xcl", "-cl-std=CL1.2", "-w", "-O0", "-emit-llvm", "-c", "-o-", "-"}
	bitcode, err := filter(p.OpenCL(), clang, append(args, strings.Fields(p.Options)...)...)
	if err != nil {
		return 0, err
	}
	module, err := filter(bitcode, translator, "-o", "-", "-")
	if err != nil {
		return 0, err
	}
	return s.Context.CreateProgramWithIL([]byte(module))
}

// filter runs a program on some input, and returns its output.
func filter(input, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	var messages strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &messages
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, &messages)
	}
	return string(output), nil
}

var errWrongResult = errors.New("wrong result")

func check(s *harness.Session, seed uint64, create route) {
	if _, err := exec.LookPath("cc"); err != nil {
		s.T.Skip("no C compiler")
	}
	p := randprog.New(seed, randprog.Features{Double: s.Device.Has("cl_khr_fp64"), Generic: s.Device.Has("__opencl_c_generic_address_space")})
	dir := s.T.TempDir()
	want, err := onHost(p, dir)
	require.NoError(s.T, err, "seed %d", seed)
	if err = compare(s, p, create, want); err == nil {
		return
	}
	deadline := time.Now().Add(*reduce)
	p.Reduce(func() bool {
		if time.Now().After(deadline) {
			return false
		}
		want, hostErr := onHost(p, dir)
		if hostErr != nil {
			return false
		}
		now := compare(s, p, create, want)
		if now == nil || errors.Is(now, errWrongResult) != errors.Is(err, errWrongResult) {
			return false
		}
		err = now
		return true
	})
	s.T.Errorf("seed %d, options %q: %v\n%s", seed, p.Options, err, p.OpenCL())
}

func onHost(p *randprog.Program, dir string) (results []uint64, err error) {
	program := filepath.Join(dir, "host")
	if _, err := filter(p.C(), "cc", slices.Concat([]string{"-o", program, "-xc", "-"}, randprog.CFlags)...); err != nil {
		return nil, err
	}
	output, err := filter("", program)
	if err != nil {
		return nil, err
	}
	for _, word := range strings.Fields(output) {
		n, err := strconv.ParseUint(word, 10, 64)
		if err != nil {
			return nil, err
		}
		results = append(results, n)
	}
	return results, nil
}

func compare(s *harness.Session, p *randprog.Program, create route, want []uint64) error {
	program, err := create(s, p)
	if err != nil {
		return err
	}
	s.Own(program, nil)
	if err := program.Build(p.Options); err != nil {
		return err
	}
	kernel, out := s.KernelOf(program, "test"), harness.Zeros[uint64](s, randprog.GroupSize)
	require.NoError(s.T, kernel.SetArgs(out, harness.Buffer(s, randprog.Input())))
	if err := s.Queue.Launch(kernel, cl.Global(randprog.GroupSize).In(randprog.GroupSize)); err != nil {
		log, _ := program.Log(s.Device)
		return fmt.Errorf("%w: %s", err, log)
	}
	if got := harness.Read[uint64](s, out); !slices.Equal(got, want) {
		return fmt.Errorf("%w:\n got %x\nwant %x", errWrongResult, got, want)
	}
	return nil
}
