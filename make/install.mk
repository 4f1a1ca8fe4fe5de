# The manual, installation, the source tarball and the Debian package.

.PHONY: install uninstall dist deb

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^.define TRAPLINE_VERSION "\(.*\)"/\1/p' cli/help.c)
RELEASE := trapline-$(VERSION)

BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/trapline
BASHDIR ?= $(PREFIX)/share/bash-completion/completions
ZSHDIR ?= $(PREFIX)/share/zsh/site-functions

BINARY := $(BUILD)/trapline
PAGES := $(wildcard docs/*.md docs/*.png docs/*.scd)

all: $(BUILD)/trapline.1

$(BUILD)/trapline.1: docs/trapline.1.scd | $(BUILD)/libraries-found
	scdoc <$< >$@

install: $(BINARY) $(BUILD)/trapline.1
	install -D -m 755 $(BINARY) "$(DESTDIR)$(BINDIR)/trapline"
	install -D -m 644 $(BUILD)/trapline.1 "$(DESTDIR)$(MANDIR)/man1/trapline.1"
	install -D -m 644 packaging/completions/trapline.bash "$(DESTDIR)$(BASHDIR)/trapline"
	install -D -m 644 packaging/completions/trapline.zsh "$(DESTDIR)$(ZSHDIR)/_trapline"
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)" $(PAGES)

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/trapline" "$(DESTDIR)$(MANDIR)/man1/trapline.1" \
		"$(DESTDIR)$(BASHDIR)/trapline" "$(DESTDIR)$(ZSHDIR)/_trapline" \
		$(PAGES:docs/%="$(DESTDIR)$(DOCDIR)/%")
	[ ! -d "$(DESTDIR)$(DOCDIR)" ] || rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(DOCDIR)"

DISTRIBUTED := $(FOLDERS) bench docs make packaging scripts tests LICENSE Makefile packages.txt \
	$(wildcard *.md .ci .clang-* .gitignore .shellcheckrc)

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(RELEASE).tar.gz --transform='s,^,$(RELEASE)/,S' --sort=name \
		--owner=0 --group=0 --numeric-owner --mode=go=u-w --exclude=__pycache__ $(DISTRIBUTED)

# The package links shared libraries whatever LINK says, so that their security updates reach it.
$(BUILD)/trapline-shared: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(subst $(LINK_$(LINK)),$(LINK_shared),$(LIBRARIES))

deb:
	@scripts/packages install build deb
	rm -rf $(BUILD)/deb
	@+$(SUBMAKE) install BINARY=$(BUILD)/trapline-shared DESTDIR=$(BUILD)/deb/debian/trapline \
		PREFIX=/usr ZSHDIR=/usr/share/zsh/vendor-completions
	packaging/debian/build $(BUILD)/deb $(VERSION)
