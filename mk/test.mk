# The demo, the tests and the linter. `make demo` and `make test` install what they need.

BUILD_PACKAGES := gcc g++ libc6-dev opencl-c-headers libvulkan-dev spirv-tools libclc-15
RUN_PACKAGES   := libvulkan1 mesa-vulkan-drivers ocl-icd-libopencl1 ocl-icd-opencl-dev
TEST_PACKAGES  := vulkan-validationlayers piglit clinfo clang-15 llvm-spirv-15 spirv-headers pocl-opencl-icd libgc1

GOLANGCI_LINT ?= golangci-lint
GO_TEST       := SCORIA_TEST_LIBRARY=$(abspath $(LIBRARY)) $(GO) test -count=1
LAVAPIPE      := /usr/share/vulkan/icd.d/lvp_icd.$(shell uname -m).json

.PHONY: deps test-deps demo test test-go test-profiles test-workarounds test-truncation test-piglit lint
deps: ## install the Debian packages that building and running need
	@scripts/install-packages $(BUILD_PACKAGES) $(RUN_PACKAGES)

test-deps:
	@scripts/install-packages $(BUILD_PACKAGES) $(RUN_PACKAGES) $(TEST_PACKAGES)

demo: deps ## build, then run a checked computation through the system's OpenCL loader
	@$(MAKE) --no-print-directory all
	$(CC) -O2 -Wall -o $(BUILD)/matmul examples/matmul/matmul.c -lOpenCL
	OCL_ICD_VENDORS=$(abspath $(dir $(ICD)))/ $(BUILD)/matmul

test: test-deps ## run the five kinds of test below
	@$(MAKE) --no-print-directory -j1 test-go test-profiles test-workarounds test-truncation test-piglit

test-go: all ## run the Go tests
	$(GO_TEST) ./...

# The discrete profile does not change the code of built-in functions or random programs.
test-profiles: lib ## run the end-to-end tests as other classes of device
	SCORIA_PROFILE=minimal $(GO_TEST) ./tests/...
	SCORIA_PROFILE=discrete $(GO_TEST) ./tests/api ./tests/codegen ./tests/hosting ./tests/soak

test-workarounds: lib ## run the tests of kernels with every workaround on
	SCORIA_FEATURES=+workarounds $(GO_TEST) ./tests/...

# Emulated truncation is slow to compile, so this leaves out the types and tests that it does not bear on.
test-truncation: lib ## run the tests of float maths as a device that rounds toward zero
	SCORIA_FEATURES=+imitate-truncation,-special-values $(GO_TEST) ./tests/builtins \
		-run 'AsReported|FMA|Conversions|StoreHalf|ExactMaths|Remainders|Prescribed|Sweeps/^(float|int|ulong)$$'

# Expectations belong to one Vulkan driver, so this runs on Debian's lavapipe even beside a GPU.
test-piglit: all ## run piglit's smoke subset against its expectations
	VK_DRIVER_FILES=$(LAVAPIPE) $(TOOL) conformance --piglit --subset smoke --restart --quiet \
		--expect conformance/expectations/lavapipe-22.3.txt --out $(BUILD)/piglit-smoke

# The linter follows paths in its cache and in cgo's output, so checkouts must share neither, as with -trimpath they would.
lint: $(LIBCLC) ## run go vet and golangci-lint
	$(GO) vet ./...
	GOFLAGS=-buildvcs=false GOLANGCI_LINT_CACHE=$(abspath $(BUILD))/lint-cache $(GOLANGCI_LINT) run ./...
