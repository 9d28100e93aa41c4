// Options: -cl-std=CL3.0
typedef struct { char tag; float4 value; } packet;

int forward(read_only pipe packet in, write_only pipe packet out) {
  packet p;
  return read_pipe(in, &p) || write_pipe(out, &p);
}

kernel void accepted(pipe packet in, write_only pipe packet out, write_only pipe int numbers, global const int *from) {
  local reserve_id_t shared;
  reserve_id_t id = CLK_NULL_RESERVE_ID;
  shared = id = work_group_reserve_write_pipe(numbers, get_pipe_max_packets(numbers) - get_pipe_num_packets(in));
  if (is_valid_reserve_id(id))
    write_pipe(numbers, id, forward(in, out), from);
  work_group_commit_write_pipe(numbers, shared);
}

void both(read_write pipe int p); // ERROR 'read_write' cannot be used for a pipe
void pointed(read_only pipe int p) { &p; } // ERROR invalid argument type
kernel void reserved(reserve_id_t id) {} // ERROR cannot be used as the type of a kernel parameter

void misused(read_only pipe int in, read_only pipe int other, write_only pipe int out, read_only pipe float reals) {
  int x;
  float y;
  pipe int own; // ERROR can only be used as a function parameter
  in = other; // ERROR is not assignable
  read_pipe(out, &x); // ERROR cannot take a first argument of type '__write_only pipe int'
  write_pipe(x, &x); // ERROR cannot take a first argument of type 'int'
  read_pipe(in, &y); // ERROR invalid argument type to function 'read_pipe'
  read_pipe(in, x); // ERROR invalid argument type to function 'read_pipe'
  read_pipe(in); // ERROR wrong number of arguments
  read_pipe(in, 1, 0, &x); // ERROR incompatible types
  reserve_read_pipe(out, 1); // ERROR no matching function
  misused(reals, other, out, reals); // ERROR incompatible types
}
