# Android, with the user's NDK.

ANDROID_API  ?= 28
ANDROID_ABIS ?= arm64-v8a x86_64
ANDROID_OUT  := $(BUILD)/android
# The folder that holds CL/, vulkan/ and vk_video/. The NDK has no OpenCL headers.
KHRONOS_HEADERS ?= /usr/include

NDK ?= $(or $(ANDROID_NDK_HOME),$(ANDROID_NDK_ROOT),$(lastword $(sort $(wildcard $(or $(ANDROID_HOME),$(HOME)/Android/Sdk)/ndk/*))))
NDK_BIN = $(firstword $(wildcard $(NDK)/toolchains/llvm/prebuilt/*/bin))

android-goarch-arm64-v8a := arm64
android-goarch-x86_64    := amd64
android-triple-arm64-v8a := aarch64-linux-android
android-triple-x86_64    := x86_64-linux-android

# These are expanded in the rule for one ABI, which is $*.
ANDROID_CC      = $(NDK_BIN)/$(android-triple-$*)$(ANDROID_API)-clang
ANDROID_LIBRARY = $(ANDROID_OUT)/jniLibs/$*/libOpenCL.so
ANDROID_TOOLS   = $(ANDROID_OUT)/tools/$*
ANDROID_TAG     = $(if $(SPIRV_TOOLS),,nospirvtools)
ANDROID_ENV     = GOOS=android GOARCH=$(android-goarch-$*) CGO_ENABLED=1 CC=$(ANDROID_CC) \
	CGO_CPPFLAGS="-I$(abspath $(ANDROID_OUT))/include $(if $(SPIRV_TOOLS),-I$(abspath $(SPIRV_TOOLS))/include)" \
	CGO_LDFLAGS="$(if $(SPIRV_TOOLS),$(ANDROID_SPIRV_LDFLAGS))"
# The C++ library is linked statically, since it is not among Android's public libraries.
ANDROID_SPIRV_LDFLAGS = -L$(abspath $(SPIRV_TOOLS))/$* -Wl,--as-needed -lc++_static -lc++abi
ANDROID_EXTLDFLAGS    = -Wl,-z,max-page-size=16384 -Wl,--no-undefined
ANDROID_SONAME        = -Wl,-soname,libOpenCL.so

.PHONY: android android-headers android-vet
android: $(addprefix android-abi-,$(ANDROID_ABIS)) ## build the library and the tool in build/android, with the NDK

android-headers:
	@test -n "$(NDK_BIN)" || { echo "No Android NDK found$(if $(NDK), in $(NDK)). Install one, and run 'make android NDK=FOLDER' or set ANDROID_NDK_HOME." >&2; exit 1; }
	@test -f $(KHRONOS_HEADERS)/CL/cl.h || { echo "No OpenCL headers in $(KHRONOS_HEADERS): run 'make deps', or set KHRONOS_HEADERS." >&2; exit 1; }
	@mkdir -p $(ANDROID_OUT)/include
	@ln -sf $(wildcard $(addprefix $(abspath $(KHRONOS_HEADERS))/,CL vulkan vk_video)) $(ANDROID_OUT)/include/

android-abi-%: android-headers $(LIBCLC)
	@test -x $(ANDROID_CC) || { echo "The NDK has no compiler for $* at API level $(ANDROID_API)." >&2; exit 1; }
	@$(if $(SPIRV_TOOLS),test -f $(SPIRV_TOOLS)/$*/libSPIRV-Tools.a || { echo "$(SPIRV_TOOLS)/$*/libSPIRV-Tools.a is missing." >&2; exit 1; })
	$(ANDROID_ENV) $(call build-library,$(ANDROID_LIBRARY),-s -w,$(ANDROID_EXTLDFLAGS) $(ANDROID_SONAME),$(ANDROID_TAG))
	$(ANDROID_ENV) $(GO) build -tags=$(ANDROID_TAG) -buildmode=pie -o $(ANDROID_TOOLS)/scoria \
		-ldflags='-s -w -extldflags "$(ANDROID_EXTLDFLAGS)"' ./cmd/scoria
	cp $(ANDROID_LIBRARY) $(ANDROID_TOOLS)/

# Debian has the headers of liblog, but no C library of Android's. So this can check types, but not link.
# The tests import net, whose C half needs that library; netgo leaves it out.
android-vet: $(LIBCLC) ## type-check the Android build, without an NDK
	@scripts/install-packages $(BUILD_PACKAGES) gcc-aarch64-linux-gnu libc6-dev-arm64-cross android-liblog-dev
	GOOS=android GOARCH=arm64 CGO_ENABLED=1 CC=$(ARM64_CC) CGO_CPPFLAGS=-I/usr/include/android \
		$(GO) vet -tags=library,nospirvtools,netgo ./icd_export/... ./internal/host/... ./internal/log ./internal/settings
