#include "discover/classify.h"

#include "base/errors.h"
#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "carried/bridge/edition.h"
#include "formats/elf.h"
#include "formats/pe.h"
#include "knowledge/vendors.h"

namespace icd {
namespace {

constexpr std::string_view entry_point = "clGetExtensionFunctionAddress";
/// Loaders are a few hundred KiB. Drivers reach hundreds of MiB, and are not worth reading whole.
constexpr uint64_t largest_loader = 8 << 20;

/// Where the C string that holds this byte begins. In NVIDIA's loader one follows machine code, with no NUL between.
size_t start_of_string(std::string_view bytes, size_t at) {
    const size_t start = bytes.rfind('\0', at) + 1;
    const std::string_view before = bytes.substr(start, at - start);
    if (printable(before) == before)
        return start;
    size_t after_code = at;
    while (bytes[after_code - 1] >= ' ' && bytes[after_code - 1] <= '~')
        --after_code;
    return std::min(bytes.find('/', after_code), at);
}

/// The absolute paths among the C strings that end in `suffix`, with or without a final slash.
Strings directories_ending(std::string_view bytes, std::string_view suffix) {
    Strings directories;
    for (size_t at = bytes.find(suffix); at != std::string_view::npos; at = bytes.find(suffix, at + 1)) {
        const std::string text = until_nul(bytes.substr(start_of_string(bytes, at), 4096));
        const std::string path = normalized(text);
        if (starts_with(text, "/") && ends_with(path, suffix) && !contains(text, "%"))
            add_once(directories, path);
    }
    return directories;
}

LoaderTraits::Kind kind_from_strings(std::string_view bytes) {
    if (contains(bytes, "OCL Icd free software") || contains(bytes, "OPENCL_VENDOR_PATH"))
        return LoaderTraits::OclIcd;
    if (contains(bytes, "Khronos OpenCL ICD Loader") || contains(bytes, R"(Khronos\OpenCL\Vendors)"))
        return LoaderTraits::Khronos;
    if (contains(bytes, "OpenCL/vendors/") &&
        (contains(bytes, "OCL_ICD_FILENAMES") || contains(bytes, "OCL_ICD_VENDORS")))
        return LoaderTraits::Nvidia;
    if (contains(bytes, "OCL_ICD_FILENAMES"))
        return LoaderTraits::Khronos;
    return contains(bytes, "OCL_ICD_VENDORS") ? LoaderTraits::OclIcd : LoaderTraits::Unknown;
}

bool has_loader_soname(const std::string& soname) {
    return (starts_with(soname, "libOpenCL.so") && !vendor_of_library(soname)) ||
           same_ignoring_case(soname, "OpenCL.dll") || matches(soname, "cygOpenCL-*.dll");
}

template <class Binary>
void classify_binary(const Binary& binary, const ByteSource& source, Library& library) {
    library.architecture = binary.architecture();
    if (binary.is_damaged() || !binary.is_shared()) {
        library.kind = binary.is_damaged() ? Library::Damaged : Library::NotALibrary;
        return;
    }
    library.soname = binary.soname();
    const bool lists_platforms = binary.exports("clGetPlatformIDs");
    if (lists_platforms && source.size() <= largest_loader)
        library.traits = traits_from_strings(source.read(0, source.size()));
    const bool reads_entries = !library.traits.directories.empty() || library.traits.reads_registry;
    // AMD's Windows driver held the Vendors key's name too, up to ROCm 6.2.
    if (lists_platforms && ((reads_entries && !vendor_of_library(library.soname)) || has_loader_soname(library.soname)))
        library.kind = Library::Loader;
    else if (binary.exports(BRIDGE_EXPORT))
        library.kind = Library::Bridge;
    else if (binary.exports("clGetLayerInfo"))
        library.kind = Library::Layer;
    else
        library.kind = binary.exports(entry_point) ? Library::Driver : Library::Other;
    library.lacks_old_layer_interface = library.kind == Library::Layer && !binary.exports("clInitLayer");
    library.lacks_new_layer_interface = library.kind == Library::Layer && !binary.exports("clInitLayerWithProperties");
}

} // namespace

LoaderTraits traits_from_strings(std::string_view bytes) {
    LoaderTraits traits;
    traits.kind = kind_from_strings(bytes);
    traits.directories = directories_ending(bytes, "OpenCL/vendors");
    if (const Strings layers = directories_ending(bytes, "OpenCL/layers"); !layers.empty())
        traits.layer_directory = layers.front();
    traits.reads_layer_variable = contains(bytes, "OPENCL_LAYERS");
    traits.knows_icd2 = contains(bytes, "clIcdSetPlatformDispatchDataKHR");
    traits.mishandles_icd2 = traits.knows_icd2 && contains(bytes, "ocl-icd") && contains(bytes, {"2.3.3\0", 6});
    // Khronos began to name itself in the release after the one that began to demand regular files.
    traits.demands_regular_files = contains(bytes, "Khronos OpenCL ICD Loader");
    traits.demands_new_layer_interface = contains(bytes, "OCL_ICD_FORCE_LEGACY_TERMINATION");
    traits.reads_bundled_entries = contains(bytes, "PYOPENCL_HOME");
    traits.reads_registry = contains(bytes, R"(Khronos\OpenCL\Vendors)");
    traits.reads_adapters = contains(bytes, "OpenCLDriverName");
    traits.obeys_when_elevated =
        traits.reads_registry && contains(bytes, "OCL_ICD_FILENAMES") && !contains(bytes, "GetTokenInformation");
    return traits;
}

Library classify(const Disk& disk, const std::string& path) try {
    Library library;
    library.path = path;
    const FileInfo info = disk.status(path);
    library.id = info.id;
    library.size = info.size;
    const auto source = disk.open(path);
    if (!source) {
        library.kind = info.kind == FileKind::Absent                                     ? Library::Missing
                       : info.kind == FileKind::Directory                                ? Library::Directory
                       : info.kind == FileKind::Denied || info.kind == FileKind::Regular ? Library::Denied
                                                                                         : Library::NotALibrary;
        return library;
    }
    library.kind = Library::NotALibrary;
    if (const auto elf = disk.is_windows() ? std::nullopt : ElfFile::parse(*source)) {
        classify_binary(*elf, *source, library);
    } else if (const auto pe = disk.is_windows() ? PeFile::parse(*source) : std::nullopt) {
        classify_binary(*pe, *source, library);
        if (library.is_opencl()) {
            library.version = pe->version();
            library.needs_cygwin =
                any_of(pe->imports(), [](const PeImport& i) { return same_ignoring_case(i.library, "cygwin1.dll"); });
        }
    }
    return library;
} catch (const ReadError&) {
    Library unreadable;
    unreadable.kind = Library::Unreadable;
    unreadable.path = path;
    return unreadable;
}

bool has_opencl_entry_point(const Disk& disk, const std::string& path) try {
    const auto source = disk.open(path);
    const auto has_it = [](const auto& binary) { return binary && binary->exports(entry_point); };
    return source && (disk.is_windows() ? has_it(PeFile::parse(*source)) : has_it(ElfFile::parse(*source)));
} catch (const ReadError&) {
    return false;
}

} // namespace icd
