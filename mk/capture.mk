FUZZTIME ?= 10m

.PHONY: fuzz-capture
fuzz-capture: ## fuzz the reader of captures for FUZZTIME
	$(GO) test ./internal/capture -run='^$$' -fuzz='^FuzzCapture$$' -fuzztime=$(FUZZTIME)
