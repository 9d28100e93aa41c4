# `make help` lists the targets. Further ones are in mk/*.mk.

GO      ?= go
BUILD   := build
VERSION := $(shell sed -n 's/^var Number = "\(.*\)"$$/\1/p' internal/version/version.go)

# One flag set for builds and tests lets them share Go's build cache.
export GOFLAGS += -trimpath -buildvcs=false

LIBRARY := $(BUILD)/libscoria.so
TOOL    := $(BUILD)/scoria
ICD     := $(BUILD)/vendors/scoria.icd
EXPORTS := icd_export/exports.map

LIBCLC_DIR ?= /usr/lib/clc
LIBCLC     := compiler/builtins/libclc/spirv64-mesa3d-.spv

# -E names the library's constructor, which would otherwise start Go. It refers to variables of Go's runtime.
LIBRARY_LDFLAGS = -E=scoria/icd_export/entry.Load -checklinkname=0
# On musl a thread's stack is 128 KiB, too little for a Vulkan driver's compiler, unless a library asks for more.
LIBRARY_EXTLDFLAGS = -Wl,--version-script=$(CURDIR)/$(EXPORTS) -Wl,-z,stack-size=8388608

# $(call build-library,OUTPUT[,GO LINKER FLAGS[,C LINKER FLAGS[,BUILD TAG]]])
# Only the linker is told c-shared; pie compiles the same code. Given c-shared itself, the go command
# compiles all C code again on every build, in search of a header that we do not use.
build-library = $(GO) build -tags=library,$(4) -buildmode=pie -o $(1) \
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
	$(GO) build -o $(TOOL) ./cmd/scoria

libclc: $(LIBCLC)

$(LIBCLC): $(wildcard $(LIBCLC_DIR)/$(notdir $(LIBCLC)))
	@test -f $(LIBCLC_DIR)/$(@F) || { echo "$(LIBCLC_DIR)/$(@F) is missing: run 'make deps', or set LIBCLC_DIR" >&2; exit 1; }
	install -D -m 644 $(LIBCLC_DIR)/$(@F) $@

clean: ## remove everything that was built
	rm -rf $(BUILD) dist $(LIBCLC)

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-20s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

include $(wildcard mk/*.mk)
