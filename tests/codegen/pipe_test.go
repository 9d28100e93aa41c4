package codegen

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// Each kernel moves what it can, and leaves -1 for what it cannot.
const pipeKernels = `
	typedef struct { char low; long twice; } packet;
	packet packed(int x) { return (packet){x, 2 * x}; }
	int unpacked(packet p) { return p.low == (char)(p.twice / 2) ? p.twice / 2 : -2; }

	kernel void put(write_only pipe packet p, global int *data) {
		packet next = packed(data[get_global_id(0)]);
		if (write_pipe(p, &next) != 0)
			data[get_global_id(0)] = -1;
	}
	kernel void take(read_only pipe packet p, global int *data) {
		packet next;
		data[get_global_id(0)] = read_pipe(p, &next) == 0 ? unpacked(next) : -1;
	}
	kernel void put_run(write_only pipe packet p, global int *data, uint n) {
		reserve_id_t id = reserve_write_pipe(p, n);
		for (uint i = 0; i < n; i++) {
			packet next = packed(data[get_global_id(0) * n + i]);
			if (!is_valid_reserve_id(id) || write_pipe(p, id, i, &next) != 0)
				data[get_global_id(0) * n + i] = -1;
		}
		if (is_valid_reserve_id(id))
			commit_write_pipe(p, id);
	}
	kernel void take_by_group(read_only pipe packet p, global int *data) {
		packet next;
		reserve_id_t id = work_group_reserve_read_pipe(p, get_local_size(0));
		data[get_global_id(0)] = is_valid_reserve_id(id) && read_pipe(p, id, get_local_id(0), &next) == 0 ? unpacked(next) : -1;
		if (is_valid_reserve_id(id))
			work_group_commit_read_pipe(p, id);
	}
	kernel void measure(read_only pipe packet p, global int *data) {
		data[0] = get_pipe_num_packets(p);
		data[1] = get_pipe_max_packets(p);
	}`

const packetSize = 16

// A pipeUser has one pipe, and the kernels for it.
type pipeUser struct {
	*harness.Session
	program cl.Program
	pipe    cl.Mem
}

func (u pipeUser) run(kernel string, r cl.Range, data []int32, more ...cl.Arg) []int32 {
	buffer := harness.Buffer(u.Session, data)
	u.Launch(u.KernelOf(u.program, kernel), r, append([]cl.Arg{u.pipe, buffer}, more...)...)
	return harness.Read[int32](u.Session, buffer)
}

func (u pipeUser) withPipe(packetSize, capacity int) pipeUser {
	pipe, err := u.Context.CreatePipe(packetSize, capacity)
	u.Own(pipe, err)
	u.pipe = pipe
	return u
}

func numbered(n int) []int32 { return sequence(n, func(i int) int32 { return int32(i) }) }

// moved returns the values that went through, in order of size.
func moved(values []int32) []int32 {
	return slices.DeleteFunc(slices.Sorted(slices.Values(values)), func(x int32) bool { return x == -1 })
}

var pipeChecks = map[string]func(*testing.T, pipeUser){
	"fills and drains, lap after lap": func(t *testing.T, u pipeUser) {
		u = u.withPipe(packetSize, 100)
		for _, n := range []int{70, 70, 300, 100, 1} {
			put := moved(u.run("put", cl.Global(n), numbered(n)))
			require.Len(t, put, min(n, 100))
			assert.Equal(t, []int32{int32(len(put)), 100}, u.run("measure", cl.Global(1), numbered(2)))
			assert.Equal(t, put, moved(u.run("take", cl.Global(128), numbered(128))))
		}
	},
	"keeps reservations whole and in order": func(t *testing.T, u pipeUser) {
		for _, length := range []int{8, 320} {
			u := u.withPipe(packetSize, 3*length+5)
			for range 2 {
				put := moved(u.run("put_run", cl.Global(16), numbered(16*length), cl.Value(uint32(length))))
				require.Len(t, put, 3*length)
				taken := u.run("take_by_group", cl.Global(4*length).In(8), numbered(4*length))
				assert.Equal(t, put, moved(taken))
				for group := range slices.Chunk(taken, 8) {
					assert.True(t, slices.IsSorted(group) && (group[7] == -1 || group[7]-group[0] == 7), "%v", group)
				}
			}
		}
	},
	"refuses packets that are larger than its own": func(t *testing.T, u pipeUser) {
		assert.Empty(t, moved(u.withPipe(packetSize/2, 100).run("put", cl.Global(100), numbered(100))))
	},
}

func TestPipes(t *testing.T) {
	for name, build := range map[string]func(*testing.T, *harness.Session) cl.Program{
		"source": func(_ *testing.T, s *harness.Session) cl.Program { return s.Program(pipeKernels, "-cl-std=CL2.0") },
		"SPIR-V": func(t *testing.T, s *harness.Session) cl.Program {
			return programOfIL(s, translated(t, pipeKernels, "-cl-std=CL2.0", "-O1"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := harness.Open(t)
			u := pipeUser{Session: s, program: build(t, s)}
			for name, check := range pipeChecks {
				t.Run(name, func(t *testing.T) { check(t, u) })
			}
		})
	}
}

func TestSubgroupsReservePackets(t *testing.T) {
	s := harness.Open(t)
	u := pipeUser{Session: s, program: s.Program(pipeKernels+`
		kernel void put_by_subgroup(write_only pipe packet p, global int *data) {
			packet next = packed(data[get_global_id(0)]);
			reserve_id_t id = sub_group_reserve_write_pipe(p, get_sub_group_size());
			write_pipe(p, id, get_sub_group_local_id(), &next);
			sub_group_commit_write_pipe(p, id);
		}`, "-cl-std=CL3.0")}.withPipe(packetSize, 100)
	u.run("put_by_subgroup", cl.Global(100).In(50), numbered(100))
	assert.Equal(t, numbered(100), moved(u.run("take", cl.Global(101), numbered(101))))
}

func TestPipeIsAnOrdinaryName(t *testing.T) {
	s := harness.Open(t)
	out := harness.Zeros[int32](s, 1)
	s.Launch(s.Kernel("kernel void k(global int *out) { const int pipe = 3; *out = pipe * 2; }", "-cl-std=CL3.0"), cl.Global(1), out)
	assert.Equal(t, []int32{6}, harness.Read[int32](s, out))
}
