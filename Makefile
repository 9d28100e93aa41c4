# `make help` lists the targets. Further ones are in mk/*.mk.

GO      ?= go
BUILD   := build
VERSION ?= 0.1.0

# One flag set for builds and tests lets them share Go's build cache.
export GOFLAGS += -trimpath -buildvcs=false

LIBRARY := $(BUILD)/libscoria.so
TOOL    := $(BUILD)/scoria
ICD     := $(BUILD)/vendors/scoria.icd
EXPORTS := icd_export/exports.map

LIBCLC_DIR ?= /usr/lib/clc
LIBCLC     := compiler/builtins/libclc/spirv64-mesa3d-.spv

# Go's preemption signal would interrupt the host's system calls, and hang a host written in Go.
# And a host's bad pointer deserves an error code, not the end of the process.
LIBRARY_LDFLAGS = -X=runtime.godebugDefault=asyncpreemptoff=1,invalidptr=0 -X=scoria/frontend.Version=$(VERSION)
LIBRARY_EXTLDFLAGS = -Wl,--version-script=$(CURDIR)/$(EXPORTS)
TOOL_LDFLAGS = -X=main.version=$(VERSION)

# $(call build-library,OUTPUT[,GO LINKER FLAGS[,C LINKER FLAGS[,BUILD FLAGS]]])
# Only the linker is told c-shared; pie compiles the same code. Given c-shared itself, the go command
# compiles all C code again on every build, in search of a header that we do not use.
build-library = $(GO) build $(4) -buildmode=pie -o $(1) \
	-ldflags='-buildmode=c-shared $(LIBRARY_LDFLAGS) $(2) -extldflags "$(LIBRARY_EXTLDFLAGS) $(3)"' ./icd_export

# $(call link-drop-in,FOLDER) gives the library in FOLDER the loader's names too.
link-drop-in = mkdir -p "$(1)/drop-in" && for name in libOpenCL.so libOpenCL.so.1; do \
	ln -sf ../libscoria.so "$(1)/drop-in/$$name"; done

.PHONY: all lib tool libclc clean help
all: lib tool ## build the library, its ICD file and the scoria tool

# Go knows what is stale, except for the version script.
lib: $(LIBCLC) ## build only the library and its ICD file
	@if [ $(EXPORTS) -nt $(LIBRARY) ]; then rm -f $(LIBRARY); fi
	$(call build-library,$(LIBRARY))
	@mkdir -p $(dir $(ICD))
	@echo "$(abspath $(LIBRARY))" > $(ICD)
	@$(call link-drop-in,$(BUILD))

tool: $(LIBCLC) ## build only the scoria tool
	$(GO) build -ldflags='$(TOOL_LDFLAGS)' -o $(TOOL) ./cmd/scoria

libclc: $(LIBCLC)

$(LIBCLC): $(wildcard $(LIBCLC_DIR)/$(notdir $(LIBCLC)))
	@test -f $(LIBCLC_DIR)/$(@F) || { echo "$(LIBCLC_DIR)/$(@F) is missing: run 'make deps', or set LIBCLC_DIR" >&2; exit 1; }
	install -D -m 644 $(LIBCLC_DIR)/$(@F) $@

clean: ## remove everything that was built
	rm -rf $(BUILD) dist $(LIBCLC)

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-20s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

include $(wildcard mk/*.mk)
