// These run as those of bugs.cl do.
#define KERNEL(name) kernel void name(global int *o, global int *in, local int *l)
#define G get_global_id(0)
#define L get_local_id(0)

KERNEL(exchange_in_subgroup_is_right) {
  int first = get_sub_group_id() * get_max_sub_group_size();
  l[first + get_sub_group_local_id()] = L;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  o[G] = l[first];
}

KERNEL(one_subgroup_waits_is_right) {
  if (get_sub_group_id() == 0)
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  o[G] = sub_group_reduce_add(1);
}

KERNEL(collective_is_right) { o[G] = work_group_scan_inclusive_add(in[G]) + work_group_broadcast(in[G], 3); }

KERNEL(subgroup_barrier_for_group) {
  l[L] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  l[L] = L; // data-race l
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  o[G] = l[63 - L]; // data-race l
}

KERNEL(collective_in_branch) {
  if (L < 13)
    o[G] = work_group_reduce_add(1); // divergent-barrier
}
