// Each kernel runs as two groups of 64. o has 128 zeros, in the numbers from 0 to 127, and l room for 64.
// A line that must be reported ends with the kind of its bug, and the variable.
#define KERNEL(name) kernel void name(global int *o, global int *in, local int *l)
#define G get_global_id(0)
#define L get_local_id(0)

KERNEL(write_past_end) {
  o[G + 1] = 1; // out-of-bounds o
}

KERNEL(read_before_start) {
  o[G] = in[(int)G - 1]; // out-of-bounds in
}

KERNEL(far_outside) {
  o[G << 32] = 1; // out-of-bounds o
}

KERNEL(vector_straddles_end) {
  o[G] = vload4(0, in + G).w; // out-of-bounds in
}

KERNEL(atomic_outside) {
  atomic_inc(&o[in[G] + 1]); // out-of-bounds o
}

KERNEL(chosen_pointer) {
  global int *p = G & 1 ? in + 1 : o;
  o[G] = 2 * *(p + G); // out-of-bounds in
}

KERNEL(local_argument) {
  l[L + 1] = 1; // out-of-bounds l
}

KERNEL(local_into_neighbour) {
  local int a[64], b[64];
  a[L] = b[L] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  o[G] = b[L];
  o[G] += a[L + 1]; // out-of-bounds a
}

int element(int *p, int i) {
  return p[i]; // out-of-bounds a
}

KERNEL(private_in_callee) {
  int a[4] = {in[0], in[1], in[2], in[3]};
  o[G] = element(a, in[G] % 5);
}

KERNEL(private_unrolled) {
  int a[4];
  for (int i = 0; i <= 4; i++)
    a[i] = in[i]; // out-of-bounds a
  o[G] = a[in[G] & 3];
}

KERNEL(row_of_matrix) {
  int m[4][4] = {{1}};
  o[G] = m[1][in[G] % 5]; // out-of-bounds m
}

constant int table[4] = {1, 2, 3, 4};

KERNEL(constant_table) {
  o[G] = table[in[G] % 5]; // out-of-bounds table
}

KERNEL(endless_search) {
  int i = 0;
  while (in[i] != 1000) // out-of-bounds in
    i++;
  o[G] = i;
}

KERNEL(no_barrier) {
  l[L] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  l[L] = L; // data-race l
  o[G] = l[63 - L]; // data-race l
}

KERNEL(no_second_barrier) {
  int sum = 0;
  for (int i = 0; i < in[3]; i++) {
    l[L] = L + i; // data-race l
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += l[63 - L]; // data-race l
  }
  o[G] = sum;
}

KERNEL(wrong_fence) {
  o[G] = G; // data-race o
  barrier(CLK_LOCAL_MEM_FENCE);
  in[G] = o[G ^ 1]; // data-race o
}

KERNEL(all_write_one_place) {
  o[0] = G; // data-race o
}

KERNEL(two_groups_write) {
  if (L == 0)
    o[0] = G; // data-race o
}

KERNEL(barrier_between_groups) {
  o[G] = 1; // data-race o
  barrier(CLK_GLOBAL_MEM_FENCE);
  in[G] = o[127 - G]; // data-race o
}

KERNEL(plain_read_of_counter) {
  atomic_inc(o); // data-race o
  in[G] = o[0]; // data-race o
}

KERNEL(byte_within_word) {
  if (G == 0)
    ((global char *)o)[6] = 1; // data-race o
  if (G == 1)
    in[0] = o[1]; // data-race o
}

KERNEL(copy_not_awaited) {
  l[L] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t e = async_work_group_copy(l, in, 64, 0); // data-race l
  o[G] = l[63 - L]; // data-race l
  wait_group_events(1, &e);
}

KERNEL(half_is_set) {
  if (L & 1)
    l[L] = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  o[G] = l[63 - L]; // unset-read l
}

KERNEL(set_only_by_first_group) {
  local int t[64];
  if (get_group_id(0) == 0)
    t[L] = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  o[G] = t[63 - L]; // unset-read t
}

KERNEL(histogram_not_cleared) {
  atomic_inc(&l[in[G] & 7]); // unset-read l
  barrier(CLK_LOCAL_MEM_FENCE);
  o[G] = l[L & 7];
}

KERNEL(barrier_in_branch) {
  if (L < 13)
    barrier(CLK_LOCAL_MEM_FENCE); // divergent-barrier
  o[G] = 1;
}

KERNEL(early_return) {
  if (G >= in[100])
    return;
  barrier(CLK_LOCAL_MEM_FENCE); // divergent-barrier
  o[G] = 1;
}

KERNEL(uneven_loop) {
  for (int i = L; i < in[100]; i += 64)
    barrier(CLK_LOCAL_MEM_FENCE); // divergent-barrier
  o[G] = 1;
}

KERNEL(two_barriers) {
  if (L & 1) {
    o[G] = 1;
    barrier(CLK_LOCAL_MEM_FENCE); // divergent-barrier
  } else {
    barrier(CLK_LOCAL_MEM_FENCE); // divergent-barrier
    o[G] = 2;
  }
}
