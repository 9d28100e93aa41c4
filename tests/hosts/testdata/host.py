# Python computes in shared memory, is called back, and exits with its objects alive.
import sys
import threading

try:
    import numpy as np
    import pyopencl as cl
except ImportError:
    sys.exit(77)

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
if not context.devices[0].svm_capabilities:
    sys.exit(77)
queue = cl.CommandQueue(context)
shared = cl.SVM(cl.csvm_empty(context, 4, np.int32))
with shared.map_rw(queue) as values:
    values[:] = range(4)
program = cl.Program(context, "kernel void twice(global int *p) { p[get_global_id(0)] *= 2; }").build()
called = threading.Event()
program.twice(queue, (4,), None, shared).set_callback(cl.command_execution_status.COMPLETE, lambda _: called.set())
assert called.wait(30)
with shared.map_ro(queue) as values:
    assert list(values) == [0, 2, 4, 6], values
