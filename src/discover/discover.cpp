#include "discover/discover.h"

#include "base/log.h"

#include "base/paths.h"
#include "base/progress.h"
#include "base/ranges.h"
#include "discover/application.h"
#include "discover/cygwin.h"
#include "discover/drivers.h"
#include "discover/entry_sources.h"
#include "discover/hardware.h"
#include "discover/loader_sources.h"
#include "discover/loaders.h"
#include "discover/precautions.h"
#include "discover/process.h"
#include "discover/registry_sources.h"
#include "os/files.h"
#include "os/read_failures.h"
#include "os/registry.h"
#include "os/system.h"
#include "query/cygwin.h"

namespace icd {
namespace {

bool has_registry(const Host& host) {
    return host.windows && !host.offline;
}

void read_set_up(SystemView& view, const std::vector<Adapter>& adapters, Facts& facts) {
    facts.hardware = find_hardware(view, adapters);
    if (has_registry(view.host))
        add_registry_sources(view, facts, adapters);
    view.active_on_windows = active_on_windows(facts);
    find_loaders(view, facts);
    read_loader_sources(view, facts);
    add_stray_sources(view, facts);
    mark_packaged_duplicates(view, facts);
}

void find_broken_layers(const SystemView& view, Facts& facts) {
    for (const EntrySource& source : facts.sources)
        for (const Entry& entry : source.entries)
            for (const Target& target : source.reading.holds_layers ? entry.targets : std::vector<Target>())
                if (target.library.kind == Library::Layer && target.library.architecture == view.host.architecture)
                    for (const MissingDependency& missing : view.linker->dependencies(target.library.path).missing)
                        facts.broken_layers.push_back({target.library.path, missing});
}

} // namespace

Facts discover(const Request& request) {
    return discover(request, describe_own_process(request.root));
}

Facts discover(const Request& request, Process process, AppOrigin app_origin) {
    const Activity activity("Looking for drivers");
    Facts facts;
    Application app;
    process.security_label = request.security_label.empty() ? process.security_label : request.security_label;
    if (!request.app.empty()) {
        app = inspect_application(SystemView(request, process));
        facts.program = app.program;
        process.libraries = process.libraries.empty() ? app.libraries : process.libraries;
        append(process.inherited_rpath, app.inherited_rpath);
    }
    SystemView view(request, process);
    view.app_loader = app.loader;
    if (app_origin == AppOrigin::Named && app.loader.is_binary() &&
        view.disk.status(app.program.path).id == app.loader.id)
        view.trust.vouch_for_file(app.loader.path);
    facts.request = request;
    facts.host = view.host;
    facts.process = process;
    for (const std::string& given : request.drivers)
        view.trust.vouch_for_file(view.absolute(given));

    const std::vector<Adapter> adapters = has_registry(view.host) ? os::present_adapters() : std::vector<Adapter>();
    read_set_up(view, adapters, facts);
    find_drivers(view, adapters, facts);
    facts.dll_copies = find_dll_copies(view, facts);
    facts.process.libraries = libraries_that_matter(view, facts);
    find_broken_layers(view, facts);
    find_variable_origins(view, facts);
    if (const Library runtime = view.host.windows ? Library() : view.find("libstdc++.so.6");
        runtime.is_binary() && !view.distrust_of(runtime))
        facts.cpp_runtime = runtime.path;
    facts.precautions = find_precautions(view, facts);
    facts.read_failures = os::read_failures();
    // Kernel drivers fail reads of what does not apply to their device.
    erase_where(facts.read_failures,
                [](const ReadFailure& f) { return is_within(f.path, "/sys") || is_within(f.path, "/proc"); });
    // Threads meet them in any order.
    std::sort(facts.read_failures.begin(), facts.read_failures.end(),
              [](const ReadFailure& a, const ReadFailure& b) { return a.path < b.path; });
    log_line("discovery done");
    return facts;
}

std::vector<CygwinTree> cygwin_installations(const Request& request) {
    if (os::family() == os::Family::Linux)
        return {};
    SystemView view(request, describe_own_process());
    return find_cygwin_trees(view);
}

} // namespace icd
