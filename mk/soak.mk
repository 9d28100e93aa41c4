SOAK_COMMANDS ?= 1000000

.PHONY: soak
soak: lib ## run 16 threads of mixed commands, and check that memory and threads stay flat
	$(GO_TEST) -timeout 0 -v ./tests -run '^TestSoak$$' -soak $(SOAK_COMMANDS)
