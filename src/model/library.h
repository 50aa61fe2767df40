// Holds what a library's file says about it.
#pragma once

#include "base/host_types.h"

namespace icd {

/// What a loader's strings and version resource reveal about its rules.
struct LoaderTraits {
    enum Kind {
        Unknown, ///< It stands in for a loader without being one, as liboclgrind-rt.so does.
        OclIcd,
        Khronos,
        Nvidia, ///< Or a Khronos loader from before mid-2020.
    };

    Kind kind = Unknown;
    Strings directories; ///< Built-in vendors directories.
    std::string layer_directory;
    bool reads_layer_variable = false;
    bool knows_icd2 = false;
    bool mishandles_icd2 = false; ///< ocl-icd 2.3.3 gives such a driver a pointer that it then moves.
    bool demands_regular_files = false;
    bool descends = false;              ///< conda-forge's ocl-icd reads subdirectories too.
    bool reads_bundled_entries = false; ///< pyopencl's reads the entries in its package too.
    bool reads_registry = false;
    bool reads_adapters = false;
    bool demands_new_layer_interface = false;
    bool obeys_when_elevated = false; ///< conda-forge builds its loader without the check.
};

/// What a name leads to, judged by content and without running it.
struct Library {
    enum Kind { Missing, Denied, Unreadable, Directory, NotALibrary, Damaged, Other, Loader, Layer, Driver, Bridge };

    Kind kind = Missing;
    std::string path; ///< As the name resolves, links kept.
    FileId id;
    uint64_t size = 0;
    std::string architecture;
    std::string soname;
    std::string version; ///< From a Windows version resource.
    bool needs_cygwin = false;
    LoaderTraits traits;
    bool lacks_old_layer_interface = false; ///< clInitLayer.
    bool lacks_new_layer_interface = false; ///< clInitLayerWithProperties.

    bool is_opencl() const { return kind == Loader || kind == Layer || kind == Driver || kind == Bridge; }
    bool is_binary() const { return kind == Other || is_opencl(); }
};

/// A file or folder whose mode shuts ordinary users out.
struct ClosedPath {
    std::string path;
    unsigned mode = 0;
};

/// What led to a driver or a loader, where a run in another setting would miss it.
struct FoundBy {
    enum How { UsualPlace, SearchOption, DriverOption, AppOption, Variable, OwnReadingOfEntry };

    How how = UsualPlace;
    std::string variable = {};

    /// The usual place, for an empty name.
    static FoundBy variable_named(const std::string& name) { return {name.empty() ? UsualPlace : Variable, name}; }
    bool is_usual() const { return how == UsualPlace; }
};

/// What is wrong with a library that another needs.
struct Lack {
    enum Of { File, Content, Permission, Version, Function, Architecture };

    Of of = File;
    std::string name = {}; ///< Of the version, function or architecture.

    bool operator==(const Lack& other) const { return of == other.of && name == other.name; }
};

/// A library, symbol or symbol version that keeps another library from loading.
struct MissingDependency {
    Strings chain; ///< From the driver to the library that is missing or lacking.
    Lack lack;
    std::string found;    ///< The copy that was found and will not do.
    std::string shadowed; ///< A good copy that LD_LIBRARY_PATH hides.
    Strings sought;
};

} // namespace icd
