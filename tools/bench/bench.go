// Package bench holds the workloads of `scoria bench`, and turns their timings into a comparison.
//
// Every workload checks its result against one computed on the host, and gives no timing if they differ.
package bench

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"time"

	"scoria/tools/clrun"
)

// A Row is one thing to measure.
type Row struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Unit  Unit   `json:"unit"`
	// Kernel marks the rows that count towards the geometric mean.
	Kernel bool `json:"kernel"`
	// Once marks what happens only once in a process, so that each sample needs a new one.
	Once bool `json:"-"`

	prepare func(*session) workload
}

// A Unit is a time per operation, or a rate of 10⁹ operations per second.
type Unit string

// The units of time. All others are rates.
const (
	milliseconds Unit = "ms"
	microseconds Unit = "µs"
	nanoseconds  Unit = "ns"
)

// IsTime reports whether less is faster.
func (u Unit) IsTime() bool { return u == milliseconds || u == microseconds || u == nanoseconds }

func (u Unit) figure(operations float64, elapsed time.Duration) float64 {
	switch u {
	case milliseconds:
		return elapsed.Seconds() * 1e3 / operations
	case microseconds:
		return elapsed.Seconds() * 1e6 / operations
	case nanoseconds:
		return elapsed.Seconds() * 1e9 / operations
	}
	return operations / elapsed.Seconds() / 1e9
}

var rows = []Row{
	{Name: startUp, Title: "Start-up, to a first queue", Unit: milliseconds, Once: true},
	{Name: "build-cold", Title: "First new kernel, source to result", Unit: milliseconds, Once: true, prepare: buildNew},
	{Name: "build-next", Title: "Further new kernels", Unit: milliseconds, prepare: buildNew},
	{Name: "build-cached", Title: "The same kernel again", Unit: milliseconds, prepare: buildAgain},
	{Name: launchChainRow, Title: "Dependent launch in a chain", Unit: microseconds, prepare: launchChain},
	{Name: "launch-recorded", Title: "The chain as a command buffer", Unit: microseconds, prepare: launchRecorded},
	{Name: "launch-independent", Title: "Independent launch", Unit: microseconds, prepare: launchIndependent},
	{Name: launchWaitRow, Title: "Launch and wait", Unit: microseconds, prepare: launchAndWait},
	{Name: "launch-read", Title: "Launch and read a small result", Unit: microseconds, prepare: launchAndRead},
	{Name: "launch-argument", Title: "Setting an argument", Unit: nanoseconds, prepare: setArguments},
	{Name: "buffer-create", Title: "Small buffer: create with data, release", Unit: microseconds, prepare: createWithData},
	{Name: "buffer-write", Title: "Small buffer: create, write, release", Unit: microseconds, prepare: createAndWrite},
	{Name: "transfer-write", Title: "Large blocking write", Unit: "GB/s", prepare: largeWrite},
	{Name: "transfer-read", Title: "Large blocking read", Unit: "GB/s", prepare: largeRead},
	{Name: "kernel-triad", Title: "Streaming triad", Unit: "GB/s", Kernel: true, prepare: solving(triadProblem)},
	{Name: "kernel-sgemm", Title: "Tiled matrix product", Unit: "GFLOP/s", Kernel: true, prepare: sgemm},
	{Name: "kernel-reduce", Title: "Reduction", Unit: "GB/s", Kernel: true, prepare: solving(reduceProblem)},
	{Name: "kernel-scan", Title: "Prefix sum", Unit: "G items/s", Kernel: true, prepare: scan},
	{Name: "kernel-histogram", Title: "Histogram", Unit: "GB/s", Kernel: true, prepare: histogram},
	{Name: "kernel-maths", Title: "exp, log, sin, pow and sqrt", Unit: "G steps/s", Kernel: true, prepare: maths},
	{Name: "kernel-hash", Title: "SHA-1 in private arrays", Unit: "G hashes/s", Kernel: true, prepare: hash},
	{Name: "kernel-blur", Title: "5x5 image blur", Unit: "G pixels/s", Kernel: true, prepare: blur},
	{Name: "kernel-stencil", Title: "7-point stencil", Unit: "G cells/s", Kernel: true, prepare: stencil},
	{Name: "kernel-spmv", Title: "Sparse gather", Unit: "G entries/s", Kernel: true, prepare: solving(spmvProblem)},
	{Name: "kernel-transpose", Title: "Transposition", Unit: "GB/s", Kernel: true, prepare: transpose},
	{Name: "kernel-columns", Title: "Column sums, by a plain loop", Unit: "GB/s", Kernel: true, prepare: columns},
	{Name: "kernel-rows", Title: "A vector times a matrix, unrolled", Unit: "GB/s", Kernel: true, prepare: tiledRows},
	{Name: "kernel-symmetric", Title: "A vector times a stored triangle", Unit: "GB/s", Kernel: true, prepare: symmetric},
	{Name: "kernel-accumulate", Title: "Sums that are kept in global memory", Unit: "G steps/s", Kernel: true, prepare: accumulate},
	{Name: "kernel-neighbours", Title: "Neighbouring reads of local memory", Unit: "G steps/s", Kernel: true, prepare: neighbours},
	{Name: "kernel-staging", Title: "A copy through 32 KiB of local memory", Unit: "GB/s", Kernel: true, prepare: solving(stagingProblem)},
	{Name: "kernel-filter", Title: "A filter whose sizes are arguments", Unit: "G pixels/s", Kernel: true, prepare: filter},
	{Name: "kernel-dots", Title: "Dot products of bytes", Unit: "G steps/s", Kernel: true, prepare: dots},
	{Name: "kernel-median", Title: "A median of bytes", Unit: "G pixels/s", Kernel: true, prepare: median},
	{Name: "kernel-walk", Title: "A random walk with early exits", Unit: "G flights/s", Kernel: true, prepare: walk},
	{Name: "kernel-integers", Title: "64-bit rotations and remainders", Unit: "G steps/s", Kernel: true, prepare: integers},
	{Name: "kernel-doubles", Title: "Maths in double precision", Unit: "G steps/s", Kernel: true, prepare: doubles},
}

const (
	startUp        = "startup"
	launchChainRow = "launch-chain"
	launchWaitRow  = "launch-wait"
)

// Rows returns the rows whose names match any of the patterns, or all rows if there are none.
func Rows(patterns []string) ([]Row, error) {
	matches := func(pattern string, row Row) bool {
		ok, err := path.Match(pattern, row.Name)
		return ok && err == nil
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(rows, func(row Row) bool { return matches(pattern, row) }) {
			return nil, fmt.Errorf("no row matches %q (--list shows the names)", pattern)
		}
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row Row) bool {
		return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, row) })
	}), nil
}

// Options say how much to measure.
type Options struct {
	Small  bool // sizes for a CPU or a phone
	Rounds int  // the number of samples
}

// A session is what workloads are built on.
type session struct {
	*clrun.Session
	sizer
}

// A sizer chooses between the two sizes of each workload.
type sizer struct{ small bool }

func (s sizer) size(large, small int) int {
	if s.small {
		return small
	}
	return large
}

// A workload is a row made ready on a device.
type workload struct {
	operations float64 // in one step, as the row's unit counts them
	step       func()  // may leave commands in the queue
	check      func() error
	note       string
}

// Measure takes a row's samples. It must be the first use of OpenCL in the process: load opens the driver.
func Measure(row Row, options Options, load func() error) Cell {
	runtime.LockOSThread() // as a C program would call
	defer runtime.UnlockOSThread()
	start := time.Now()
	if err := load(); err != nil {
		return failed(err)
	}
	opened, err := clrun.Open(0)
	if err != nil {
		return failed(err)
	}
	if row.Name == startUp {
		return Cell{Samples: []float64{row.Unit.figure(1, time.Since(start))}}
	}
	s := &session{opened, sizer{options.Small}}
	w := row.prepare(s)
	samples := row.sample(w, options.Rounds, func() error {
		s.Finish()
		return s.Err()
	})
	if s.Err() == nil {
		s.Note(w.check())
	}
	if s.Err() != nil {
		return failed(s.Err())
	}
	return Cell{Samples: samples, Note: w.note}
}

func failed(err error) Cell {
	if errors.Is(err, clrun.ErrUnsupported) {
		return Cell{Note: err.Error()}
	}
	return Cell{Error: err.Error()}
}

// roundTime is long enough to hide the final wait and to raise a GPU's clock.
const roundTime = 50 * time.Millisecond

// sample times rounds of steps, each ended by finish. It stops early if that fails.
func (row Row) sample(w workload, rounds int, finish func() error) []float64 {
	failure := finish()
	round := func(steps int) time.Duration {
		if failure != nil {
			return roundTime
		}
		start := time.Now()
		for range steps {
			w.step()
		}
		failure = finish()
		return time.Since(start)
	}
	if first := round(1); row.Once {
		return []float64{row.Unit.figure(w.operations, first)}
	}
	steps := 1
	for round(steps) < roundTime {
		steps *= 2
	}
	samples := make([]float64, rounds)
	for i := range samples {
		samples[i] = row.Unit.figure(w.operations*float64(steps), round(steps))
	}
	return samples
}
