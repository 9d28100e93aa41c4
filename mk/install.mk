# Installation and packages for Linux.

PREFIX  ?= /usr/local
ICD_DIR ?= /etc/OpenCL/vendors
ZSH_DIR ?= $(PREFIX)/share/zsh/site-functions
STRIP   ?= strip
# The tool writes its own manual and completions, so a cross-build names one that runs here.
HOST_TOOL ?= $(TOOL)

INSTALL_LIB = $(DESTDIR)$(PREFIX)/lib/scoria
INSTALL_DOC = $(DESTDIR)$(PREFIX)/share/doc/scoria
INSTALL_MAN = $(DESTDIR)$(PREFIX)/share/man/man1
INSTALL_BASH = $(DESTDIR)$(PREFIX)/share/bash-completion
INSTALL_FISH = $(DESTDIR)$(PREFIX)/share/fish

# $(call install-completion,SHELL,FILE)
install-completion = mkdir -p "$$(dirname "$(2)")" && $(HOST_TOOL) completion $(1) > "$(2)"

.PHONY: install install-files uninstall dist dist-native dist-arm64 package

# Under sudo, what the user has built is installed as it is: root may have no Go, and should leave no files here.
install: $(if $(and $(SUDO_USER),$(wildcard $(LIBRARY)),$(wildcard $(TOOL))),,all) ## install under PREFIX and DESTDIR, and register with the loader
	@$(MAKE) --no-print-directory install-files

install-files:
	@case "$(PREFIX)" in /*) ;; *) echo "PREFIX must be an absolute path" >&2; exit 1;; esac
	install -D -s --strip-program=$(STRIP) $(TOOL) "$(DESTDIR)$(PREFIX)/bin/scoria"
	install -D -s --strip-program=$(STRIP) -m 644 $(LIBRARY) "$(INSTALL_LIB)/libscoria.so"
	umask 022 && $(call link-drop-in,$(INSTALL_LIB))
	install -D -m 644 NOTICE "$(INSTALL_DOC)/NOTICE"
	umask 022 && mkdir -p "$(INSTALL_MAN)" && $(HOST_TOOL) manual "$(INSTALL_MAN)"
	umask 022 && $(call install-completion,bash,$(INSTALL_BASH)/completions/scoria)
	umask 022 && $(call install-completion,fish,$(INSTALL_FISH)/vendor_completions.d/scoria.fish)
	umask 022 && $(call install-completion,zsh,$(DESTDIR)$(ZSH_DIR)/_scoria)
	echo "$(PREFIX)/lib/scoria/libscoria.so" | install -D -m 644 /dev/stdin "$(DESTDIR)$(ICD_DIR)/scoria.icd"

uninstall: ## undo `make install`, given the same variables
	rm -f "$(DESTDIR)$(ICD_DIR)/scoria.icd" "$(DESTDIR)$(PREFIX)/bin/scoria" "$(INSTALL_DOC)/NOTICE" \
		"$(INSTALL_LIB)/libscoria.so" "$(INSTALL_LIB)"/drop-in/libOpenCL.so* \
		"$(INSTALL_MAN)/scoria.1" "$(INSTALL_MAN)"/scoria-*.1 "$(INSTALL_BASH)/completions/scoria" \
		"$(INSTALL_FISH)/vendor_completions.d/scoria.fish" "$(DESTDIR)$(ZSH_DIR)/_scoria"
	@for dir in "$(INSTALL_LIB)/drop-in" "$(INSTALL_LIB)" "$(INSTALL_DOC)" "$(DESTDIR)$(PREFIX)/share/doc" \
		"$(INSTALL_MAN)" "$(INSTALL_BASH)/completions" "$(INSTALL_BASH)" "$(INSTALL_FISH)/vendor_completions.d" "$(INSTALL_FISH)" \
		"$(DESTDIR)$(ZSH_DIR)" "$(DESTDIR)$(PREFIX)/share/zsh" \
		"$(DESTDIR)$(ICD_DIR)" "$(DESTDIR)/etc/OpenCL"; do rmdir "$$dir" 2>/dev/null || true; done

dist: dist-native dist-arm64 ## build a .deb and a tarball for this machine and for arm64, in dist/

dist-native: deps
	@$(MAKE) --no-print-directory package

dist-arm64: arm64-sysroot tool
	@$(ARM64_MAKE) package HOST_TOOL=$(TOOL)

ARCH  = $(shell $(GO) env GOARCH)
STAGE = $(BUILD)/stage
TARBALL_NAME = scoria-$(VERSION)-linux-$(ARCH)

package: all
	rm -rf $(STAGE) && mkdir -p dist
	@$(MAKE) --no-print-directory install-files DESTDIR=$(STAGE)/deb PREFIX=/usr ICD_DIR=/etc/OpenCL/vendors \
		ZSH_DIR=/usr/share/zsh/vendor-completions
	gzip -9n $(STAGE)/deb/usr/share/man/man1/*.1
	install -D -m 644 NOTICE $(STAGE)/deb/usr/share/doc/scoria/copyright
	sed -e 's/@VERSION@/$(VERSION)/' -e 's/@ARCH@/$(ARCH)/' -e "s/@SIZE@/$$(du -sk $(STAGE)/deb | cut -f1)/" packaging/control \
		| install -D -m 644 /dev/stdin $(STAGE)/deb/DEBIAN/control
	dpkg-deb --root-owner-group -Zxz -z3 --build $(STAGE)/deb dist/scoria_$(VERSION)_$(ARCH).deb
	tar -czf dist/$(TARBALL_NAME).tar.gz --owner=0 --group=0 -C $(STAGE)/deb --transform='s,^usr,$(TARBALL_NAME),S' usr
