// Package random runs random kernels through the loader, and compares their
// results with those of the same code built by the host's C compiler.
package random

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"scoria/internal/cl"
	"scoria/internal/cltest"
	"scoria/internal/randprog"
)

var (
	first  = flag.Uint64("first", 0, "the first seed")
	count  = flag.Uint64("programs", 12, "the number of programs")
	reduce = flag.Duration("reduce", 20*time.Second, "how long to spend on making each failing program smaller")
)

func TestMain(m *testing.M) { cltest.Main(m) }

func TestRandomPrograms(t *testing.T) { checkSeeds(t, *first, *count) }

// The minimal profile has no 8-, 16- or 64-bit types, so other passes run.
func TestRandomProgramsOnMinimalProfile(t *testing.T) {
	cltest.InChild(t, []string{"SCORIA_PROFILE=minimal"}, func() {
		s := cltest.Open(t)
		for seed := range uint64(4) {
			check(s, 1000+seed)
		}
	})
}

func checkSeeds(t *testing.T, first, count uint64) {
	for seed := first; seed < first+count; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { check(cltest.Open(t), seed) })
	}
}

var errWrongResult = errors.New("wrong result")

func check(s *cltest.Session, seed uint64) {
	if _, err := exec.LookPath("cc"); err != nil {
		s.T.Skip("no C compiler")
	}
	p := randprog.New(seed, randprog.Features{Double: s.Device.Has("cl_khr_fp64"), Generic: s.Device.Has("__opencl_c_generic_address_space")})
	dir := s.T.TempDir()
	want, err := onHost(p, dir)
	require.NoError(s.T, err, "seed %d", seed)
	if err = compare(s, p, want); err == nil {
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
		now := compare(s, p, want)
		if now == nil || errors.Is(now, errWrongResult) != errors.Is(err, errWrongResult) {
			return false
		}
		err = now
		return true
	})
	s.T.Errorf("seed %d, options %q: %v\n%s", seed, p.Options, err, p.OpenCL())
}

func onHost(p *randprog.Program, dir string) (results []uint64, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	program := filepath.Join(dir, "host")
	cc := exec.CommandContext(ctx, "cc", slices.Concat([]string{"-o", program, "-xc", "-"}, randprog.CFlags)...)
	cc.Stdin = strings.NewReader(p.C())
	if output, err := cc.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	output, err := exec.CommandContext(ctx, program).Output()
	if err != nil {
		return nil, err
	}
	for _, word := range strings.Fields(string(output)) {
		n, err := strconv.ParseUint(word, 10, 64)
		if err != nil {
			return nil, err
		}
		results = append(results, n)
	}
	return results, nil
}

func compare(s *cltest.Session, p *randprog.Program, want []uint64) error {
	program, err := s.Context.CreateProgram(p.OpenCL())
	s.Own(program, err)
	if err := program.Build(p.Options); err != nil {
		return err
	}
	kernel, out := s.KernelOf(program, "test"), cltest.Zeros[uint64](s, randprog.GroupSize)
	require.NoError(s.T, kernel.SetArgs(out, cltest.Buffer(s, randprog.Input())))
	if err := s.Queue.Launch(kernel, cl.Global(randprog.GroupSize).In(randprog.GroupSize)); err != nil {
		log, _ := program.Log(s.Device)
		return fmt.Errorf("%w: %s", err, log)
	}
	if got := cltest.Read[uint64](s, out); !slices.Equal(got, want) {
		return fmt.Errorf("%w:\n got %x\nwant %x", errWrongResult, got, want)
	}
	return nil
}
