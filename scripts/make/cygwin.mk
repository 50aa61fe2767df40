# make cygwin, cygwin-tests: the Cygwin build, made on Linux with the compiler of tests/labs/cygwin.

.PHONY: cygwin cygwin-tests cygwin-lab
CYGWIN_LAB := $(abspath $(BUILD))/labs/cygwin
CYGWIN_BUILD := $(BUILD)/labs/cygwin-build
MAKE_FOR_CYGWIN = $(MAKE) BUILD=$(CYGWIN_BUILD) AR=x86_64-w64-mingw32-ar WINDOWS_BUILD=$(BUILD)

# clang refuses a precompiled header that was made with other headers, so a new lab starts the build afresh.
cygwin-lab:
	@tests/labs/cygwin/prepare $(CYGWIN_LAB)
	@[ $(CYGWIN_BUILD)/config.mk -nt $(CYGWIN_LAB)/ready ] || { rm -rf $(CYGWIN_BUILD); \
	    BUILD=$(CYGWIN_BUILD) ./configure --quiet --host=x86_64-pc-cygwin CXX=$(CYGWIN_LAB)/bin/cygwin-c++; }

cygwin: cygwin-lab
	+@$(MAKE_FOR_CYGWIN) $(CYGWIN_BUILD)/icd-doctor.exe

cygwin-tests: cygwin
	+@$(MAKE_FOR_CYGWIN) fixtures $(CYGWIN_BUILD)/unit-tests.exe
