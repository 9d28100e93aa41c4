# Installation and packages for Linux.

PREFIX  ?= /usr/local
ICD_DIR ?= /etc/OpenCL/vendors
STRIP   ?= strip

INSTALL_LIB = $(DESTDIR)$(PREFIX)/lib/scoria
INSTALL_DOC = $(DESTDIR)$(PREFIX)/share/doc/scoria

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
	echo "$(PREFIX)/lib/scoria/libscoria.so" | install -D -m 644 /dev/stdin "$(DESTDIR)$(ICD_DIR)/scoria.icd"

uninstall: ## undo `make install`, given the same variables
	rm -f "$(DESTDIR)$(ICD_DIR)/scoria.icd" "$(DESTDIR)$(PREFIX)/bin/scoria" "$(INSTALL_DOC)/NOTICE" \
		"$(INSTALL_LIB)/libscoria.so" "$(INSTALL_LIB)"/drop-in/libOpenCL.so*
	@for dir in "$(INSTALL_LIB)/drop-in" "$(INSTALL_LIB)" "$(INSTALL_DOC)" "$(DESTDIR)$(PREFIX)/share/doc" \
		"$(DESTDIR)$(ICD_DIR)" "$(DESTDIR)/etc/OpenCL"; do rmdir "$$dir" 2>/dev/null || true; done

dist: dist-native dist-arm64 ## build a .deb and a tarball for this machine and for arm64, in dist/

dist-native: deps
	@$(MAKE) --no-print-directory package

dist-arm64: arm64-sysroot
	@$(ARM64_MAKE) package

ARCH  = $(shell $(GO) env GOARCH)
STAGE = $(BUILD)/stage
TARBALL_NAME = scoria-$(VERSION)-linux-$(ARCH)

package: all
	rm -rf $(STAGE) && mkdir -p dist
	@$(MAKE) --no-print-directory install-files DESTDIR=$(STAGE)/deb PREFIX=/usr ICD_DIR=/etc/OpenCL/vendors
	install -D -m 644 NOTICE $(STAGE)/deb/usr/share/doc/scoria/copyright
	sed -e 's/@VERSION@/$(VERSION)/' -e 's/@ARCH@/$(ARCH)/' -e "s/@SIZE@/$$(du -sk $(STAGE)/deb | cut -f1)/" packaging/control \
		| install -D -m 644 /dev/stdin $(STAGE)/deb/DEBIAN/control
	dpkg-deb --root-owner-group -Zxz -z3 --build $(STAGE)/deb dist/scoria_$(VERSION)_$(ARCH).deb
	tar -czf dist/$(TARBALL_NAME).tar.gz --owner=0 --group=0 -C $(STAGE)/deb --transform='s,^usr,$(TARBALL_NAME),S' usr
