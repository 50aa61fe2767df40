#include "trace/unseen_code.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "discover/application.h"
#include "discover/classify.h"
#include "formats/elf.h"
#include "os/files.h"

namespace icd {
namespace {

constexpr size_t most_files_examined = 64;
constexpr size_t most_unwatched = 16;

std::optional<Unwatched::Reason> why_unwatchable(const SystemView& view, const std::string& path,
                                                 watcher::Escape escape) {
    const FileInfo info = view.disk.status(path);
    const auto bytes = view.disk.open(path);
    const auto elf = bytes ? ElfFile::parse(*bytes) : std::nullopt;
    if (info.kind != FileKind::Regular) // A search of PATH tries many.
        return std::nullopt;
    if (view.host.windows) {
        const std::string architecture = classify(view.disk, path).architecture;
        return architecture.empty() || architecture == view.host.architecture
                   ? std::nullopt
                   : std::optional(Unwatched::OtherArchitecture);
    }
    const bool has_capabilities =
        os::read_attributes(view.disk.real_path(path)).value_or(Attributes()).count("security.capability") > 0;
    if (((info.mode & 04000) != 0 && info.owner != view.process.user.id) ||
        ((info.mode & 02000) != 0 && info.group != view.process.user.group) ||
        (has_capabilities && !view.process.elevated))
        return Unwatched::SetUser;
    if (escape != watcher::Escape::None)
        return escape == watcher::Escape::OtherAccount ? Unwatched::OtherAccount : Unwatched::OtherFiles;
    if (!elf)
        return std::nullopt;
    if (elf->architecture() != view.host.architecture)
        return Unwatched::OtherArchitecture;
    if (elf->interpreter().empty() && !starts_with(elf->soname(), "ld-"))
        return Unwatched::Static;
    return contains(elf->interpreter(), "musl") ? std::optional(Unwatched::Musl) : std::nullopt;
}

struct Launch {
    std::string path;
    std::string library_path;
    watcher::Escape escape;
};

std::vector<Launch> launches_in(const SystemView& view, const std::string& first, const WatchRecord& record) {
    const auto path_of = [](const std::string& name, const std::string& where) {
        return has_separator(name) ? os::absolute_path(name, where)
                                   : os::find_program(name, where.empty() ? "/bin:/usr/bin" : where);
    };
    const Process& own = view.process;
    std::vector<Launch> launches;
    if (!view.host.windows) // There the record has the first one too.
        launches.push_back({path_of(first, has_separator(first) ? "" : own.variable("PATH").value_or("")),
                            own.variable("LD_LIBRARY_PATH").value_or(""), watcher::Escape::None});
    for (const WatchEvent& event : record.events)
        if (event.kind == watcher::Event::Executed && !event.text(0).empty())
            launches.push_back(
                {path_of(event.text(0), event.text(1)), event.text(2), static_cast<watcher::Escape>(event.number(3))});
    return launches;
}

} // namespace

std::vector<Unwatched> find_unwatched(const SystemView& view, const std::string& first, const WatchRecord& record) {
    std::vector<Unwatched> unwatched;
    if (record.overflowed)
        unwatched.push_back({Unwatched::RecordFull, first});
    for (const Launch& launch : launches_in(view, first, record))
        if (const auto reason =
                unwatched.size() < most_unwatched ? why_unwatchable(view, launch.path, launch.escape) : std::nullopt)
            unwatched.push_back({*reason, launch.path});
    return unwatched;
}

void find_start_without_loader(const SystemView& view, const WatchRecord& record, Story& story) {
    size_t examined = 0;
    const auto lacks_loader = [&](const std::string& program, const LibraryRequest& file,
                                  const std::string& library_path) {
        if (++examined > most_files_examined)
            return false;
        Process process = view.process;
        process.environment =
            changed(process.environment,
                    {{"LD_LIBRARY_PATH", library_path.empty() ? std::nullopt : std::optional(library_path)}});
        const auto linker = (view.host.windows ? make_dll_linker : make_elf_linker)(view.disk, view.host, process);
        const std::string path = linker->find_for(file.requester, file.name).path;
        const auto failure =
            path.empty() ? std::nullopt : why_loader_fails(view.disk, *linker, view.disk.real_path(path));
        if (failure) {
            story = {{}, story.run, process};
            story.program.path = program;
            story.program.loader_failures = {*failure};
        }
        return failure.has_value();
    };
    for (const LibraryRequest& request : library_requests(record.events, watcher::Event::Opened)) {
        const auto is_its = [&](const WatchEvent& event) {
            return event.kind == watcher::Event::Opened && event.text(0) == request.name;
        };
        const WatchEvent* opening = request.mapped ? nullptr : first_where(record.events, is_its);
        if (opening && lacks_loader(opening->text(3), request, opening->text(2)))
            return;
    }
    if (!story.run.command_failed())
        return;
    const std::vector<Launch> launches = launches_in(view, story.run.command.front(), record);
    for (auto launch = launches.rbegin(); launch != launches.rend(); ++launch)
        if (view.disk.is_file(launch->path) &&
            lacks_loader(launch->path, {launch->path, launch->path}, launch->library_path))
            return;
}

void find_start_without_dll(const SystemView& view, const WatchRecord& record, Story& story) {
    for (const Launch& launch : launches_in(view, story.run.command.front(), record)) {
        const bool has_started = any_of(record.events, [&](const WatchEvent& event) {
            return event.kind == watcher::Event::Mapped && same_path(event.text(0), launch.path);
        });
        if (!has_started && classify(view.disk, launch.path).architecture == view.host.architecture)
            append(story.program.missing, view.linker->dependencies(launch.path).missing);
    }
}

} // namespace icd
