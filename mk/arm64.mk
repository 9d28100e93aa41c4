# Linux on arm64, cross-built on Debian and run under qemu.

ARM64_BUILD   := $(BUILD)/arm64
ARM64_SYSROOT := $(abspath $(BUILD))/arm64-sysroot
ARM64_LIBS    := $(ARM64_SYSROOT)/usr/lib/aarch64-linux-gnu
ARM64_CC      := aarch64-linux-gnu-gcc

# The headers are the same for all architectures, so only libraries come from the sysroot.
ARM64_MAKE = GOARCH=arm64 CGO_ENABLED=1 CC=$(ARM64_CC) CGO_LDFLAGS="-O2 -g -L$(ARM64_SYSROOT)/static" \
	$(MAKE) --no-print-directory BUILD=$(ARM64_BUILD) STRIP=aarch64-linux-gnu-strip

# qemu looks for every absolute path in the sysroot first.
ARM64_RUN = VK_DRIVER_FILES=/usr/share/vulkan/icd.d/lvp_icd.aarch64.json SCORIA_CACHE_DIR=off \
	qemu-aarch64-static -L $(ARM64_SYSROOT)

.PHONY: arm64 arm64-sysroot test-arm64
arm64-sysroot:
	@scripts/install-packages $(BUILD_PACKAGES) gcc-aarch64-linux-gnu g++-aarch64-linux-gnu
	@test -d $(ARM64_SYSROOT)/static || { \
		echo "Unpacking Debian's arm64 packages in $(ARM64_SYSROOT)" && \
		scripts/debian-root -a arm64 $(ARM64_SYSROOT) spirv-tools libvulkan1 mesa-vulkan-drivers ocl-icd-libopencl1 && \
		install -D -m 644 -t $(ARM64_SYSROOT)/static $(ARM64_LIBS)/libSPIRV-Tools.a; }

arm64: arm64-sysroot ## cross-build the library for Linux on arm64, in build/arm64
	@$(ARM64_MAKE) lib

test-arm64: arm64 ## run the example on arm64 lavapipe under qemu, with and without the loader
	@scripts/install-packages qemu-user-static
	$(ARM64_CC) -O2 -Wall -o $(ARM64_BUILD)/matmul examples/matmul/matmul.c $(ARM64_LIBS)/libOpenCL.so.1
	OCL_ICD_VENDORS=$(abspath $(ARM64_BUILD))/vendors/ $(ARM64_RUN) $(ARM64_BUILD)/matmul
	$(ARM64_RUN) -E LD_LIBRARY_PATH=$(abspath $(ARM64_BUILD))/drop-in $(ARM64_BUILD)/matmul
