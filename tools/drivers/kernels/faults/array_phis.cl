// The inner loop does not write the array, and has branches that join both before and after its exit.
kernel void array_phis(global int *data, int rounds) {
  int i = get_global_id(0);
  int table[8];
  for (int k = 0; k < 8; k++) table[k] = data[i + k];
  for (int round = 0; round < rounds; round++) {
    for (int step = 0;; step++) {
      if (data[i + step] > 0) atomic_inc(data);
      if (data[i] == step) break;
      if (data[i + step] > 9) atomic_dec(data);
      data[i + 1] += table[step & 7];
    }
  }
}
