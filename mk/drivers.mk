# Mesa's GPU drivers compile kernels with no GPU. docs/drivers.md has the method.

DRIVERS       := $(BUILD)/drivers
DRIVERS_FLAGS ?=
DRIVERS_RUN    = $(DRIVERS)/drivers -folder $(DRIVERS) -packages $(DRIVERS)/applications

# $(call unpack-root,ARGUMENTS,PACKAGES) makes the target, which exists only once it is whole.
unpack-root = rm -rf $@.part && scripts/debian-root $(1) $@.part $(2) && mv $@.part $@

$(DRIVERS)/sid-amd64 $(DRIVERS)/sid-arm64 $(DRIVERS)/trixie-amd64 $(DRIVERS)/trixie-arm64:
	$(call unpack-root,-s $(subst -, -a ,$(@F)),mesa-vulkan-drivers mesa-drm-shim libvulkan1)

$(DRIVERS)/applications:
	$(call unpack-root,-n -s trixie,darktable hashcat-data libclblast1)

.PHONY: drivers-tool drivers-tool-arm64 test-drivers test-drivers-short
drivers-tool: deps
	@$(MAKE) --no-print-directory libclc
	$(GO) build -o $(DRIVERS)/drivers ./tools/drivers
	$(GO) build -o $(DRIVERS)/worker-amd64 ./tools/drivers/worker

drivers-tool-arm64: drivers-tool
	@scripts/install-packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user-static
	GOARCH=arm64 CGO_ENABLED=1 CC=$(ARM64_CC) $(GO) build -o $(DRIVERS)/worker-arm64 ./tools/drivers/worker

test-drivers: drivers-tool-arm64 $(addprefix $(DRIVERS)/,sid-amd64 sid-arm64 applications) ## compile all corpora on Mesa's GPU drivers
	$(DRIVERS_RUN) $(DRIVERS_FLAGS)

test-drivers-short: drivers-tool $(DRIVERS)/trixie-amd64 ## compile our own kernels on Debian trixie's RADV and NVK
	$(DRIVERS_RUN) -suite trixie -gpus radv,nvk -corpora operations,faults,bench,random -seeds 10 $(DRIVERS_FLAGS)
