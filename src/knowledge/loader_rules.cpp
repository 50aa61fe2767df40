#include "knowledge/loader_rules.h"

#include "base/ranges.h"

namespace icd {
namespace {

/// A Vendors value with more data than a DWORD makes the loader stop reading the key.
bool follows_oversized_value(const EntrySource& source, const Entry& entry) {
    const Entry* first =
        first_where(source.entries, [](const Entry& e) { return e.value && e.value->data.size() > 4; });
    return first && first < &entry;
}

Reaction reaction_to_library(const Library& loader, const Library& named) {
    if (!named.is_binary() || named.architecture != loader.architecture)
        return Reaction::Skips;
    if (named.kind == Library::Driver || named.kind == Library::Layer || named.kind == Library::Bridge)
        return Reaction::Loads;
    if (named.kind != Library::Loader)
        return Reaction::Skips;
    // A second loader that reads the same place meets itself there, and only ocl-icd guards against that.
    const bool same_place = named.traits.reads_registry
                                ? loader.traits.reads_registry
                                : named.traits.directories.empty() || loader.traits.directories.empty() ||
                                      named.traits.directories.front() == loader.traits.directories.front();
    return named.traits.kind != LoaderTraits::OclIcd && same_place ? Reaction::Hangs : Reaction::Skips;
}

Reaction reaction_to_odd_file(const LoaderTraits& loader, const Entry& entry) {
    const bool ocl_icd = loader.kind == LoaderTraits::OclIcd;
    const bool linked = entry.item.kind == FileKind::Link;
    switch (entry.file.kind) {
    case FileKind::Fifo:
        return ocl_icd || (linked && !loader.demands_regular_files) ? Reaction::Hangs : Reaction::Skips;
    case FileKind::Special:
        return !ocl_icd && linked && !loader.demands_regular_files ? Reaction::Hangs : Reaction::Skips;
    case FileKind::Regular:
        return entry.file.size > largest_entry ? Reaction::Stalls : Reaction::Skips;
    default:
        return Reaction::Skips;
    }
}

Reaction reaction_to_file(const Library& loader, const Entry& entry) {
    const bool ocl_icd = loader.traits.kind == LoaderTraits::OclIcd;
    if (!entry.bytes)
        return reaction_to_odd_file(loader.traits, entry);
    const std::string name = name_read_from(*entry.bytes, loader.traits.kind);
    if (name.empty() && loader.traits.reads_registry) // LoadLibrary just fails.
        return Reaction::Skips;
    if (name.empty()) // dlopen then returns the program, in which a Khronos loader finds itself.
        return !ocl_icd ? Reaction::Hangs : starts_with(*entry.bytes, {"\0", 1}) ? Reaction::Crashes : Reaction::Skips;
    return contains(name, "\n") ? Reaction::Skips : reaction_to_library(loader, entry.literal);
}

} // namespace

std::string name_read_from(std::string_view bytes, LoaderTraits::Kind kind) {
    if (kind == LoaderTraits::OclIcd)
        return until_nul(bytes.substr(0, bytes.find('\n')));
    return until_nul(ends_with(bytes, "\n") ? bytes.substr(0, bytes.size() - 1) : bytes);
}

Reaction reaction_to(const Library& loader, const EntrySource& source, const Entry& entry) {
    const bool read = entry.naming == Entry::Read ||
                      (entry.naming == Entry::SuffixOnly && loader.traits.kind != LoaderTraits::OclIcd);
    if (!read)
        return Reaction::Ignores;
    if (source.kind == EntrySource::RegistryKey &&
        (entry.value->type != RegistryValue::Dword || follows_oversized_value(source, entry)))
        return Reaction::Skips;
    const Reaction reaction =
        entry.value ? reaction_to_library(loader, entry.literal) : reaction_to_file(loader, entry);
    return source.reading.holds_layers && entry.bytes && is_fatal(reaction) ? Reaction::Skips : reaction;
}

bool obeys(const LoaderTraits& loader, const PathVariable& variable) {
    if (loader.reads_registry || loader.kind == LoaderTraits::Unknown)
        return false;
    return loader.kind == LoaderTraits::OclIcd ? !variable.value.empty() : variable.name == "OCL_ICD_VENDORS";
}

std::optional<VariableFault> why_unusable(const LoaderTraits& loader, const PathVariable& variable) {
    if (variable.value.empty())
        return VariableFault::Empty;
    if (variable.names == PathVariable::Nothing)
        return VariableFault::NamesNothing;
    const bool takes_a_file = loader.kind == LoaderTraits::OclIcd && variable.name == "OCL_ICD_VENDORS";
    if (variable.names != PathVariable::Directory)
        return takes_a_file ? std::nullopt : std::optional(VariableFault::NamesAFile);
    if (loader.kind == LoaderTraits::Nvidia && !ends_with(variable.value, "/"))
        return VariableFault::NoTrailingSlash;
    return std::nullopt;
}

bool reads_filenames_variable(const LoaderTraits& loader, const Process& process) {
    const bool khronos_line = loader.kind == LoaderTraits::Khronos || loader.kind == LoaderTraits::Nvidia;
    return khronos_line && !(loader.reads_registry && process.elevated && !loader.obeys_when_elevated);
}

std::optional<Quirk> why_rejected(const LoaderTraits& loader, const Probe& driver) {
    struct Demand {
        Quirk quirk;
        bool applies;
    };
    const bool ocl_icd = loader.kind == LoaderTraits::OclIcd;
    const std::vector<Demand> demands{
        {.quirk = Quirk::IncompleteIcd2, .applies = loader.knows_icd2},
        {.quirk = Quirk::NoSuffix, .applies = true},
        {.quirk = Quirk::NeedsIcd2, .applies = !loader.knows_icd2},
        {.quirk = Quirk::NoIcdExtension, .applies = ocl_icd},
        // Khronos began to ask these two in the release that brought the new interface for layers.
        {.quirk = Quirk::NoExtensionList, .applies = ocl_icd || loader.demands_new_layer_interface},
        {.quirk = Quirk::NoUnloadableAnswer, .applies = loader.demands_new_layer_interface},
        {.quirk = Quirk::InfoOnlyInTable, .applies = ocl_icd},
        {.quirk = Quirk::PlatformsOnlyExported, .applies = !ocl_icd},
        {.quirk = Quirk::UnresolvedSymbol, .applies = !ocl_icd},
    };
    const Demand* unmet =
        first_where(demands, [&](const Demand& d) { return d.applies && has(driver.quirks, d.quirk); });
    return unmet ? std::optional(unmet->quirk) : std::nullopt;
}

bool can_be_waived(const LoaderTraits& loader, Quirk quirk) {
    return loader.kind == LoaderTraits::OclIcd &&
           has(std::vector{Quirk::NoIcdExtension, Quirk::NoExtensionList, Quirk::InfoOnlyInTable}, quirk);
}

const Strings& driver_variables() {
    static const Strings names{"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", "OCL_ICD_FILENAMES"};
    return names;
}

const Strings& layer_variables() {
    static const Strings names{"OPENCL_LAYERS", "OPENCL_LAYER_PATH"};
    return names;
}

} // namespace icd
