package bench

import "scoria/tools/cl"

func tiledRows(s *session) workload {
	return vectorProduct(s, "rows", func(x, y int) (int, int) { return x, y })
}

func symmetric(s *session) workload {
	return vectorProduct(s, "symmetric", func(x, y int) (int, int) { return max(x, y), min(x, y) })
}

// vectorProduct multiplies a vector by a square matrix, whose elements are where stored says.
func vectorProduct(s *session, kernel string, stored func(x, y int) (column, row int)) workload {
	n := s.size(4096, 512)
	vector, matrix := noise[float32](n, 16, 1), noise[float32](n*n, 16, 2)
	product := zeros[float32](s, n)
	return workload{
		operations: float64(4 * n * n),
		step:       s.launcher(kernel, cl.Global(n).In(groupSize), product, buffer(s, vector), buffer(s, matrix), integer(n)),
		check: func() error {
			return equal(read[float32](s, product, n), func(x int) (sum float32) {
				for y, v := range vector {
					column, row := stored(x, y)
					sum += v * matrix[row*n+column]
				}
				return sum
			})
		},
	}
}
