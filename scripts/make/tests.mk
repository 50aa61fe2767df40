# make fixtures, unit, sanitize, check, fuzz, bench, docs. CONTRIBUTING.md says what each is for.

PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
# Vendors' drivers are native DLLs on Cygwin too, so its fixtures are those of the Windows build.
WINDOWS_BUILD ?= $(BUILD)
FIXTURES := $(if $(filter cygwin,$(SYSTEM)),$(WINDOWS_BUILD)/windows,$(OUT))/fixtures
DRIVERS := icd-fixtures/drivers
.PHONY: fixtures unit sanitize check windows-tests gpu-lab vm-lab arm64-root arm64-lab promtool wheels fuzz fuzzers bench docs

# Test libraries

fixture_objects = $(1:%=$(OUT)/obj/$(DRIVERS)/%.o)
SETTINGS_OBJECTS := $(call fixture_objects,settings $(SYSTEM)/host $(if $(EXE),,linux/needs))
DRIVER_OBJECTS := $(call fixture_objects,driver kernel_calls) $(SETTINGS_OBJECTS)
SO := $(if $(EXE),.dll,.so)
SHARE = $(call step,LD) $(CXX) -shared -s -o $@ $^ $(if $(EXE),-static,-static-libstdc++ -Wl$(comma)--exclude-libs=ALL -ldl)

$(OUT)/obj/$(DRIVERS)/%.o: $(DRIVERS)/%.cpp $(TOOLCHAIN)
	$(call step,CXX) $(CXX) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) -fPIC -fvisibility=hidden -MMD -MP -c -o $@ $<

ifeq ($(SYSTEM),cygwin)
fixtures:
	@$(MAKE) BUILD=$(WINDOWS_BUILD) VARIANT=windows fixtures
else
$(FIXTURES)/driver$(SO): $(DRIVER_OBJECTS)
	$(SHARE)
$(FIXTURES)/needy$(SO): $(DRIVER_OBJECTS) $(call fixture_objects,needy) $(FIXTURES)/outer$(SO)
	$(SHARE) $(if $(EXE),,-Wl,-rpath,'$$ORIGIN')
$(FIXTURES)/outer$(SO): $(call fixture_objects,outer) $(FIXTURES)/inner$(SO)
	$(SHARE) $(if $(EXE),,-Wl,-soname,outer.so,-rpath,'$$ORIGIN',--no-as-needed -l:libstdc++.so.6)
$(FIXTURES)/inner$(SO) $(FIXTURES)/layer$(SO) $(FIXTURES)/cygwin_loader$(SO): $(FIXTURES)/%$(SO): $(call fixture_objects,%)
	$(SHARE) $(if $(EXE),,-Wl,-soname,$(@F),--default-symver)
$(FIXTURES)/layer$(SO): $(SETTINGS_OBJECTS)
$(FIXTURES)/loader$(SO): $(call fixture_objects,loader $(SYSTEM)/loader_sources $(SYSTEM)/host)
	$(SHARE) $(if $(EXE),,-Wl,-soname,libOpenCL.so.1)
$(FIXTURES)/application $(FIXTURES)/client: $(FIXTURES)/%: $(call fixture_objects,linux/%)
	$(call step,LD) $(CXX) -o $@ $^ -lOpenCL -Wl,-rpath,'$$ORIGIN/../lib'

$(FIXTURES)/%.exe: $(call fixture_objects,windows/%)
	$(call step,LD) $(CXX) -s -static -o $@ $^
.SECONDARY: $(call fixture_objects,windows/clinfo windows/prompt windows/display windows/lister)

fixtures: $(patsubst %,$(FIXTURES)/%$(SO),driver needy layer loader) \
    $(if $(EXE),$(FIXTURES)/cygwin_loader.dll $(patsubst %,$(FIXTURES)/%.exe,clinfo prompt display lister),$(FIXTURES)/application $(FIXTURES)/client)
endif

# Unit tests. The properties need links, FIFOs and RapidCheck, which the Windows and Cygwin builds lack.

UNIT_FOLDERS := tests/unit $(if $(EXE),,tests/properties)
UNIT_TESTS := $(OUT)/unit-tests$(EXE)
GOOGLETEST ?= /usr/src/googletest/googletest

$(OUT)/obj/gtest.o: $(TOOLCHAIN)
	$(call step,CXX) printf '#include "src/%s.cc"\n' gtest-all gtest_main | $(CXX) -std=gnu++17 -D_GNU_SOURCE -w $(CPPFLAGS) -I$(GOOGLETEST) -x c++ -c -o $@ -
$(UNIT_FOLDERS:%=$(OUT)/obj/%.o): $(OUT)/obj/%.o: $(BUILD)/folders/%.cpp $(TOOLCHAIN)
	$(call step,CXX) $(COMPILE) -O0 -MMD -MP -c -o $@ $<
$(UNIT_TESTS): $(UNIT_FOLDERS:%=$(OUT)/obj/%.o) $(LIBRARY) $(if $(EXE),$(OUT)/obj/gtest.o) $(filter %/boost-filesystem.o,$(RESOURCES))
	$(call step,LD) $(LINK) -o $@ $^ $(if $(EXE),,-lgtest_main -lgtest -lrapidcheck) $(SYSTEM_LIBS)

unit: $(UNIT_TESTS) fixtures
	ICD_FIXTURES=$(abspath $(FIXTURES)) ICD_SNAPSHOTS=$(abspath icd-fixtures/snapshots) RC_PARAMS=$${RC_PARAMS:-seed=1} $(UNIT_TESTS) --gtest_brief=1

# The command line is slow to compile, and no unit test calls it.
sanitize:
	@$(MAKE) VARIANT=sanitize CXXFLAGS=-O0 VARIANT_FLAGS='-fsanitize=address,undefined -fno-sanitize-recover=all' \
	    LEFT_OUT=src/cli unit

# Everything. The Windows and Cygwin tests say so where they are skipped.

CAN_TEST_WINDOWS = $(and $(shell command -v x86_64-w64-mingw32-g++),$(shell command -v wine))
CAN_TEST_CYGWIN = $(and $(CAN_TEST_WINDOWS),$(shell command -v micromamba),$(shell grep -s '=bookworm' /etc/os-release))
windows-tests:
	@$(MAKE) VARIANT=windows all fixtures $(BUILD)/windows/unit-tests.exe

CAN_TEST_GPUS = $(and $(filter 0,$(shell id -u)),$(filter x86_64,$(shell uname -m)),$(shell command -v debootstrap))
gpu-lab:
	@tests/labs/gpu/prepare $(BUILD)/labs/gpu

# It takes a quarter of an hour under emulation, so check leaves it out.
vm-lab: all
	scripts/install-deps --vm
	VM_LAB=$${VM_LAB:-$(BUILD)/labs/vm} tests/labs/vm/run $(PROGRAM)

# pyopencl's wheel brings its own loader and its own PoCL, which only a real copy shows.
wheels: $(BUILD)/labs/wheels
$(BUILD)/labs/wheels:
	$(PYTHON) -m pip install --quiet --no-deps --only-binary :all: --target $@.new pyopencl==2026.1.5 pocl-binary-distribution==3.0 pytools siphash24 platformdirs typing_extensions
	mv $@.new $@

# These packages are only unpacked: installed, one would start a server and the other register itself with the kernel.
$(BUILD)/labs/prometheus $(BUILD)/labs/qemu-user-static:
	mkdir -p $@.new && cd $@.new && apt-get -qq -o APT::Sandbox::User=$$(id -un) download $(@F) && dpkg-deb -x *.deb . && rm *.deb
	mv $@.new $@
promtool: $(BUILD)/labs/prometheus

arm64-root: $(BUILD)/labs/qemu-user-static
	tests/labs/arm64/prepare $(BUILD)/labs/arm64
arm64-lab: arm64-root
	+scripts/build-release aarch64

# Each is made where it can be, side by side, so that one's downloads overlap another's compiling.
ON_X86_64 = $(filter x86_64,$(shell uname -m))
CAN_TEST_ARM64 = $(and $(CAN_TEST_GPUS),$(CAN_TEST_CYGWIN))
if_possible = +@$(if $(1),$(MAKE) $(2),echo "Skipping $(2): it needs $(3)")
.PHONY: check-downloads check-cross-builds
check-downloads:
	$(call if_possible,$(ON_X86_64),wheels,x86-64)
	$(call if_possible,$(shell command -v apt-get),promtool,apt)
	$(call if_possible,$(CAN_TEST_GPUS),gpu-lab,root and debootstrap on x86-64)
	$(call if_possible,$(CAN_TEST_ARM64),arm64-root,root$(comma) debootstrap and micromamba on Debian 12 for x86-64)
check-cross-builds:
	$(call if_possible,$(CAN_TEST_WINDOWS),windows-tests,MinGW-w64 and Wine)
	$(call if_possible,$(CAN_TEST_CYGWIN),cygwin-tests,MinGW-w64$(comma) Wine and micromamba on Debian 12)
	+@$(if $(CAN_TEST_ARM64),scripts/build-release aarch64)

# The variants share these, and must not write them at once.
check-cross-builds sanitize: | $(SOURCES) $(UNIT_FOLDERS:%=$(BUILD)/folders/%.cpp)

check: check-downloads check-cross-builds all unit sanitize
	ICD_BUILD=$(abspath $(BUILD)) $(PYTHON) -B -m pytest -c tests/pytest.ini tests/e2e

# Fuzzing

FUZZ_SECONDS ?= 120
FUZZERS := $(patsubst tests/fuzz/%.cpp,$(OUT)/%-fuzzer,$(wildcard tests/fuzz/*.cpp))

$(FUZZERS): $(OUT)/%-fuzzer: $(OUT)/obj/tests/fuzz/%.o $(LIBRARY)
	$(call step,LD) $(LINK) -fsanitize=fuzzer -o $@ $^ $(SYSTEM_LIBS)
fuzzers: $(FUZZERS)

fuzz: fixtures
	@$(MAKE) VARIANT=fuzz CXX=clang++ VARIANT_FLAGS='-g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all' fuzzers
	scripts/fuzz $(BUILD) $(FUZZ_SECONDS)

$(OUT)/bench-peer: tests/bench/peer.cpp
	$(call step,CXX) $(COMPILE) -o $@ $< -lOpenCL

bench: all fixtures $(OUT)/bench-peer
	$(PYTHON) scripts/bench --program $(PROGRAM) --peer $(OUT)/bench-peer --fixtures $(FIXTURES) --output $(BUILD)/bench $(if $(BABELSTREAM),--babelstream $(BABELSTREAM))

docs: all
	$(PROGRAM) --generate findings >docs/findings.md
	$(PROGRAM) --generate gpus >docs/gpus.md
