kernel void increment(global uint *x) { x[get_global_id(0)]++; }
