FUZZTIME ?= 10m

# $(call fuzz,PACKAGE:TARGET ...)
fuzz = for target in $(1); do \
	$(GO) test ./$${target%:*} -run='^$$' -fuzz="^Fuzz$${target\#*:}$$" -fuzztime=$(FUZZTIME) -fuzzminimizetime=3s || exit; done

.PHONY: fuzz fuzz-openclc fuzz-programs fuzz-capture fuzz-printf fuzz-profile fuzz-trace fuzz-check fuzz-shrink
fuzz: fuzz-openclc fuzz-programs fuzz-capture fuzz-printf fuzz-profile fuzz-trace fuzz-check fuzz-shrink ## run every fuzz target for FUZZTIME

fuzz-openclc: $(LIBCLC) ## fuzz the preprocessor, the parser and the checker
	$(call fuzz,$(addprefix compiler/openclc:,Preprocess Parse Compile))

fuzz-programs: $(LIBCLC) ## fuzz build options, binaries, SPIR-V and clspv's reflection
	$(call fuzz,compiler:Options compiler:Binary compiler/spirv:Module compiler/spirv:Lowering compiler/clspv:Reflection)

fuzz-capture: ## fuzz the reader of captures
	$(call fuzz,internal/capture:Capture)

fuzz-printf: ## fuzz printf's formats and buffers
	$(call fuzz,backend/vk/printf:Decode)

fuzz-profile: ## fuzz the reader of device reports
	$(call fuzz,backend/vk/profile:Report)

fuzz-trace: ## fuzz the search for the end of a timeline
	$(call fuzz,internal/trace:End)

fuzz-check: $(LIBCLC) ## fuzz the readers of what checked kernels report, and of the lines that they quote
	$(call fuzz,backend/vk/check:Read internal/checklog:Reader compiler:QuotePlaces)

fuzz-shrink: $(LIBCLC) ## fuzz the shrinker's parser, and the reader of what a dying driver prints
	$(call fuzz,tools/shrink:Source tools/fuzz:Symptom)
