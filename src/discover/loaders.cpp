#include "discover/loaders.h"

#include "base/log.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "discover/classify.h"
#include "discover/cygwin.h"

namespace icd {
namespace {

constexpr const char* linux_name = "libOpenCL.so.1";

void add_loader(SystemView& view, Facts& facts, Library library, const FoundBy& found_by, bool is_default = false,
                const std::optional<CygwinTree>& cygwin = std::nullopt) {
    // A driver under the loader's name is what programs get, as on boards that link libOpenCL.so to libmali.so.
    const bool usable = is_default ? library.kind != Library::Missing
                                   : library.kind == Library::Loader && library.traits.kind != LoaderTraits::Unknown;
    const auto same = [&](const Library& other) { return other.id == library.id; };
    if (!usable || any_of(facts.loaders, [&](const Loader& l) { return same(l.library); }) ||
        any_of(facts.foreign_loaders, same))
        return;
    if (library.is_binary() && library.architecture != view.host.architecture)
        return facts.foreign_loaders.push_back(library);
    log_line(format("loader {}", library.path));
    Loader loader;
    loader.distrust = view.distrust_of(library);
    loader.replaceable = loader.distrust.has_value();
    library.traits.descends = library.traits.kind == LoaderTraits::OclIcd && !view.prefix_holding(library.path).empty();
    if (!view.host.windows && library.kind == Library::Loader) // Not /lib/... beside /usr/lib/...
        library.path = join_path(view.disk.real_path(parent_of(library.path)), file_name(library.path));
    loader.library = library;
    loader.is_default = is_default;
    loader.found_by = found_by;
    loader.cygwin = cygwin;
    facts.loaders.push_back(loader);
}

void find_on_linux(SystemView& view, Facts& facts) {
    const Library ours = view.find(linux_name);
    const Library everyones = view.linker->find(linux_name, view.host.architecture, Linker::EveryProcess);
    if (!view.request.app.empty())
        add_loader(view, facts, view.app_loader, {FoundBy::AppOption}, true);
    const Library held =
        view.request.app.empty() && !view.process.loader.empty() ? classify(view.disk, view.process.loader) : Library();
    if (held.kind == Library::Loader && !(held.id == ours.id))
        add_loader(view, facts, held, {FoundBy::AppOption}, true);
    add_loader(view, facts, ours, FoundBy::variable_named(ours.id == everyones.id ? "" : "LD_LIBRARY_PATH"),
               view.request.app.empty() && facts.loaders.empty());

    const auto look_in = [&](const std::string& pattern, const std::string& variable) {
        for (const std::string& path : view.disk.expand(join_path(pattern, linux_name)))
            add_loader(view, facts, classify(view.disk, path), FoundBy::variable_named(variable));
    };
    for (const std::string& directory : words(view.process.variable("LD_LIBRARY_PATH").value_or(""), ":"))
        look_in(view.absolute(directory), "LD_LIBRARY_PATH");
    for (const char* variable : {"CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"})
        for (const char* below : {"lib", "lib64", "targets/*/lib"})
            if (const auto prefix = view.process.variable(variable); prefix && is_absolute(*prefix))
                look_in(join_path(*prefix, below), variable);
    if (view.request.search_only)
        return;
    for (const std::string& path : view.linker->cached_paths())
        if (file_name(path) == linux_name)
            add_loader(view, facts, classify(view.disk, path), {});
    for (const std::string& directory : view.linker->directories(Linker::EveryProcess))
        look_in(directory, "");
    for (const char* pattern : {"/usr/local/cuda/lib64", "/usr/local/cuda*/targets/*/lib", "/opt/cuda/lib64"})
        look_in(pattern, "");
}

void find_on_windows(SystemView& view, Facts& facts) {
    const std::vector<CygwinTree> trees = find_cygwin_trees(view);
    const auto tree_of = [&](const Library& library) {
        const auto* tree = first_where(trees, [&](const CygwinTree& t) { return is_within(library.path, t.root); });
        if (tree || library.traits.kind != LoaderTraits::OclIcd)
            return tree ? std::optional(*tree) : std::nullopt;
        // cygwin1.dll takes the folder above its own as the root.
        return std::optional(CygwinTree{parent_of(parent_of(library.path))});
    };
    const bool app = !view.request.app.empty();
    if (app) {
        const Library& library = view.app_loader;
        add_loader(view, facts, library, {FoundBy::AppOption}, true, tree_of(library));
    }
    if (view.host.cygwin)
        add_loader(view, facts, classify(view.disk, cygwin_loader_path(view, trees.front())), {}, !app, trees.front());
    add_loader(view, facts, view.find("OpenCL.dll"), {}, !app && !view.host.cygwin);
    for (const std::string& architecture : {view.host.architecture, std::string("x86")})
        add_loader(view, facts, view.linker->find("OpenCL.dll", architecture, Linker::EveryProcess), {});
    for (const CygwinTree& tree : trees)
        add_loader(view, facts, classify(view.disk, cygwin_loader_path(view, tree)), {}, false, tree);
    if (const auto conda = view.process.variable("CONDA_PREFIX"); conda && is_absolute(*conda))
        add_loader(view, facts, classify(view.disk, join_path(view.absolute(*conda), R"(Library\bin\OpenCL.dll)")),
                   FoundBy::variable_named("CONDA_PREFIX"));
    if (view.request.search_only)
        return;
    Strings folders = view.linker->directories(Linker::ThisProcess);
    folders.emplace_back(R"(C:\msys64\*64\bin)");
    for (const std::string& folder : folders)
        for (const std::string& path :
             is_absolute(folder) ? view.disk.expand(join_path(folder, "OpenCL.dll")) : Strings())
            add_loader(view, facts, classify(view.disk, path), FoundBy::variable_named("PATH"));
}

} // namespace

void find_loaders(SystemView& view, Facts& facts) {
    if (view.host.windows)
        find_on_windows(view, facts);
    else
        find_on_linux(view, facts);
}

} // namespace icd
