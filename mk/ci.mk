# The checks that CI adds to `make test`. They expect Debian 12's packages and its lavapipe.

SKIPS      := $(BUILD)/skips
CHECKED_GO_TEST = SCORIA_TEST_LIBRARY=$(abspath $(LIBRARY)) $(SKIPS) .ci/skips.txt $(GO) test -json -count=1
REGENERATED := $(BUILD)/regenerated

.PHONY: ci-test test-race check-generated
ci-test: test-deps $(LIBCLC) ## run `make test` and the race detector, and fail on a skip that .ci/skips.txt does not list
	$(GO) build -o $(SKIPS) ./tools/skips
	@$(MAKE) --no-print-directory -j1 test test-race GO_TEST='$(CHECKED_GO_TEST)'

# The detector makes sync.Pool drop items, so launches allocate. It is slow on large copies, so only those that threads share are run.
test-race: $(LIBCLC) ## run the runtime's own tests under the race detector
	$(GO_TEST) -race -vet=off -short -skip 'DoNotAllocate|TestLargeTransfersAndFills/^profile=(minimal)?$$' ./backend/... ./frontend ./icd_export

# What comes from Khronos's cl.xml is left out, since Debian does not have that file.
check-generated: $(LIBCLC) ## regenerate files in a copy of the tree, and fail if any differs
	rm -rf $(REGENERATED) && mkdir -p $(REGENERATED)
	tar -c --exclude=./.git --exclude=./build --exclude=./dist . | tar -x -C $(REGENERATED)
	$(GO) -C $(REGENERATED) generate -skip 'apigen|OPENCL_REGISTRY' ./...
	@diff -r -x .git -x build -x dist . $(REGENERATED) || { echo "Generated files are stale: run 'go generate' in their packages." >&2; exit 1; }
	@rm -rf $(REGENERATED)
