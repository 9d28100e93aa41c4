// Turnip ends the process if such kernels have groups larger than their CL_KERNEL_WORK_GROUP_SIZE.
#define IF(inner) if (data[i] > data[i + 1]) { inner atomic_inc(data); } else { atomic_dec(data + i); } atomic_xor(data + i, 3);
#define LOOP(inner) while (data[i] > data[i + 1]) { if (atomic_inc(data) & 1) continue; inner } atomic_xor(data + i, 3);
#define IF_2(inner) IF(IF(inner))
#define IF_8(inner) IF_2(IF_2(IF_2(IF_2(inner))))
#define LOOP_4(inner) LOOP(LOOP(LOOP(LOOP(inner))))

#define KERNEL(name, body)                       \
  kernel void name(global volatile int *data) {  \
    int i = get_global_id(0);                    \
    body;                                        \
    barrier(CLK_GLOBAL_MEM_FENCE);               \
    data[i] += data[i + 1];                      \
  }

KERNEL(ifs_12, IF_8(IF_2(IF_2())))
KERNEL(ifs_18, IF_8(IF_8(IF_2())))
KERNEL(ifs_34, IF_8(IF_8(IF_8(IF_8(IF_2())))))
KERNEL(loops_12, LOOP_4(LOOP_4(LOOP_4())))

// Unrolled, each iteration would nest in the one before.
KERNEL(breaks, for (int k = 0; k < 30; k++) { if (data[i + k] == k) { atomic_add(data, k); break; } })
