#include "discover/loader_sources.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "discover/bridge.h"
#include "discover/cygwin.h"
#include "discover/cygwin_paths.h"
#include "discover/entries.h"
#include "discover/entry_sources.h"
#include "formats/icd_text.h"
#include "knowledge/loader_rules.h"
#include "os/read_failures.h"
#include "query/cygwin.h"
#include "query/entries.h"
#include "query/variables.h"

namespace icd {
namespace {

constexpr const char* system_directory = "/etc/OpenCL/vendors";

EntrySource traits_for(const std::optional<CygwinTree>& cygwin, const std::string& variable = {}, bool layers = false) {
    EntrySource traits;
    traits.reading.cygwin = cygwin;
    traits.variable = variable;
    traits.reading.holds_layers = layers;
    return traits;
}

std::string in_tree(const SystemView& view, const std::optional<CygwinTree>& cygwin, const std::string& path) {
    if (!cygwin || !is_absolute(path))
        return view.absolute(path);
    return os::if_readable([&] { return resolve_in_cygwin(view, *cygwin, path); }).value_or(cygwin->to_windows(path));
}

/// Root must not follow a link that a user could point anywhere.
bool may_edit(const SystemView& view, const EntrySource& source) {
    return !source.distrust || same_path(view.disk.real_path(source.path), source.path);
}

size_t add_own_directory(SystemView& view, Facts& facts, const std::string& path, const EntrySource& traits,
                         bool ours) {
    const size_t index = add_directory_source(view, facts, path, traits);
    EntrySource& source = facts.sources[index];
    source.role.editable = source.role.primary = source.role.editable || (ours && may_edit(view, source));
    return index;
}

void add_subdirectories(SystemView& view, Facts& facts, std::vector<size_t>& sources) {
    constexpr size_t most_directories = 64;
    for (size_t i = 0; i < sources.size() && sources.size() < most_directories; ++i) {
        const EntrySource parent = facts.sources[sources[i]];
        for (const std::string& path :
             parent.kind == EntrySource::Directory ? view.disk.expand(join_path(parent.path, "*")) : Strings())
            if (view.disk.is_directory(path))
                add_once(sources,
                         add_directory_source(view, facts, view.disk.real_path(path), traits_for({}, parent.variable)));
    }
}

void read_own_sources(SystemView& view, Facts& facts, Loader& loader) {
    const LoaderTraits& traits = loader.traits();
    if (traits.reads_registry) {
        for (size_t i = 0; i < facts.sources.size(); ++i) {
            const EntrySource& source = facts.sources[i];
            // The strings of a vendor's build may hide the value's name; what it was seen to list outranks them.
            const bool reads = source.kind == EntrySource::RegistryKey ||
                               (source.kind == EntrySource::Adapters && traits.reads_adapters);
            if (reads && source.reading.architecture == loader.library.architecture)
                (source.reading.holds_layers ? loader.layer_sources : loader.own_sources).push_back(i);
        }
        return;
    }
    if (traits.directories.empty())
        return;
    const Strings directories =
        mapped(traits.directories, [&](const std::string& d) { return in_tree(view, loader.cygwin, d); });
    const std::string* present = first_where(directories, [&](const std::string& d) { return view.disk.exists(d); });
    const bool replaced = !view.request.vendors_dir.empty();
    const std::string own = replaced  ? view.absolute(view.request.vendors_dir)
                            : present ? *present
                                      : directories.front();
    EntrySource model = traits_for(loader.cygwin);
    model.reading.private_loader = view.host.windows || replaced || own == system_directory ? "" : loader.path();
    loader.own_sources = {add_own_directory(view, facts, own, model,
                                            replaced || loader.serves_ordinary_programs() || own == system_directory)};
    if (EntrySource& source = facts.sources[loader.own_sources.front()]; source.reading.cygwin && !view.host.offline)
        source.bridge_place = os::if_readable([&] { return place_for_bridge(view, loader, *source.reading.cygwin); });
    if (traits.descends)
        add_subdirectories(view, facts, loader.own_sources);
    model.reading.private_loader = loader.path();
    if (traits.reads_bundled_entries && !view.disk.expand(join_path(parent_of(loader.path()), "*.icd")).empty())
        loader.own_sources.push_back(add_directory_source(view, facts, parent_of(loader.path()), model));
}

PathVariable read_path_variable(SystemView& view, Facts& facts, const std::string& name, const std::string& value) {
    const Loader* in_cygwin = cygwin_loader(facts);
    const std::optional<CygwinTree> cygwin = in_cygwin ? in_cygwin->cygwin : std::nullopt;
    const auto is_directory = [&](const std::string& path) {
        return !path.empty() && view.disk.is_directory(in_tree(view, cygwin, path));
    };
    PathVariable variable{name, value, PathVariable::Nothing, {}, {}, {}};
    if (is_directory(value)) {
        variable.names = PathVariable::Directory;
        variable.source = add_directory_source(view, facts, in_tree(view, cygwin, value), traits_for(cygwin, name));
        return variable;
    }
    if (value.empty())
        return variable;
    std::string file = in_tree(view, cygwin, value);
    const std::string beside_the_rest =
        join_path(view.process.variable("OPENCL_VENDOR_PATH").value_or(system_directory), value);
    if (!has_separator(value) && view.disk.is_file(in_tree(view, cygwin, beside_the_rest)))
        file = in_tree(view, cygwin, beside_the_rest);
    const bool entry_file = ends_with(value, ".icd") && view.disk.is_file(file);
    if (entry_file || open_name(view, traits_for(cygwin), value).is_binary()) {
        variable.names = entry_file ? PathVariable::EntryFile : PathVariable::LibraryFile;
        variable.source = add_list_source(view, facts, name, {entry_file ? file : value}, traits_for(cygwin));
        return variable;
    }
    const std::string cleaned = expand_like_a_shell(view, unwrap_value(value, variable.flaws), variable.flaws);
    const Strings parts =
        is_directory(cleaned) ? Strings{cleaned} : words(cleaned, is_windows_path(cleaned) ? ";," : ":;, ");
    if (parts.size() > 1 || (!parts.empty() && parts[0] != cleaned))
        variable.flaws.push_back(parts.size() > 1 ? Flaw::SeveralDirectories : Flaw::StraySeparator);
    EntrySource hint = traits_for(cygwin, name);
    hint.role.stray = true;
    for (const std::string& part : parts)
        if (is_directory(part)) {
            variable.meant.push_back(part);
            add_directory_source(view, facts, in_tree(view, cygwin, part), hint);
        }
    return variable;
}

std::optional<size_t> read_list_variable(SystemView& view, Facts& facts, const std::string& name, bool layers,
                                         const std::optional<CygwinTree>& cygwin = {}) {
    Strings names = split(view.process.variable(name).value_or(""), view.host.windows && !cygwin ? ';' : ':');
    if (!names.empty() && names.back().empty()) // A final separator is harmless.
        names.pop_back();
    if (view.host.windows && !cygwin) // LoadLibrary refuses an empty name, which conda's activation leaves in front.
        erase_where(names, [](const std::string& item) { return item.empty(); });
    return names.empty() ? std::nullopt
                         : std::optional(add_list_source(view, facts, name, names, traits_for(cygwin, name, layers)));
}

void read_current_sources(SystemView& view, Facts& facts, Loader& loader, std::optional<size_t> filenames) {
    const LoaderTraits& traits = loader.traits();
    const PathVariable* chosen = first_where(facts.variables, [&](const PathVariable& v) { return obeys(traits, v); });
    if (!chosen)
        loader.sources = loader.own_sources;
    else if (chosen->source && !why_unusable(traits, *chosen))
        loader.sources = {*chosen->source};
    if (chosen && traits.descends)
        add_subdirectories(view, facts, loader.sources);
    if (filenames && reads_filenames_variable(traits, view.process))
        loader.sources.insert(loader.sources.begin(), *filenames);
}

void read_layers(SystemView& view, Facts& facts, Loader& loader) {
    const LoaderTraits& traits = loader.traits();
    if (!traits.layer_directory.empty()) {
        const std::string moved = view.process.variable("OPENCL_LAYER_PATH").value_or("");
        const std::string path = in_tree(view, loader.cygwin, moved.empty() ? traits.layer_directory : moved);
        if (view.disk.is_directory(path)) {
            loader.layer_sources.push_back(add_directory_source(
                view, facts, path, traits_for(loader.cygwin, moved.empty() ? "" : "OPENCL_LAYER_PATH", true)));
            EntrySource& source = facts.sources[loader.layer_sources.back()];
            source.role.editable =
                source.role.editable || (moved.empty() && view.request.vendors_dir.empty() && may_edit(view, source) &&
                                         (loader.serves_ordinary_programs() || starts_with(path, "/etc/")));
        }
    }
    const bool obeyed = traits.reads_layer_variable && !(traits.reads_registry && view.process.elevated);
    if (const auto listed_layers =
            obeyed ? read_list_variable(view, facts, "OPENCL_LAYERS", true, loader.cygwin) : std::nullopt)
        loader.layer_sources.push_back(*listed_layers);
}

} // namespace

void read_loader_sources(SystemView& view, Facts& facts) {
    const std::string& given = view.request.vendors_dir;
    if (!given.empty() && view.disk.exists(view.absolute(given)) && !view.disk.is_directory(view.absolute(given)))
        throw UsageError(format("--vendors-dir {}: it is not a directory.", given));
    for (Loader& loader : facts.loaders)
        read_own_sources(view, facts, loader);
    // With no loader to read it, the usual directory is still what the next one installed will read.
    if (!any_of(
            facts.sources,
            [](const EntrySource& source) { return source.kind == EntrySource::Directory && source.role.primary; }) &&
        (!given.empty() || !view.host.windows))
        add_own_directory(view, facts, given.empty() ? system_directory : view.absolute(given),
                          traits_for(view.host.windows ? std::optional(CygwinTree{"C:\\cygwin64"}) : std::nullopt),
                          true);

    for (const char* name : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"})
        if (const auto value = view.process.variable(name))
            facts.variables.push_back(read_path_variable(view, facts, name, *value));
    const auto filenames = read_list_variable(view, facts, "OCL_ICD_FILENAMES", false);
    for (Loader& loader : facts.loaders) {
        read_current_sources(view, facts, loader, filenames);
        read_layers(view, facts, loader);
        // Run as root, it would load whatever its entries name.
        for (const auto* sources : {&loader.sources, &loader.layer_sources})
            if (!loader.distrust)
                loader.distrust = distrust_of_sources(facts, *sources);
    }
}

void find_variable_origins(const SystemView& view, Facts& facts) {
    Strings names = relevant_variables();
    erase_where(names, [&](const std::string& name) { return !view.process.variable(name); });
    if (names.empty() || view.host.windows)
        return;
    Strings patterns = words("/etc/environment /etc/profile /etc/profile.d/*.sh /etc/bash.bashrc");
    for (const std::string& file : words(".profile .bash_profile .bashrc .zshenv .zprofile .zshrc "
                                         ".config/fish/config.fish .config/environment.d/*"))
        patterns.push_back(join_path(view.process.caller ? view.process.caller->home : view.process.home(), file));
    if (const auto conda = view.process.variable("CONDA_PREFIX"))
        patterns.push_back(join_path(*conda, "etc/conda/activate.d/*.sh"));
    for (const std::string& pattern : patterns)
        for (const std::string& file : view.disk.expand(pattern))
            for (const std::string& line : words(view.disk.text(file), "\n"))
                for (const std::string& name : names)
                    if (const Strings parts = words(line, " \t=");
                        !parts.empty() && parts[0][0] != '#' && has(parts, name) && parts[0] != "unset")
                        facts.variable_origins[name] = file;
}

} // namespace icd
