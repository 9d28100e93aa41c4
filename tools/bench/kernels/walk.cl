// Particles cross a cube of 32 cells a side. A flight can end in four ways, as in a path tracer.
typedef struct {
	uint seed, weight, path, lost, absorbed, turns;
	uint3 at, step;
} Particle;

uint draw(Particle *p) { return (p->seed = p->seed * 1664525 + 1013904223) >> 8; }

uint3 split(uint bits) { return (uint3)(bits, bits >> 8, bits >> 16) & 255; }

// fly returns false if the particle is gone.
bool fly(Particle *p, global const uint *cells) {
	for (uint k = 0; k < 8; k++) {
		p->at += p->step;
		if ((p->at.x | p->at.y | p->at.z) > 255) {
			p->lost += p->weight;
			return false;
		}
		uint cell = cells[p->at.z / 8 * 1024 + p->at.y / 8 * 32 + p->at.x / 8];
		p->path += cell;
		if (cell >= p->weight) {
			p->absorbed += p->path;
			return false;
		}
		p->weight -= cell;
		if (cell % 4 == 0) {
			p->step = (split(draw(p)) & 31) - 16;
			p->turns++;
			return true;
		}
	}
	return true;
}

kernel void walk(global uint *out, global const uint *cells, int flights) {
	Particle p = {.seed = get_global_id(0)};
	for (int i = 0; i < flights; i++)
		if (!fly(&p, cells)) {
			p.at = split(draw(&p));
			p.weight = 1000;
			p.path = 0;
		}
	out[get_global_id(0)] = p.seed + p.lost * 3 + p.absorbed * 5 + p.turns * 7;
}
