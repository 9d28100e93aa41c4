# Conformance runs. VK_DRIVER_FILES chooses the Vulkan driver; the expectations are those of lavapipe 26.2.

EXPECT ?= conformance/expectations/lavapipe-26.2.txt
SUBSET ?= quick
CONFORMANCE_OUT := $(BUILD)/conformance
RUN_CONFORMANCE = $(TOOL) conformance --expect $(EXPECT) $(CONFORMANCE_FLAGS)

.PHONY: conformance conformance-profiles conformance-piglit conformance-record conformance-results need-cts
need-cts:
	@test -n "$(CTS)" || { echo "Name a build folder of the OpenCL CTS: make $(MAKECMDGOALS) CTS=FOLDER" >&2; exit 1; }

conformance: need-cts all ## run a SUBSET, quick by default, of the CTS that is built in CTS=FOLDER
	$(RUN_CONFORMANCE) --cts "$(CTS)" --subset $(SUBSET) --out $(CONFORMANCE_OUT)/cts

conformance-profiles: need-cts all ## run the smoke and images subsets of that CTS under every profile
	scripts/conformance-profiles $(TOOL) "$(CTS)" $(CONFORMANCE_OUT)/profiles $(CONFORMANCE_FLAGS)

conformance-piglit: all ## run all of piglit's cl profile
	$(RUN_CONFORMANCE) --piglit --subset full --timeout 2m --out $(CONFORMANCE_OUT)/piglit

conformance-record: ## publish the last runs in conformance/results and docs/conformance.md
	$(GO) run ./conformance/record piglit=$(CONFORMANCE_OUT)/piglit/results.json cts=$(CONFORMANCE_OUT)/cts/results.json

# Failures are published too; the last step is what complains about them.
conformance-results: need-cts ## the three targets above in turn, with the wimpy subset
	rm -f $(CONFORMANCE_OUT)/*/results.json
	-@$(MAKE) --no-print-directory -j1 -k conformance-piglit conformance SUBSET=wimpy
	@$(MAKE) --no-print-directory conformance-record
