SOAK_COMMANDS ?= 1000000
RACE_ARCHIVE  := $(abspath $(BUILD))/race/libscoria.a

.PHONY: soak soak-plain soak-race bench-growth
SOAK = $(GO_TEST) -timeout 0 -v ./tests/soak -run '^TestSoak$$' -soak $(SOAK_COMMANDS)

soak: soak-plain soak-race ## run 16 threads of mixed commands, without and with the race detector, and check that nothing grows

soak-plain: lib
	$(SOAK)

# The race detector cannot work in a shared library, so the host is linked with an archive.
# Handles are integers that become pointers, which the detector's pointer checks would refuse.
soak-race: lib
	$(GO) build -tags=library -race -gcflags=all=-d=checkptr=0 -buildmode=c-archive -o $(RACE_ARCHIVE) -ldflags='$(LIBRARY_LDFLAGS)' ./icd_export
	GORACE=halt_on_error=1 $(SOAK) -soak-archive $(RACE_ARCHIVE)

bench-growth: lib ## measure what ten times the source, commands or buffers costs
	SCORIA_TEST_LAYERS=off $(GO_TEST) ./tests/soak -run '^$$' -bench Growth -benchtime 3x
