# Settings for the cross build, in place of configure's.
SYSTEM := windows
EXE := .exe
MINGW ?= x86_64-w64-mingw32
CXX := $(or $(shell command -v $(MINGW)-g++-posix),$(MINGW)-g++)
MINGW_CXX := $(CXX)
AR := $(MINGW)-ar
HOST_INCLUDE ?= /usr/include
BOOST_SOURCE ?= $(BUILD)/boost-filesystem
CPPFLAGS := -isystem $(OUT)/include -D_WIN32_WINNT=0x0601 -DBOOST_FILESYSTEM_STATIC_LINK
CXXFLAGS := -O1
LDFLAGS := -static -s
LIBS :=
TOOLCHAIN := $(OUT)/include/.linked
RESOURCES := $(OUT)/obj/resources.o $(OUT)/obj/boost-filesystem.o

# The host's own include directory would bring glibc's headers along, so only these folders are shown.
$(TOOLCHAIN):
	@command -v $(CXX) >/dev/null || { echo "$(CXX) is missing; run scripts/install-deps --test" >&2; exit 1; }
	@mkdir -p $(@D)
	@for name in boost spdlog fmt CLI nlohmann CL gtest gmock; do ln -sfn $(HOST_INCLUDE)/$$name $(@D)/$$name; done
	@touch $@

$(BOOST_SOURCE):
	scripts/get-boost-source $@

# Boost's own build would find that C++17 has no std::atomic_ref.
$(OUT)/obj/boost-filesystem.o: $(TOOLCHAIN) | $(BOOST_SOURCE)
	$(call step,CXX) printf '#include "%s"\n' $(BOOST_SOURCE)/*.cpp | \
	    $(CXX) -std=gnu++17 -w -I. -DBOOST_FILESYSTEM_NO_CXX20_ATOMIC_REF $(CPPFLAGS) $(CXXFLAGS) -x c++ -c -o $@ -

$(OUT)/obj/resources.o: src/os/windows/icd-doctor.rc src/os/windows/icd-doctor.manifest configure.ac
	$(call step,RC) $(MINGW)-windres -I$(<D) -DVERSION=$(VERSION) -DVERSION_NUMBERS=$(subst .,$(comma),$(VERSION)),0 $< $@
