#include "discover/sdk.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "discover/classify.h"
#include "discover/system_view.h"
#include "formats/elf.h"
#include "formats/import_library.h"
#include "formats/pe.h"
#include "os/files.h"
#include "query/loaders.h"

#include <array>

namespace icd {
namespace {

/// "OpenCL 1.2 pocl" and "3_0" both have their version in the first two digits.
unsigned version_in(std::string_view text) {
    const size_t major = text.find_first_of("123456789");
    const auto digit = [&](size_t at) {
        return at < text.size() ? static_cast<unsigned>(parse_number(text.substr(at, 1)).value_or(0)) : 0;
    };
    return major == std::string_view::npos ? 0 : 100 * digit(major) + 10 * digit(major + 2);
}

class SdkSearch {
public:
    explicit SdkSearch(const Facts& facts) : view_(facts.request, facts.process) {}

    std::vector<Headers> headers() const {
        std::vector<Headers> found;
        std::vector<FileId> seen;
        const Strings standard = system_places({"/usr/local/include", "/usr/include"});
        for (const std::string& directory :
             places("CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH INCLUDE",
                    "include include/sycl Library/include targets/*/include", standard)) {
            const FileInfo main = view_.disk.status(join_path(directory, "CL/cl.h"));
            if (main.kind != FileKind::Regular || has(seen, main.id))
                continue;
            seen.push_back(main.id);
            Headers headers{directory, 0, "", has(standard, directory)};
            for (const std::string& word : words(view_.disk.text(join_path(directory, "CL/cl.h")), " \t\r\n()"))
                if (starts_with(word, "CL_VERSION_") && word.size() == 14)
                    headers.version = std::max(headers.version, version_in(word));
            for (const char* name : {"CL/cl.hpp", "CL/cl2.hpp", "CL/opencl.hpp"})
                headers.bindings = view_.disk.exists(join_path(directory, name)) ? name : headers.bindings;
            found.push_back(headers);
        }
        return found;
    }

    void find_link_libraries(Sdk& sdk) const {
        const Strings standard =
            system_places(view_.host.windows ? Strings{"/usr/lib"} : view_.linker->directories(Linker::EveryProcess));
        for (const std::string& directory :
             places("LIBRARY_PATH LIB", "lib lib64 lib/x64 Library/lib targets/*/lib", standard))
            for (const std::string& name : view_.host.windows ? Strings{"OpenCL.lib", "libOpenCL.dll.a", "libOpenCL.a"}
                                                              : Strings{"libOpenCL.so"}) {
                const std::string path = join_path(directory, name);
                const std::string architecture =
                    view_.host.windows ? architecture_of_import_library(view_.disk.read(path, 4 << 20).value_or(""))
                                       : classify(view_.disk, path).architecture;
                if (architecture == view_.host.architecture && !sdk.link_library)
                    sdk.link_library = {path, architecture, has(standard, directory)};
                else if (!architecture.empty() && architecture != view_.host.architecture)
                    sdk.foreign_libraries.push_back({path, architecture});
            }
    }

    std::optional<CudaToolkit> cuda() const {
        for (const std::string& root : roots("CUDA_HOME CUDA_PATH CONDA_PREFIX", "/usr/local/cuda /opt/cuda /usr"))
            for (const char* below : {"include", "targets/*/include"})
                for (const std::string& header : view_.disk.expand(join_path(join_path(root, below), "cuda.h"))) {
                    const Strings parts = words(view_.disk.text(header));
                    const auto name =
                        std::adjacent_find(parts.begin(), parts.end(), [](const std::string& a, const std::string& b) {
                            return a == "CUDA_VERSION" && parse_number(b);
                        });
                    if (const uint64_t number = name == parts.end() ? 0 : parse_number(name[1]).value_or(0);
                        number != 0)
                        return CudaToolkit{format("{}.{}", number / 1000, number % 1000 / 10), parent_of(header),
                                           view_.disk.exists(join_path(parent_of(header), "CL/cl.h"))};
                }
        return std::nullopt;
    }

    /// By a function that each version added.
    unsigned version_of_loader(const Loader& loader) const {
        constexpr std::array<std::pair<unsigned, std::string_view>, 7> additions{{{300, "clCreateBufferWithProperties"},
                                                                                  {220, "clSetProgramReleaseCallback"},
                                                                                  {210, "clCloneKernel"},
                                                                                  {200, "clSVMAlloc"},
                                                                                  {120, "clCreateImage"},
                                                                                  {110, "clCreateSubBuffer"},
                                                                                  {100, "clGetPlatformIDs"}}};
        const auto source = view_.disk.open(loader.path());
        const auto elf = source ? ElfFile::parse(*source) : std::nullopt;
        const auto pe = source ? PeFile::parse(*source) : std::nullopt;
        const auto* newest = first_where(additions, [&](const auto& added) {
            return (elf && elf->exports(added.second)) || (pe && pe->exports(added.second));
        });
        return newest ? newest->first : 0;
    }

private:
    Strings system_places(const Strings& paths) const {
        return view_.request.search_only || (view_.host.windows && !view_.host.cygwin) ? Strings() : paths;
    }

    Strings roots(std::string_view variables, std::string_view usual) const {
        Strings all;
        for (const std::string& name : words(variables))
            if (const auto value = view_.process.variable(name); value && !value->empty())
                all.push_back(*value);
        append(all, system_places(words(usual)));
        return all;
    }

    /// The user's own choices come first, then the system's, then vendors' kits.
    Strings places(std::string_view path_variables, std::string_view below, const Strings& standard) const {
        Strings all;
        for (const std::string& list : roots(path_variables, ""))
            append(all, words(list, view_.host.windows && !view_.host.cygwin ? ";" : ":"));
        const auto add_below = [&](const Strings& prefixes) {
            for (const std::string& prefix : prefixes)
                for (const std::string& part : words(below))
                    append(all, view_.disk.expand(join_path(prefix, part)));
        };
        add_below(roots("CONDA_PREFIX OPENCL_ROOT OCL_ROOT", ""));
        append(all, standard);
        add_below(roots("CUDA_HOME CUDA_PATH ROCM_PATH CMPLR_ROOT INTELOCLSDKROOT MINGW_PREFIX",
                        "/usr/local /usr/local/cuda /opt/cuda /opt/rocm /opt/rocm/opencl "
                        "/opt/intel/oneapi/compiler/latest /opt/intel/oneapi/compiler/latest/linux"));
        if (view_.host.windows)
            add_below({R"(C:\Program Files (x86)\Intel\oneAPI\compiler\latest)", R"(C:\vcpkg\installed\x64-windows)",
                       R"(C:\msys64\ucrt64)", R"(C:\msys64\mingw64)"});
        // A build runs in another directory than we do.
        return mapped(all, [&](const std::string& path) {
            return is_absolute(path) ? path : normalized(os::absolute_path(path, view_.process.directory));
        });
    }

    SystemView view_;
};

} // namespace

Sdk find_sdk(const Facts& facts) {
    const SdkSearch search(facts);
    Sdk sdk;
    sdk.headers = search.headers();
    sdk.cuda = search.cuda();
    search.find_link_libraries(sdk);
    const Loader* loader = default_loader(facts);
    sdk.needs_rpath = !loader && !facts.host.windows && sdk.link_library && !sdk.link_library->is_standard;
    if (loader)
        sdk.loader_version = search.version_of_loader(*loader);
    for (const Platform& platform : loader ? loader->probe.platforms : std::vector<Platform>())
        for (const Device& device : platform.devices) {
            const unsigned version = version_in(device.text("CL_DEVICE_VERSION"));
            sdk.device_version = sdk.device_version == 0 || (version != 0 && version < sdk.device_version)
                                     ? version
                                     : sdk.device_version;
        }
    for (const Driver& driver : facts.drivers)
        for (const Platform& platform : driver.probe.platforms)
            for (const Device& device : platform.devices)
                if (const std::string capability = device.compute_capability(); !capability.empty())
                    add_once(sdk.cuda_targets, std::pair(device.name(), "sm_" + replace_all(capability, ".", "")));
    return sdk;
}

} // namespace icd
