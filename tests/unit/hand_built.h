// A fixture whose facts a test writes by hand, so that a rule is judged in milliseconds on any system.
#pragma once

#include "base/paths.h"
#include "diagnose/diagnose.h"
#include "knowledge/vendors.h"
#include "repair/plan.h"
#include "words.h"

#include <gtest/gtest.h>

namespace icd {

class Rules : public testing::Test {
protected:
    Rules() {
        facts.host.architecture = "x86-64";
        facts.host.program = facts.host.program_for_sudo = "icd-doctor";
        facts.drivers.reserve(8);
        facts.sources.reserve(8);
        facts.loaders.reserve(8);
    }

    Driver& driver(const std::string& path, bool has_device = true) {
        Driver& made = facts.drivers.emplace_back();
        made.library.kind = Library::Driver;
        made.library.architecture = "x86-64";
        made.library.id = {1, facts.drivers.size()};
        made.library.path = made.real_path = made.names.lasting_name = path;
        made.vendor = vendor_of_library(file_name(path));
        made.id = product_of(made);
        made.probe.ending = Probe::Finished;
        made.probe.platforms = {
            {made.id, "", path, 0, std::vector<Device>(has_device ? 1 : 0, {{{"CL_DEVICE_NAME", "card"}}, ""})}};
        return made;
    }

    EntrySource& source(EntrySource::Kind kind, const std::string& path) {
        EntrySource& made = facts.sources.emplace_back();
        made.kind = kind;
        made.path = made.real_path = path;
        made.role.primary = made.role.editable = made.state.writable = kind != EntrySource::Adapters;
        return made;
    }

    static void name_in(EntrySource& place, const Library& library, const std::string& data = {0, 0, 0, 0}) {
        Entry& entry = place.entries.emplace_back();
        entry.name = place.kind == EntrySource::Directory ? "entry.icd" : library.path;
        entry.path = place.path + "\\" + entry.name;
        entry.literal = library;
        entry.targets = {{library.path, library, {}}};
        if (place.kind == EntrySource::Directory)
            entry.bytes = library.path;
        else
            entry.value = {library.path, data.size() == 4 ? RegistryValue::Dword : RegistryValue::Qword, data};
    }

    /// It reads these sources, and is seen to list these drivers.
    Loader& loader(const std::vector<size_t>& sources, const std::vector<const Driver*>& listed) {
        Loader& made = facts.loaders.emplace_back();
        made.library.path = "loader";
        made.library.architecture = "x86-64";
        made.library.traits.kind = LoaderTraits::Khronos;
        made.library.traits.reads_adapters = sources.size() > 1;
        made.is_default = facts.loaders.size() == 1;
        made.sources = made.own_sources = sources;
        made.probe.ending = Probe::Finished;
        for (const Driver* each : listed)
            append(made.probe.platforms, each->probe.platforms);
        return made;
    }

    std::string said() const { return words_of(diagnose(facts).findings); }

    std::vector<Edit> planned() const { return edits_of(make_plan(facts, diagnose(facts).repairs)); }

    Facts facts;
};

} // namespace icd
