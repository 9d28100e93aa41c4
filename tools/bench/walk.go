package bench

import "scoria/tools/cl"

func walk(s *session) workload {
	const flights = 64
	n := s.size(1<<20, 2<<10)
	cells := noise[uint32](32*32*32, 100, 1)
	out := zeros[uint32](s, n)
	return workload{
		operations: float64(n * flights),
		step:       s.launcher("walk", cl.Global(n), out, buffer(s, cells), integer(flights)),
		check: func() error {
			return near(read[uint32](s, out, n), 0, func(item int) float64 {
				p := particle{seed: uint32(item)}
				for range flights {
					if !p.fly(cells) {
						p.at, p.weight, p.path = p.draw(255, 0), 1000, 0
					}
				}
				return float64(p.seed + p.lost*3 + p.absorbed*5 + p.turns*7)
			})
		},
	}
}

// particle is that of kernels/walk.cl.
type particle struct {
	seed, weight, path, lost, absorbed, turns uint32
	at, step                                  [3]uint32
}

func (p *particle) draw(mask, bias uint32) (v [3]uint32) {
	p.seed = p.seed*1664525 + 1013904223
	for d := range v {
		v[d] = p.seed>>(8+8*d)&mask - bias
	}
	return v
}

func (p *particle) fly(cells []uint32) bool {
	for range 8 {
		for d := range p.at {
			p.at[d] += p.step[d]
		}
		x, y, z := p.at[0], p.at[1], p.at[2]
		if x|y|z > 255 {
			p.lost += p.weight
			return false
		}
		cell := cells[z/8*1024+y/8*32+x/8]
		if p.path += cell; cell >= p.weight {
			p.absorbed += p.path
			return false
		}
		if p.weight -= cell; cell%4 == 0 {
			p.step = p.draw(31, 16)
			p.turns++
			break
		}
	}
	return true
}
