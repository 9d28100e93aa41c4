package bench

import (
	"math"

	"scoria/tools/cl"
)

// The kernels in this file are limited by memory.

func triadProblem(s sizer) problem {
	const scale = 3
	n := s.size(64<<20, 1<<20)
	b, c := noise[float32](n, 1000, 1), noise[float32](n, 1000, 2)
	return problem{
		kernel: "triad", operations: float64(12 * n), items: n / 4,
		output: make([]byte, 4*n), inputs: [][]byte{cl.Bytes(b), cl.Bytes(c)}, scalar: new(math.Float32bits(scale)),
		check: func(a []byte) error {
			return equal(cl.Slice[float32](a), func(i int) float32 { return b[i] + scale*c[i] })
		},
	}
}

func stagingProblem(s sizer) problem {
	n := s.size(64<<20, 256<<10)
	in := noise[uint32](n, 1<<32, 1)
	return problem{
		kernel: "staging", operations: float64(8 * n), items: n / 4, local: groupSize, localBytes: 32 << 10,
		output: make([]byte, 4*n), inputs: [][]byte{cl.Bytes(in)}, scalar: new(uint32(8000)),
		check: func(out []byte) error {
			return equal(cl.Slice[uint32](out), func(i int) uint32 { return in[i^(groupSize-1)] })
		},
	}
}

// striding returns a range that fills the device, for kernels that loop over their input.
func (s sizer) striding() (r cl.Range, groups int) {
	groups = s.size(4096, 16)
	return cl.Global(groups * groupSize).In(groupSize), groups
}

func sum(values []uint32) (total uint32) {
	for _, v := range values {
		total += v
	}
	return total
}

func reduceProblem(s sizer) problem {
	n := s.size(128<<20, 1<<20)
	in := noise[uint32](n, 1<<32, 1)
	_, groups := s.striding()
	return problem{
		kernel: "reduce", operations: float64(4 * n), items: groups * groupSize, local: groupSize,
		output: make([]byte, 4*groups), inputs: [][]byte{cl.Bytes(in)}, scalar: new(uint32(n / 4)),
		check: func(partial []byte) error {
			return equal([]uint32{sum(cl.Slice[uint32](partial))}, func(int) uint32 { return sum(in) })
		},
	}
}

func scan(s *session) workload {
	n := s.size(32<<20, 256<<10)
	values := noise[uint32](n, 1<<32, 1)
	r, groups := s.striding()
	in, out, totals := buffer(s, values), zeros[uint32](s, n), zeros[uint32](s, groups)
	program, share := s.program("scan"), integer(n/4/groups)
	first, second := s.Kernel(program, "total", totals, in, share), s.Kernel(program, "scan", out, totals, in, share)
	return workload{
		operations: float64(n),
		step: func() {
			s.Launch(first, r)
			s.Launch(second, r)
		},
		check: func() error {
			var running uint32
			return equal(read[uint32](s, out, n), func(i int) uint32 {
				running += values[i]
				return running
			})
		},
	}
}

func histogram(s *session) workload {
	const bins = 256
	n := s.size(256<<20, 1<<20)
	in := noise[uint8](n, bins, 1)
	r, _ := s.striding()
	counts := zeros[uint32](s, bins)
	launch := s.launcher("histogram", r, counts, buffer(s, in), integer(n/4))
	var launches uint32
	return workload{
		operations: float64(n),
		step: func() {
			launch()
			launches++
		},
		check: func() error {
			var want [bins]uint32
			for _, v := range in {
				want[v] += launches
			}
			return equal(read[uint32](s, counts, bins), func(i int) uint32 { return want[i] })
		},
	}
}

func stencil(s *session) workload {
	side := s.size(384, 64)
	padded := side + 2
	in := noise[float32](padded*padded*padded, 1000, 1)
	n := side * side * side
	out := zeros[float32](s, n)
	return workload{
		operations: float64(n),
		step:       s.launcher("stencil", cl.Global(side, side, side), out, buffer(s, in), integer(side)),
		check: func() error {
			row, plane := padded, padded*padded
			return equal(read[float32](s, out, n), func(i int) float32 {
				c := (i/side/side+1)*plane + (i/side%side+1)*row + i%side + 1
				return in[c]/4 + (in[c-1]+in[c+1]+in[c-row]+in[c+row]+in[c-plane]+in[c+plane])/8
			})
		},
	}
}

func spmvProblem(s sizer) problem {
	n := s.size(2<<20, 32<<10)
	starts := make([]uint32, n+1)
	for i, extra := range noise[uint32](n, 17, 1) {
		starts[i+1] = starts[i] + 8 + extra
	}
	entries := int(starts[n])
	columns, values, x := noise[uint32](entries, uint64(n), 2), noise[float32](entries, 16, 3), noise[float32](n, 16, 4)
	return problem{
		kernel: "spmv", operations: float64(entries), items: n,
		output: make([]byte, 4*n), inputs: [][]byte{cl.Bytes(starts), cl.Bytes(columns), cl.Bytes(values), cl.Bytes(x)},
		check: func(y []byte) error {
			return equal(cl.Slice[float32](y), func(row int) (total float32) {
				for k := starts[row]; k < starts[row+1]; k++ {
					total += values[k] * x[columns[k]]
				}
				return total
			})
		},
	}
}

// The matrix kernels give each work-group a square tile.
const tile = 32

func tiles(side int) cl.Range {
	const rows = groupSize / tile
	return cl.Global(side, side/tile*rows).In(tile, rows)
}

func transpose(s *session) workload {
	side := s.size(8192, 512)
	n := side * side
	in := noise[float32](n, 1<<24, 1)
	out := zeros[float32](s, n)
	return workload{
		operations: float64(8 * n),
		step:       s.launcher("transpose", tiles(side), out, buffer(s, in), integer(side)),
		check: func() error {
			return equal(read[float32](s, out, n), func(i int) float32 { return in[i%side*side+i/side] })
		},
	}
}

func columns(s *session) workload {
	width, height := s.size(8192, 1000), s.size(4096, 256)
	matrix := noise[float32](width*height, 1000, 1)
	sums := zeros[float32](s, width)
	return workload{
		operations: float64(4 * width * height),
		step:       s.launcher("columns", cl.Global(width), sums, buffer(s, matrix), integer(width), integer(height)),
		check: func() error {
			want := make([]float32, width)
			for i, v := range matrix {
				want[i%width] += v
			}
			return equal(read[float32](s, sums, width), func(x int) float32 { return want[x] })
		},
	}
}
