package bench

import (
	"scoria/tools/cl"
	"scoria/tools/clrun"
)

// smallBuffers creates and releases buffers. The check is of one more, made in the same way.
func smallBuffers(s *session, create func(data []uint32) cl.Mem) workload {
	data := noise[uint32](1024, 1<<32, 1)
	return workload{
		operations: 1,
		step:       func() { s.Do(create(data).Release) },
		check: func() error {
			return equal(read[uint32](s, create(data), len(data)), func(i int) uint32 { return data[i] })
		},
	}
}

func createWithData(s *session) workload {
	return smallBuffers(s, func(data []uint32) cl.Mem { return buffer(s, data) })
}

func createAndWrite(s *session) workload {
	return smallBuffers(s, func(data []uint32) cl.Mem {
		m := clrun.Make(s.Session, func() (cl.Mem, error) { return s.Context.CreateBuffer(0, 4*len(data), nil) })
		s.Do(func() error { return s.Queue.WriteBuffer(m, 0, cl.Bytes(data)) })
		return m
	})
}

// resident returns a buffer of n words that a kernel has used, since a driver may keep an unused
// one on the host. The kernel adds one to each word, and run launches it again.
func resident(s *session, n int) (m cl.Mem, run func()) {
	m = zeros[uint32](s, n)
	run = s.launcher("increment", cl.Global(n), m)
	run()
	return m, run
}

func largeWrite(s *session) workload {
	n := s.size(64<<20, 4<<20)
	data := noise[uint32](n, 1<<32, 1)
	m, increment := resident(s, n)
	return workload{
		operations: float64(4 * n),
		step:       func() { s.Note(s.Queue.WriteBuffer(m, 0, cl.Bytes(data))) },
		check: func() error {
			increment()
			return equal(read[uint32](s, m, n), func(i int) uint32 { return data[i] + 1 })
		},
	}
}

func largeRead(s *session) workload {
	n := s.size(64<<20, 4<<20)
	data, got := noise[uint32](n, 1<<32, 1), make([]uint32, n)
	m, increment := resident(s, n)
	s.Do(func() error { return s.Queue.WriteBuffer(m, 0, cl.Bytes(data)) })
	increment()
	return workload{
		operations: float64(4 * n),
		step:       func() { s.Note(s.Queue.ReadBuffer(m, 0, cl.Bytes(got))) },
		check:      func() error { return equal(got, func(i int) uint32 { return data[i] + 1 }) },
	}
}
