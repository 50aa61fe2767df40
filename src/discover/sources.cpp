#include "discover/sources.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "discover/cygwin.h"
#include "discover/entries.h"
#include "discover/stores.h"
#include "formats/icd_text.h"
#include "model/loader_rules.h"
#include "model/queries.h"

namespace icd {
namespace {

constexpr const char* system_directory = "/etc/OpenCL/vendors";

Store traits_for(const std::optional<CygwinTree>& cygwin, const std::string& variable = {}, bool layers = false) {
    Store traits;
    traits.cygwin = cygwin;
    traits.variable = variable;
    traits.holds_layers = layers;
    return traits;
}

std::string in_tree(const Site& site, const std::optional<CygwinTree>& cygwin, const std::string& path) {
    return cygwin && is_absolute(path) ? cygwin->to_windows(path) : site.absolute(path);
}

/// Root must not follow a link that a user could point anywhere.
bool may_edit(const Site& site, const Store& store) {
    return store.untrusted.empty() || same_path(site.disk.real_path(store.path), store.path);
}

size_t add_own_directory(Site& site, Facts& facts, const std::string& path, const Store& traits, bool ours) {
    const size_t index = add_directory_store(site, facts, path, traits);
    Store& store = facts.stores[index];
    store.editable = store.primary = store.editable || (ours && may_edit(site, store));
    return index;
}

void add_subdirectories(Site& site, Facts& facts, std::vector<size_t>& stores) {
    constexpr size_t most_directories = 64;
    for (size_t i = 0; i < stores.size() && stores.size() < most_directories; ++i) {
        const Store parent = facts.stores[stores[i]];
        for (const std::string& path :
             parent.kind == Store::Directory ? site.disk.expand(join_path(parent.path, "*")) : Strings())
            if (site.disk.is_directory(path))
                add_once(stores,
                         add_directory_store(site, facts, site.disk.real_path(path), traits_for({}, parent.variable)));
    }
}

void read_own_sources(Site& site, Facts& facts, Loader& loader) {
    const LoaderTraits& traits = loader.traits();
    if (traits.reads_registry) {
        for (size_t i = 0; i < facts.stores.size(); ++i) {
            const Store& store = facts.stores[i];
            // The strings of a vendor's build may hide the value's name; what it was seen to list outranks them.
            const bool reads =
                store.kind == Store::RegistryKey || (store.kind == Store::Adapters && traits.reads_adapters);
            if (reads && store.architecture == loader.library.architecture)
                (store.holds_layers ? loader.layer_stores : loader.own_stores).push_back(i);
        }
        return;
    }
    if (traits.directories.empty())
        return;
    const Strings directories =
        mapped(traits.directories, [&](const std::string& d) { return in_tree(site, loader.cygwin, d); });
    const std::string* present = first_where(directories, [&](const std::string& d) { return site.disk.exists(d); });
    const bool replaced = !site.request.vendors_dir.empty();
    const std::string own = replaced  ? site.absolute(site.request.vendors_dir)
                            : present ? *present
                                      : directories.front();
    Store model = traits_for(loader.cygwin);
    model.private_loader = site.host.windows || replaced || own == system_directory ? "" : loader.path();
    loader.own_stores = {
        add_own_directory(site, facts, own, model, replaced || loader.matters() || own == system_directory)};
    if (traits.descends)
        add_subdirectories(site, facts, loader.own_stores);
    model.private_loader = loader.path();
    if (traits.reads_bundled_entries && !site.disk.expand(join_path(parent_of(loader.path()), "*.icd")).empty())
        loader.own_stores.push_back(add_directory_store(site, facts, parent_of(loader.path()), model));
}

PathVariable read_path_variable(Site& site, Facts& facts, const std::string& name, const std::string& value) {
    const Loader* in_cygwin = cygwin_loader(facts);
    const std::optional<CygwinTree> cygwin = in_cygwin ? in_cygwin->cygwin : std::nullopt;
    const auto is_directory = [&](const std::string& path) {
        return !path.empty() && site.disk.is_directory(in_tree(site, cygwin, path));
    };
    PathVariable variable{name, value, PathVariable::Nothing, {}, {}, {}};
    if (is_directory(value)) {
        variable.names = PathVariable::Directory;
        variable.store = add_directory_store(site, facts, in_tree(site, cygwin, value), traits_for(cygwin, name));
        return variable;
    }
    if (value.empty())
        return variable;
    std::string file = in_tree(site, cygwin, value);
    const std::string beside_the_rest =
        join_path(site.host.variable("OPENCL_VENDOR_PATH").value_or(system_directory), value);
    if (!has_separator(value) && site.disk.is_file(in_tree(site, cygwin, beside_the_rest)))
        file = in_tree(site, cygwin, beside_the_rest);
    const bool entry_file = ends_with(value, ".icd") && site.disk.is_file(file);
    if (entry_file || open_name(site, traits_for(cygwin), value).is_binary()) {
        variable.names = entry_file ? PathVariable::EntryFile : PathVariable::LibraryFile;
        variable.store = add_list_store(site, facts, name, {entry_file ? file : value}, traits_for(cygwin));
        return variable;
    }
    const std::string cleaned = expand_like_a_shell(site.host, unwrap_value(value, variable.flaws), variable.flaws);
    const Strings parts =
        is_directory(cleaned) ? Strings{cleaned} : words(cleaned, is_windows_path(cleaned) ? ";," : ":;, ");
    if (parts.size() > 1 || (!parts.empty() && parts[0] != cleaned))
        variable.flaws.emplace_back(parts.size() > 1 ? "several directories, where loaders take one"
                                                     : "a stray separator");
    Store hint = traits_for(cygwin, name);
    hint.stray = true;
    for (const std::string& part : parts)
        if (is_directory(part)) {
            variable.meant.push_back(part);
            add_directory_store(site, facts, in_tree(site, cygwin, part), hint);
        }
    return variable;
}

std::optional<size_t> read_list_variable(Site& site, Facts& facts, const std::string& name, bool layers) {
    Strings names = split(site.host.variable(name).value_or(""), site.host.windows ? ';' : ':');
    if (!names.empty() && names.back().empty()) // A final separator is harmless.
        names.pop_back();
    return names.empty() ? std::nullopt
                         : std::optional(add_list_store(site, facts, name, names, traits_for({}, name, layers)));
}

void read_current_sources(Site& site, Facts& facts, Loader& loader, std::optional<size_t> filenames) {
    const LoaderTraits& traits = loader.traits();
    const PathVariable* chosen = first_where(facts.variables, [&](const PathVariable& v) { return obeys(traits, v); });
    if (!chosen)
        loader.stores = loader.own_stores;
    else if (chosen->store && objection_to(traits, *chosen).empty())
        loader.stores = {*chosen->store};
    if (chosen && traits.descends)
        add_subdirectories(site, facts, loader.stores);
    if (filenames && reads_filenames_variable(traits, site.host))
        loader.stores.insert(loader.stores.begin(), *filenames);
}

void read_layers(Site& site, Facts& facts, Loader& loader) {
    const LoaderTraits& traits = loader.traits();
    if (!traits.layer_directory.empty()) {
        const std::string moved = site.host.variable("OPENCL_LAYER_PATH").value_or("");
        const std::string path = in_tree(site, loader.cygwin, moved.empty() ? traits.layer_directory : moved);
        if (site.disk.is_directory(path)) {
            loader.layer_stores.push_back(add_directory_store(
                site, facts, path, traits_for(loader.cygwin, moved.empty() ? "" : "OPENCL_LAYER_PATH", true)));
            Store& store = facts.stores[loader.layer_stores.back()];
            store.editable =
                store.editable || (moved.empty() && site.request.vendors_dir.empty() && may_edit(site, store) &&
                                   (loader.matters() || starts_with(path, "/etc/")));
        }
    }
    const bool obeyed = traits.reads_layer_variable && !(traits.reads_registry && site.host.elevated);
    if (const auto listed_layers = obeyed ? read_list_variable(site, facts, "OPENCL_LAYERS", true) : std::nullopt)
        loader.layer_stores.push_back(*listed_layers);
}

} // namespace

void read_loader_sources(Site& site, Facts& facts) {
    const std::string& given = site.request.vendors_dir;
    if (!given.empty() && site.disk.exists(site.absolute(given)) && !site.disk.is_directory(site.absolute(given)))
        throw UsageError(format("--vendors-dir {}: it is not a directory.", given));
    for (Loader& loader : facts.loaders)
        read_own_sources(site, facts, loader);
    // With no loader to read it, the usual directory is still what the next one installed will read.
    if (!any_of(facts.stores, [](const Store& store) { return store.kind == Store::Directory && store.primary; }) &&
        (!given.empty() || !site.host.windows))
        add_own_directory(site, facts, given.empty() ? system_directory : site.absolute(given),
                          traits_for(site.host.windows ? std::optional(CygwinTree{"C:\\cygwin64"}) : std::nullopt),
                          true);

    for (const char* name : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"})
        if (const auto value = site.host.variable(name))
            facts.variables.push_back(read_path_variable(site, facts, name, *value));
    const auto filenames = read_list_variable(site, facts, "OCL_ICD_FILENAMES", false);
    for (Loader& loader : facts.loaders) {
        read_current_sources(site, facts, loader, filenames);
        read_layers(site, facts, loader);
        // Run as root, it would load whatever its entries name.
        for (const auto* stores : {&loader.stores, &loader.layer_stores})
            if (loader.untrusted.empty())
                loader.untrusted = objection_to_sources(facts, *stores);
    }
}

void find_variable_sources(const Site& site, Facts& facts) {
    Strings names = relevant_variables();
    erase_where(names, [&](const std::string& name) { return !site.host.variable(name); });
    if (names.empty() || site.host.windows)
        return;
    Strings patterns = words("/etc/environment /etc/profile /etc/profile.d/*.sh /etc/bash.bashrc");
    for (const std::string& file :
         words(".profile .bash_profile .bashrc .zshenv .zshrc .config/fish/config.fish .config/environment.d/*"))
        patterns.push_back(join_path(site.host.home(), file));
    if (const auto conda = site.host.variable("CONDA_PREFIX"))
        patterns.push_back(join_path(*conda, "etc/conda/activate.d/*.sh"));
    for (const std::string& pattern : patterns)
        for (const std::string& file : site.disk.expand(pattern))
            for (const std::string& line : words(site.disk.text(file), "\n"))
                for (const std::string& name : names)
                    if (const Strings parts = words(line, " \t=");
                        !parts.empty() && parts[0][0] != '#' && has(parts, name) && parts[0] != "unset")
                        facts.variable_sources[name] = file;
}

} // namespace icd
