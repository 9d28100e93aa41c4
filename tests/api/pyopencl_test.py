"""PyOpenCL's generated kernels against NumPy. Run with `make test-pyopencl`."""

import unittest

import numpy as np
import pyopencl as cl
import pyopencl.algorithm
import pyopencl.array as cla
import pyopencl.clmath
import pyopencl.clrandom
import pyopencl.scan
from numpy.testing import assert_allclose, assert_array_equal

# Odd, so that no work-group size divides it, and large enough for several groups.
SIZE = 100_003


class Test(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        (platform,) = [p for p in cl.get_platforms() if p.name == "Scoria"]
        cls.device = platform.get_devices()[0]
        cls.context = cl.Context([cls.device])
        cls.queue = cl.CommandQueue(cls.context)

    def setUp(self):
        self.rng = np.random.default_rng(1)

    def sample(self, dtype, low=1, high=100):
        """Returns the same random array on the host and on the device."""
        if dtype == np.float64 and "cl_khr_fp64" not in self.device.extensions:
            self.skipTest("the device has no doubles")
        host = self.rng.uniform(low, high, SIZE).astype(dtype)
        return host, cla.to_device(self.queue, host)

    def test_integer_arithmetic(self):
        for dtype in (np.int8, np.uint16, np.int32, np.int64):
            with self.subTest(dtype=dtype):
                (a, x), (b, y) = self.sample(dtype), self.sample(dtype)
                assert_array_equal(((x * y - x) ^ y).get(), (a * b - a) ^ b)
                assert_array_equal((x < y).get(), a < b)

    def test_float_arithmetic(self):
        for dtype, tolerance in ((np.float32, 1e-5), (np.float64, 1e-13)):
            with self.subTest(dtype=dtype):
                (a, x), (b, y) = self.sample(dtype), self.sample(dtype)
                assert_allclose((2 * x + x / y).get(), 2 * a + a / b, tolerance)
                assert_allclose(cl.clmath.log(cl.clmath.sqrt(x) + 1).get(), np.log(np.sqrt(a) + 1), tolerance)

    def test_complex_arithmetic(self):
        a = (self.sample(np.float32)[0] + 1j * self.sample(np.float32)[0]).astype(np.complex64)
        x = cla.to_device(self.queue, a)
        assert_allclose((x * x / x.conj()).get(), a * a / a.conj(), 1e-5)

    def test_indexing(self):
        a, x = self.sample(np.float32)
        order = self.rng.permutation(SIZE).astype(np.int32)
        assert_array_equal(cla.take(x, cla.to_device(self.queue, order)).get(), a[order])
        assert_array_equal((x[3:] + x[:-3]).get(), a[3:] + a[:-3])

    def test_reductions(self):
        for dtype in (np.int32, np.int64, np.float32, np.float64):
            with self.subTest(dtype=dtype):
                (a, x), (b, y) = self.sample(dtype), self.sample(dtype)
                tolerance = 1e-5 if np.issubdtype(dtype, np.floating) else 0
                assert_allclose(cla.sum(x).get(), a.sum(dtype=np.float64), tolerance)
                assert_allclose(cla.dot(x, y).get(), a.astype(np.float64) @ b, tolerance)
                self.assertEqual(cla.max(x).get(), a.max())
                self.assertEqual(cla.min(x).get(), a.min())

    def test_scans(self):
        for dtype in (np.int32, np.int64):
            with self.subTest(dtype=dtype):
                a, x = self.sample(dtype)
                assert_array_equal(cla.cumsum(x).get(), a.cumsum())
                cl.scan.ExclusiveScanKernel(self.context, dtype, "a+b", "0")(x)
                assert_array_equal(x.get(), a.cumsum() - a)

    def test_copy_if(self):
        a, x = self.sample(np.int32)
        selected, count, _ = cl.algorithm.copy_if(x, "ary[i] % 3 == 0")
        assert_array_equal(selected.get()[: count.get()], a[a % 3 == 0])

    def test_radix_sort(self):
        a, x = self.sample(np.int32, 0, 1 << 16)
        sort = cl.algorithm.RadixSort(self.context, "int *keys", key_expr="keys[i]", sort_arg_names=["keys"])
        (result,), _ = sort(x, key_bits=16)
        assert_array_equal(result.get(), np.sort(a))

    def test_linked_list_in_shared_memory(self):
        # Python's heap lies where some drivers put device addresses, so grow it first.
        ballast = [bytes(1000) for _ in range(300_000)]
        nodes = cl.SVM(cl.csvm_empty(self.context, (SIZE, 2), np.uint64))
        order = self.rng.permutation(SIZE)
        with nodes.map_rw(self.queue) as array:
            array[order, 0] = np.append(array.ctypes.data + 16 * order[1:], 0)
            array[order, 1] = np.arange(SIZE)
        source = """
            typedef struct Node { global struct Node *next; ulong rank; } Node;
            kernel void step(global Node *nodes, global long *gap) {
                Node n = nodes[get_global_id(0)];
                gap[get_global_id(0)] = n.next ? n.next->rank - n.rank : -1;
            }"""
        gaps = cla.empty(self.queue, SIZE, np.int64)
        cl.Program(self.context, source).build().step(self.queue, (SIZE,), None, nodes, gaps.data)
        assert_array_equal(gaps.get()[order], [1] * (SIZE - 1) + [-1])
        del ballast

    def test_random_numbers(self):
        a = cl.clrandom.PhiloxGenerator(self.context, seed=1).uniform(self.queue, SIZE, np.float32).get()
        counts, _ = np.histogram(a, bins=10, range=(0, 1))
        assert_allclose(counts, SIZE / 10, 0.05)


if __name__ == "__main__":
    unittest.main()
