.PHONY: test-corpus test-torture test-pyopencl
test-corpus: $(LIBCLC) ## compare the OpenCL C front end with clang over all of piglit, darktable and hashcat
	$(GO) test ./compiler/openclc -count=1 -timeout=0 -run='^TestCorpus$$' -corpus

test-torture: lib ## run as kernels the tests in GCC_TESTS=gcc/testsuite, and programs of the Csmith under CSMITH=/usr
	$(GO) run ./tools/torture -library $(LIBRARY) -folder $(BUILD)/torture -gcc "$(GCC_TESTS)" -csmith "$(CSMITH)" $(TORTURE_FLAGS)

test-pyopencl: lib ## check PyOpenCL's arrays, reductions, scans and sorts against NumPy
	@scripts/install-packages python3-pyopencl python3-mako
	OCL_ICD_VENDORS=$(abspath $(dir $(ICD)))/ PYOPENCL_NO_CACHE=1 /usr/bin/python3 tests/api/pyopencl_test.py -v
