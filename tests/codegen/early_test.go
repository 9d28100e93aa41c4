package codegen

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// traced runs a body in a child with a trace, and a cache that lasts as long as the folder.
func traced(t *testing.T, folder string, body func(s *harness.Session)) {
	t.Helper()
	env := []string{"SCORIA_TRACE=" + filepath.Join(t.TempDir(), "trace.json"), "SCORIA_CACHE_DIR=" + folder}
	harness.InChild(t, env, func() { body(harness.Open(t)) })
}

// spansUntil waits until the trace has a text, and returns what it has up to there.
func spansUntil(t testing.TB, text string) (before string) {
	t.Helper()
	require.Eventually(t, func() (found bool) {
		trace, _ := os.ReadFile(os.Getenv("SCORIA_TRACE"))
		before, _, found = strings.Cut(string(trace), text)
		return found
	}, 30*time.Second, 10*time.Millisecond, "the trace lacks %s", text)
	return before
}

func pipelineOf(kernel string) string { return `"kernel":"` + kernel + `"` }

// pipelinesSoFar counts a kernel's pipelines, up to a call that marks the trace.
func pipelinesSoFar(s *harness.Session, kernel string) int {
	s.Program("kernel void mark(void) {}", "-DMARK")
	count := 0
	for line := range strings.Lines(spansUntil(s.T, "-DMARK")) {
		if strings.Contains(line, `"pipeline"`) && strings.Contains(line, pipelineOf(kernel)) {
			count++
		}
	}
	return count
}

const countCells = `kernel void cells(global int *out, int width) { out[get_global_id(1) * width + get_global_id(0)]++; }`

func TestFirstLaunchUsesThePipelineThatWasGuessed(t *testing.T) {
	traced(t, t.TempDir(), func(s *harness.Session) {
		const width, height = 210, 91
		k, out := s.Kernel(countCells, ""), harness.Zeros[int32](s, width*height+1)
		spansUntil(t, pipelineOf("cells"))
		s.Launch(k, cl.Global(width, height).In(15, 7), out, cl.Value(int32(width)))
		assert.Equal(t, append(slices.Repeat([]int32{1}, width*height), 0), harness.Read[int32](s, out))
		assert.Equal(t, 1, pipelinesSoFar(s, "cells"))
	})
}

func TestKernelThatIsLaunchedAgainGetsItsOwnPipeline(t *testing.T) {
	traced(t, t.TempDir(), func(s *harness.Session) {
		const width, height, launches = 256, 128, 20
		k, out := s.Kernel(countCells, ""), harness.Zeros[int32](s, width*height)
		spansUntil(t, pipelineOf("cells"))
		for i := range launches {
			if i == launches/2 {
				requireLowerings(t, map[string]int{"cells": 2})
			}
			s.Launch(k, cl.Global(width, height).In(16, 8), out, cl.Value(int32(width)))
		}
		assert.Equal(t, slices.Repeat([]int32{launches}, width*height), harness.Read[int32](s, out))
	})
}

func TestLaterProcessCompilesWhatWasLaunched(t *testing.T) {
	const source = `
		kernel void unused(global int *out) { *out = 1; }
		kernel void reverse(global int *out, local int *row) {
			row[get_local_id(0)] = get_global_id(0);
			barrier(CLK_LOCAL_MEM_FENCE);
			out[get_global_id(0)] = row[get_local_size(0) - 1 - get_local_id(0)];
		}`
	folder := t.TempDir()
	launch := func(s *harness.Session, k cl.Kernel) {
		out := harness.Zeros[int32](s, 6)
		s.Launch(k, cl.Global(6).In(3), out, cl.Local(12))
		assert.Equal(s.T, []int32{2, 1, 0, 5, 4, 3}, harness.Read[int32](s, out))
	}
	t.Run("first", func(t *testing.T) {
		traced(t, folder, func(s *harness.Session) {
			launch(s, s.KernelOf(s.Program(source, ""), "reverse"))
			// Background work is done in order, or side by side.
			s.Kernel(countCells, "")
			spansUntil(t, pipelineOf("cells"))
		})
	})
	t.Run("second", func(t *testing.T) {
		traced(t, folder, func(s *harness.Session) {
			k := s.KernelOf(s.Program(source, ""), "reverse")
			spansUntil(t, pipelineOf("reverse"))
			launch(s, k)
			assert.Equal(t, 1, pipelinesSoFar(s, "reverse"))
			assert.Zero(t, pipelinesSoFar(s, "unused"))
		})
	})
}

func TestFewUnusedKernelsAreCompiled(t *testing.T) {
	traced(t, t.TempDir(), func(s *harness.Session) {
		const kernels, mostGuesses = 60, 32
		var source strings.Builder
		for i := range kernels {
			fmt.Fprintf(&source, "kernel void k%d(global int *out) { out[get_global_id(0)] = %[1]d; }\n", i)
		}
		program := s.Program(source.String(), "")
		for i := range kernels {
			s.KernelOf(program, fmt.Sprint("k", i))
		}
		spansUntil(t, pipelineOf(fmt.Sprint("k", mostGuesses/2)))
		out := harness.Zeros[int32](s, 1)
		s.Launch(s.KernelOf(program, "k59"), cl.Global(1), out)
		assert.Equal(t, []int32{59}, harness.Read[int32](s, out))
		require.Eventually(t, func() bool {
			trace, _ := os.ReadFile(os.Getenv("SCORIA_TRACE"))
			return strings.Count(string(trace), `"lower k`) >= mostGuesses+1
		}, 30*time.Second, 10*time.Millisecond)
		pipelinesSoFar(s, "k0")
		assert.Equal(t, mostGuesses+1, strings.Count(spansUntil(t, "-DMARK"), `"lower k`))
	})
}
