// Adds to a record in global memory in every iteration, as many scientific programs do.
typedef struct { float potential, x, y, z; } force;

kernel void accumulate(global force *forces, global const float *charges, int count) {
    int i = get_global_id(0);
    forces[i] = (force){i % 8, 0, 0, 0};
    for (int j = 0; j < count; j++) {
        forces[i].potential += charges[j];
        forces[i].x += 2 * charges[j];
        forces[i].y += 3 * charges[j];
        forces[i].z += 4 * charges[j];
    }
}
