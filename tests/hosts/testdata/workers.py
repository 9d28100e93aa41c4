# Python lists the platforms, and then forks a pool whose workers compute.
import multiprocessing
import sys

try:
    import numpy as np
    import pyopencl as cl
except ImportError:
    sys.exit(77)


def square(number):
    platform = next(p for p in cl.get_platforms() if p.name == "Scoria")
    context = cl.Context(platform.get_devices()[:1])
    queue = cl.CommandQueue(context)
    result = np.zeros(1, np.int32)
    buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, result.nbytes)
    program = cl.Program(context, "kernel void k(global int *p, int n) { *p = n * n; }").build()
    program.k(queue, (1,), None, buffer, np.int32(number))
    cl.enqueue_copy(queue, result, buffer)
    return int(result[0])


assert all(p.extensions and p.profile and p.version for p in cl.get_platforms())
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(square, [2, 3]) == [4, 9]
assert square(4) == 16
