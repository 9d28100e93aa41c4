FIRST ?= 0
PROGRAMS ?= 1000

.PHONY: test-random
test-random: lib ## run PROGRAMS random kernels from the seed FIRST, on the default and the minimal profile
	for profile in "" minimal; do \
		SCORIA_PROFILE=$$profile $(GO) test ./tests/random -count=1 -timeout=0 -run='^TestRandomPrograms$$' \
			-first=$(FIRST) -programs=$(PROGRAMS) -reduce=5m || exit; \
	done
