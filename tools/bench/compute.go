package bench

import (
	"crypto/sha1"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"scoria/tools/cl"
)

// The kernels in this file are limited by arithmetic.

func sgemm(s *session) workload {
	n := s.size(4096, 256)
	a, b := noise[float32](n*n, 8, 1), noise[float32](n*n, 8, 2)
	c := zeros[float32](s, n*n)
	return workload{
		operations: 2 * math.Pow(float64(n), 3),
		step:       s.launcher("sgemm", tiles(n), c, buffer(s, a), buffer(s, b), integer(n)),
		check: func() error {
			// Cx = A(Bx) for a random x involves every element, at the cost of reading them.
			x := make([]float64, n)
			for i, v := range noise[uint32](n, 1000, 3) {
				x[i] = float64(v + 1)
			}
			want := apply(a, apply(b, x))
			return equal(apply(read[float32](s, c, n*n), x), func(i int) float64 { return want[i] })
		},
	}
}

func apply(matrix []float32, x []float64) []float64 {
	y := make([]float64, len(x))
	for row := range y {
		for column, v := range x {
			y[row] += float64(matrix[row*len(x)+column]) * v
		}
	}
	return y
}

func maths(s *session) workload {
	return series[float32](s, "maths", s.size(4<<20, 8<<10), 0x1p-13, func(x float64) float64 {
		return math.Exp(-x) + math.Log(x) + math.Sin(x) + math.Pow(x, 1.25) + math.Sqrt(x)
	})
}

func doubles(s *session) workload {
	s.Need("cl_khr_fp64")
	return series[float64](s, "doubles", s.size(2<<20, 2<<10), 0x1p-42, func(x float64) float64 {
		return math.Exp(-x) + math.Log(x) + math.Sin(x) + math.Sqrt(x) + 1/x
	})
}

// series is a kernel in which each of n work-items sums a term at rising arguments.
// Each addition may be off by rounding, which is that of a sum below 2048.
func series[T float32 | float64](s *session, name string, n int, rounding float64, term func(x float64) float64) workload {
	const steps = 64
	in := noise[float32](n, 4096, 1)
	out := zeros[T](s, n)
	return workload{
		operations: float64(n * steps),
		step:       s.launcher(name, cl.Global(n), out, buffer(s, in), integer(steps)),
		check: func() error {
			return near(read[T](s, out, n), steps*rounding, func(i int) (total float64) {
				for k := range steps {
					total += term(float64(in[i])/1024 + float64(k+1)/16)
				}
				return total
			})
		},
	}
}

func accumulate(s *session) workload {
	const steps = 512
	n := s.size(1<<20, 2<<10)
	charges := noise[float32](steps, 100, 1)
	forces := zeros[float32](s, 4*n)
	return workload{
		operations: float64(n * steps),
		step:       s.launcher("accumulate", cl.Global(n), forces, buffer(s, charges), integer(steps)),
		check: func() error {
			var total float32
			for _, charge := range charges {
				total += charge
			}
			return equal(read[float32](s, forces, 4*n), func(i int) float32 {
				if i%4 == 0 {
					return total + float32(i/4%8)
				}
				return total * float32(i%4+1)
			})
		},
	}
}

func neighbours(s *session) workload {
	const group, rounds = 64, 32
	n := s.size(1<<20, 2<<10)
	in, out := noise[float32](n, 8, 1), zeros[float32](s, n)
	return workload{
		operations: float64(n * rounds * group),
		step:       s.launcher("neighbours", cl.Global(n).In(group), out, buffer(s, in), integer(rounds)),
		check: func() error {
			return equal(read[float32](s, out, n), func(i int) (total float32) {
				for _, x := range in[i/group*group:][:group] {
					total += in[i] * (rounds*x + rounds*(rounds-1)/2)
				}
				return total
			})
		},
	}
}

func filter(s *session) workload {
	const taps = 5
	side := s.size(4096, 256)
	pitch := side + taps - 1
	in, weights := noise[float32](pitch*pitch, 256, 1), noise[float32](taps*taps, 16, 2)
	out := zeros[float32](s, side*side)
	return workload{
		operations: float64(side * side),
		step:       s.launcher("filter", cl.Global(side, side), out, buffer(s, in), buffer(s, weights), integer(side), integer(taps)),
		check: func() error {
			return equal(read[float32](s, out, side*side), func(i int) (total float32) {
				for tap, weight := range weights {
					total += weight * in[(i/side+tap/taps)*pitch+i%side+tap%taps]
				}
				return total
			})
		},
	}
}

func dots(s *session) workload {
	const steps = 256
	n := s.size(4<<20, 4<<10)
	out := zeros[uint32](s, n)
	dot := func(x, y uint32) (sum uint32) {
		for shift := 0; shift < 32; shift += 8 {
			sum += uint32(int32(int8(x>>shift)) * int32(int8(y>>shift)))
		}
		return sum
	}
	return workload{
		operations: float64(n * steps),
		step:       s.launcher("dots", cl.Global(n), out, integer(steps)),
		check: func() error {
			return near(read[uint32](s, out, n), 0, func(item int) float64 {
				x, y := uint32(item)*0x9e3779b9, uint32(0xfc03fe01)
				for range steps {
					y += dot(x, y)
					x += dot(x, y)
				}
				return float64(x)
			})
		},
	}
}

func integers(s *session) workload {
	const steps = 64
	n := s.size(4<<20, 8<<10)
	out := zeros[uint32](s, n)
	return workload{
		operations: float64(n * steps),
		step:       s.launcher("integers", cl.Global(n), out, integer(steps)),
		check: func() error {
			return near(read[uint32](s, out, n), 0, func(item int) float64 {
				a, b, digest := uint64(item), uint64(1), int32(0)
				for i := range uint64(steps) {
					a = bits.RotateLeft64(a+b, 13) ^ i
					b = bits.RotateLeft64(b^a, 47) + a*a%1000000007
					digest = (digest*31 + int32(int16(b))) % 10007
				}
				return float64(uint32(a) + uint32(digest))
			})
		},
	}
}

func hash(s *session) workload {
	const repeats = 16
	n := s.size(4<<20, 8<<10)
	out := zeros[uint32](s, n)
	return workload{
		operations: float64(n * repeats),
		step:       s.launcher("hash", cl.Global(n), out, integer(repeats)),
		check: func() error {
			return near(read[uint32](s, out, n), 0, func(i int) float64 {
				var digest [sha1.Size]byte
				binary.BigEndian.PutUint32(digest[:], uint32(i))
				for range repeats {
					digest = sha1.Sum(digest[:])
				}
				return float64(binary.BigEndian.Uint32(digest[:]))
			})
		},
	}
}

func blur(s *session) workload {
	const channels, radius = 4, 2
	side := s.size(4096, 256)
	pixels, got := noise[uint8](side*side*channels, 256, 1), make([]byte, side*side*channels)
	format := cl.ImageFormat{Order: cl.RGBA, Type: cl.UNORM_INT8}
	in, out := s.Image(cl.MEM_READ_ONLY, format, side, side, pixels), s.Image(cl.MEM_WRITE_ONLY, format, side, side, got)
	clamp := func(v int) int { return min(max(v, 0), side-1) }
	return workload{
		operations: float64(side * side),
		step:       s.launcher("blur", cl.Global(side, side), out, in),
		check: func() error {
			s.Note(s.Queue.ReadImage(out, cl.Rect{}, [3]int{side, side, 1}, got))
			return near(got, 1, func(i int) (total float64) {
				x, y := i/channels%side, i/channels/side
				for dy := -radius; dy <= radius; dy++ {
					for dx := -radius; dx <= radius; dx++ {
						total += float64(pixels[(clamp(y+dy)*side+clamp(x+dx))*channels+i%channels])
					}
				}
				return total / 25
			})
		},
	}
}

func median(s *session) workload {
	const window = 15
	n := s.size(16<<20, 64<<10)
	in, out := noise[uint8](n+window, 256, 1), zeros[uint8](s, n)
	return workload{
		operations: float64(n),
		step:       s.launcher("median", cl.Global(n), out, buffer(s, in)),
		check: func() error {
			return near(read[uint8](s, out, n), 0, func(i int) float64 {
				return float64(slices.Sorted(slices.Values(in[i : i+window]))[window/2])
			})
		},
	}
}
