# make install, uninstall, dist, deb, release.

.PHONY: install uninstall dist deb release
BASH_COMPLETION = $(datarootdir)/bash-completion/completions/icd-doctor
ZSH_COMPLETION = $(datarootdir)/zsh/$(if $(filter /usr,$(prefix)),vendor-completions,site-functions)/_icd-doctor
FISH_COMPLETION = $(datarootdir)/fish/vendor_completions.d/icd-doctor.fish
MANUAL = $(mandir)/man1/icd-doctor.1

# A cross build cannot run its own program, so to install one, name a native build here.
GENERATOR ?= $(PROGRAM)
GENERATED := $(addprefix $(OUT)/generated/for-,man bash zsh fish)
$(OUT)/generated/for-%: $(GENERATOR)
	$(call step,GEN) $(GENERATOR) --generate $* >$@
all: $(if $(VARIANT)$(IS_CROSS),,$(GENERATED))

install: all $(GENERATED)
	install -D -m 755 $(PROGRAM) "$(DESTDIR)$(bindir)/icd-doctor$(EXE)"
	install -D -m 644 $(OUT)/generated/for-man "$(DESTDIR)$(MANUAL)"
	install -D -m 644 $(OUT)/generated/for-bash "$(DESTDIR)$(BASH_COMPLETION)"
	install -D -m 644 $(OUT)/generated/for-zsh "$(DESTDIR)$(ZSH_COMPLETION)"
	install -D -m 644 $(OUT)/generated/for-fish "$(DESTDIR)$(FISH_COMPLETION)"
	install -D -m 644 -t "$(DESTDIR)$(docdir)" $(wildcard docs/*.md docs/*.svg)
	install -D -m 644 -t "$(DESTDIR)$(docdir)/schemas" docs/schemas/*.json

# The journal stays: it is the only way back from a fix.
uninstall:
	rm -f "$(DESTDIR)$(bindir)/icd-doctor$(EXE)" "$(DESTDIR)$(MANUAL)"
	rm -f "$(DESTDIR)$(BASH_COMPLETION)" "$(DESTDIR)$(ZSH_COMPLETION)" "$(DESTDIR)$(FISH_COMPLETION)"
	for file in $(patsubst docs/%,%,$(wildcard docs/*.md docs/*.svg docs/schemas/*.json)); do rm -f "$(DESTDIR)$(docdir)/$$file"; done
	rmdir "$(DESTDIR)$(docdir)/schemas" "$(DESTDIR)$(docdir)" 2>/dev/null || true

DISTRIBUTED := *.md Makefile pyproject.toml configure configure.ac .clang-format .clang-tidy docs icd-fixtures scripts src tests
dist:
	rm -rf $(BUILD)/dist
	mkdir -p $(BUILD)/dist/icd-doctor-$(VERSION)
	cp -R $(DISTRIBUTED) $(BUILD)/dist/icd-doctor-$(VERSION)
	echo $(COMMIT) >$(BUILD)/dist/icd-doctor-$(VERSION)/.commit
	cd $(BUILD)/dist/icd-doctor-$(VERSION) && autoconf -o configure.generated && rm -rf autom4te.cache
	tar -C $(BUILD)/dist --owner=0 --group=0 --exclude=__pycache__ -czf $(BUILD)/icd-doctor-$(VERSION).tar.gz icd-doctor-$(VERSION)

deb: all
	rm -rf $(BUILD)/deb
	@umask 022; $(MAKE) install DESTDIR=$(abspath $(BUILD))/deb prefix=/usr
	scripts/pack-deb $(BUILD)/deb $(VERSION) $(BUILD)

release:
	scripts/install-deps --release
	+scripts/release $(VERSION)
