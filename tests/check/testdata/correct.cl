// These run as those of bugs.cl do. None may be reported, and each leaves o as it does without checks.
#define KERNEL(name) kernel void name(global int *o, global int *in, local int *l)
#define G get_global_id(0)
#define L get_local_id(0)

KERNEL(reduction) {
  l[L] = in[G];
  for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (L < step)
      l[L] += l[L + step];
  }
  if (L == 0)
    o[get_group_id(0)] = l[0];
}

KERNEL(histogram) {
  if (L < 8)
    l[L] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&l[in[G] % 8]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (L < 8)
    atomic_add(&o[L], l[L]);
}

KERNEL(exchange_in_global_memory) {
  o[G] = G;
  barrier(CLK_GLOBAL_MEM_FENCE);
  int other = o[G ^ 63];
  barrier(CLK_GLOBAL_MEM_FENCE);
  o[G] = other;
}

KERNEL(same_flag) {
  if (in[G] > 10)
    o[0] = 1;
}

KERNEL(neighbouring_bytes) { ((global uchar *)o)[G] = G; }

KERNEL(one_group_leaves) {
  if (get_group_id(0) == 1)
    return;
  l[L] = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  o[G] = l[63 - L];
}

KERNEL(pointer_past_end) {
  int sum = 0;
  for (global int *p = in + 128; p != in + 120;)
    sum += *--p;
  o[G] = sum + (in - 1000)[1000 + G];
}

KERNEL(guarded_read) { o[G] = G > 0 && G < 127 ? in[G - 1] + in[G + 1] : -1; }

KERNEL(padded_struct) {
  typedef struct { char c; int i; } Padded;
  local Padded p[64];
  p[L].c = 1;
  p[L].i = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  Padded copy = p[63 - L];
  o[G] = copy.c + copy.i;
}

KERNEL(some_lanes) {
  local int4 v[64];
  v[L].x = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  o[G] = v[63 - L].x;
}

KERNEL(lane_set_as_clang_does) {
  local int4 v[64];
  local int4 *p = v + L;
  int4 whole = *p;
  whole.y = L;
  *p = whole;
  barrier(CLK_LOCAL_MEM_FENCE);
  o[G] = v[63 - L].y;
}

KERNEL(three_lanes) {
  if (G < 42)
    vstore3(vload3(G, in) + 1, G, o);
}

KERNEL(copies) {
  event_t e = async_work_group_copy(l, in + 64 * get_group_id(0), 64, 0);
  wait_group_events(1, &e);
  int x = l[63 - L];
  barrier(CLK_LOCAL_MEM_FENCE);
  l[L] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
  e = async_work_group_copy(o + 64 * get_group_id(0), l, 64, 0);
  wait_group_events(1, &e);
}

KERNEL(compare_and_swap) {
  volatile global int *p = o;
  int old;
  do
    old = *p;
  while (atomic_cmpxchg(p, old, old + in[G]) != old);
}

KERNEL(last_group_adds) {
  if (L != 0)
    return;
  o[2 + get_group_id(0)] = in[G] + 1;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  if (atomic_inc(o) == 1) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    o[1] = o[2] + o[3];
  }
}

KERNEL(library_tables) {
  int exponent;
  o[G] = (int)(8 * frexp(sin(1e10f * in[G]), &exponent)) + exponent;
}
