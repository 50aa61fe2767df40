# make                    build/icd-doctor; it runs ./configure first if that has not been done
# make windows            build/windows/icd-doctor.exe, with MinGW-w64
# make cygwin             the Cygwin build, made on Linux for the tests
# make check              every test (see CONTRIBUTING.md)
# make install, uninstall obey DESTDIR and configure's --prefix
# make dist, deb          a tarball and a Debian package, in build/
# make release            executables, packages and wheels for other machines, in build/downloads/
# make bench, fuzz        comparisons with peers; the parsers under libFuzzer
# V=1 shows the commands, and WERROR=1 makes warnings errors.

BUILD ?= build
VERSION := $(shell sed -n 's/^AC_INIT.*\[\([0-9.]*\)\].*/\1/p' configure.ac)
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += --no-print-directory -j$(shell nproc 2>/dev/null || echo 1)
endif

# A variant is the same program with other flags, in a folder of its own.
OUT := $(BUILD)$(if $(VARIANT),/$(VARIANT))
ifeq ($(VARIANT),windows)
include scripts/make/windows.mk
else ifneq ($(filter-out clean distclean windows dist release,$(or $(MAKECMDGOALS),all)),)
SETTINGS := $(BUILD)/config.mk
include $(SETTINGS)
endif

OS_FOLDERS_linux := posix linux
OS_FOLDERS_cygwin := posix cygwin win32
OS_FOLDERS_windows := windows win32
WIN32_LIBS := -lsetupapi -ladvapi32 -lshell32
# This sets a macro that must precede every header.
OWN_HEADERS := src/base/log.cpp
FOLDERS := $(filter-out src/carried $(LEFT_OUT),$(patsubst %/,%,$(wildcard src/*/))) src/trace/rules
FOLDERS += $(OS_FOLDERS_$(SYSTEM):%=src/os/%)
SOURCES := $(FOLDERS:%=$(BUILD)/folders/%.cpp) $(OWN_HEADERS)
objects_of = $(patsubst %.cpp,$(OUT)/obj/%.o,$(patsubst $(BUILD)/folders/%,%,$(1)))
OBJECTS := $(sort $(call objects_of,$(SOURCES)))
PROGRAM := $(OUT)/icd-doctor$(EXE)
LIBRARY := $(OUT)/obj/libicd-doctor.a

WARNINGS := -Wall -Wextra -Wshadow $(if $(WERROR),-Werror)
LANGUAGE := -std=gnu++17 -pthread -Isrc -I$(OUT)/generated -DCL_TARGET_OPENCL_VERSION=300 -D_GNU_SOURCE
COMPILE = $(CXX) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CXXFLAGS) $(VARIANT_FLAGS)
LINK = $(CXX) -pthread $(CXXFLAGS) $(VARIANT_FLAGS) $(LDFLAGS)
SYSTEM_LIBS = $(LIBS) $(if $(filter linux,$(SYSTEM)),,$(WIN32_LIBS))
step = $(if $(V),,@echo "  $(1) $@";) mkdir -p $(@D);
comma := ,

.PHONY: all windows clean distclean
all: $(PROGRAM)

windows:
	@$(MAKE) VARIANT=windows

$(BUILD)/config.mk: configure.ac scripts/make/config.mk.in
	@if [ -x $(BUILD)/config.status ]; then \
	    eval "BUILD=$(BUILD) ./configure $$($(BUILD)/config.status --config)"; else BUILD=$(BUILD) ./configure; fi

$(PROGRAM): $(OUT)/obj/src/main.o $(RESOURCES) $(LIBRARY)
	$(call step,LD) $(LINK) -o $@ $^ $(SYSTEM_LIBS)

$(LIBRARY): $(OBJECTS)
	$(call step,AR) rm -f $@; $(AR) rcs $@ $^

# Most of each file's build time would go on parsing the same standard headers.
STANDARD_HEADERS := $(OUT)/generated/standard.h
$(STANDARD_HEADERS).gch: $(SETTINGS) $(TOOLCHAIN)
	$(call step,GEN) printf '#include <%s>\n' algorithm array chrono functional map memory optional set stdexcept \
	    string vector fmt/core.h >$(STANDARD_HEADERS); $(COMPILE) -x c++-header -o $@ $(STANDARD_HEADERS)

$(OUT)/obj/%.o: %.cpp $(STANDARD_HEADERS).gch
	$(call step,CXX) $(COMPILE) $(if $(filter $<,$(OWN_HEADERS)),,-include $(STANDARD_HEADERS)) -MMD -MP -c -o $@ $<
# Most of the rest goes on the headers and templates that a folder's files share. So a folder is compiled as one file.
.PRECIOUS: $(BUILD)/folders/%.cpp
$(BUILD)/folders/%.cpp: %/.
	$(call step,GEN) printf '#include "%s" // NOLINT(bugprone-suspicious-include)\n' \
	    $(abspath $(filter-out $(OWN_HEADERS),$(sort $(wildcard $*/*.cpp)))) >$@
$(OUT)/obj/%.o: $(BUILD)/folders/%.cpp $(STANDARD_HEADERS).gch
	$(call step,CXX) $(COMPILE) -include $(STANDARD_HEADERS) -MMD -MP -c -o $@ $<

# That would hide a missing #include, so the lint also parses each source by itself.
.PHONY: check-includes
check-includes: $(PROGRAM)
	@printf '%s\n' $(filter-out $(OWN_HEADERS),$(wildcard $(FOLDERS:%=%/*.cpp))) | \
	    xargs -P "$$(nproc)" -n 8 $(COMPILE) -include $(STANDARD_HEADERS) -fsyntax-only

KERNELS := $(OUT)/generated/kernels.inc $(OUT)/generated/tiny.inc
$(OUT)/obj/src/child.o: $(KERNELS)
$(KERNELS): $(OUT)/generated/%.inc: src/child/%.cl
	$(call step,GEN) { echo 'R"kernels('; cat $<; echo ')kernels"'; } >$@

$(OUT)/obj/src/base.o: $(OUT)/generated/version.inc
# A build between two tags names its commit. The file is rewritten only when that has changed.
COMMIT := $(shell cat .commit 2>/dev/null || [ ! -e .git ] || git describe --exact-match --match v$(VERSION) --tags >/dev/null 2>&1 || git rev-parse --short=8 HEAD 2>/dev/null)
FULL_VERSION := $(VERSION)$(if $(COMMIT),+g$(COMMIT))
ifneq ("$(FULL_VERSION)",$(shell cat $(OUT)/generated/version.inc 2>/dev/null))
.PHONY: $(OUT)/generated/version.inc
endif
$(OUT)/generated/version.inc:
	$(call step,GEN) echo '"$(FULL_VERSION)"' >$@

# A library that travels inside the executable, as a list of bytes.
AS_BYTES = $(call step,GEN) od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

# The bridge is a native DLL in both Windows builds, with no C library and no entry point.
$(OUT)/obj/src/os/win32.o: $(OUT)/generated/bridge.inc
$(OUT)/generated/bridge.inc: $(OUT)/generated/icd-doctor-bridge.dll
	$(AS_BYTES)
$(OUT)/generated/icd-doctor-bridge.dll: src/carried/bridge/bridge.cpp src/carried/bridge/edition.h
	$(call step,CXX) $(MINGW_CXX) -std=gnu++17 $(WARNINGS) -Os -s -shared -nostdlib -fno-builtin -fno-exceptions -fno-rtti \
	    -Wl,--entry=0,--no-insert-timestamp -o $@ $< -lsetupapi -ladvapi32 -lkernel32

$(OUT)/obj/src/os/linux.o: $(OUT)/generated/system_call_names.inc
$(OUT)/generated/system_call_names.inc: $(SETTINGS)
	$(call step,GEN) echo '#include <sys/syscall.h>' | $(CXX) $(CPPFLAGS) -E -dM -x c++ - | sed -n 's/^#define SYS_\([a-z0-9_]*\) .*/{SYS_\1, "\1"},/p' >$@

# The watcher is loaded into other programs, so it takes only a few names from their C library. It needs -Os or more,
# for its tail calls.
$(OUT)/obj/src/os/linux.o: $(if $(HAS_GLIBC),$(OUT)/generated/watcher.inc)
$(OUT)/generated/watcher.inc: $(OUT)/generated/icd-doctor-watcher.so
	$(AS_BYTES)
$(OUT)/generated/icd-doctor-watcher.so: $(wildcard src/carried/watcher/*.* src/carried/watcher/linux/*)
	$(call step,CXX) $(CXX) $(filter-out -pthread,$(LANGUAGE)) $(WARNINGS) $(CPPFLAGS) $(WATCHER_FLAGS) -U_FORTIFY_SOURCE -Os -s -shared -fPIC -nostdlib -fno-builtin \
	    -fvisibility=hidden -fno-exceptions -fno-rtti -fno-stack-protector -fno-threadsafe-statics -Wno-deprecated-declarations \
	    -Wl,-z,now,-Bsymbolic-functions -o $@ $(filter %.cpp,$^) -lgcc -lc

$(OUT)/obj/src/os/win32.o: $(OUT)/generated/windows_watcher.inc
$(OUT)/generated/windows_watcher.inc: $(OUT)/generated/icd-doctor-watcher.dll
	$(AS_BYTES)
$(OUT)/generated/icd-doctor-watcher.dll: $(wildcard src/carried/watcher/*.* src/carried/watcher/windows/*)
	@mkdir -p $(@D)/include && ln -sfn $(or $(HOST_INCLUDE),/usr/include)/CL $(@D)/include/CL
	$(call step,CXX) $(MINGW_CXX) -std=gnu++17 -Isrc -isystem $(@D)/include -DCL_TARGET_OPENCL_VERSION=300 -D_WIN32_WINNT=0x0601 $(WARNINGS) -Os -s -shared \
	    -nostdlib -fno-builtin -fno-exceptions -fno-rtti -fno-threadsafe-statics -Wno-deprecated-declarations \
	    -Wl,--entry=watcher_entry,--no-insert-timestamp,--exclude-all-symbols -o $@ $(filter %.cpp,$^) -lgcc -lkernel32 -lntdll

clean:
	rm -rf $(filter-out $(BUILD)/config%,$(wildcard $(BUILD)/*))

distclean:
	rm -rf $(BUILD)

include scripts/make/tests.mk scripts/make/cygwin.mk scripts/make/install.mk
-include $(shell find $(OUT)/obj -name '*.d' 2>/dev/null)
