// Follows a process into the programs that it starts.

#include "carried/watcher/linux/preload.h"
#include "carried/watcher/linux/system.h"

#include <cstdarg>
#include <cstdio>
#include <fcntl.h>
#include <sys/syscall.h>

namespace icd::watcher {
namespace {

using Words = char* const*;

/// Its dynamic linker would complain of a library that it cannot load.
bool is_for_another_processor(const char* path) {
    const long file = system_call(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return false;
    ElfW(Ehdr) header;
    header.e_ident[0] = '\0';
    const bool is_whole = system_call(SYS_pread64, file, &header, sizeof header, 0) == sizeof header;
    system_call(SYS_close, file);
    const auto* own = reinterpret_cast<const ElfW(Ehdr)*>(own_object()->l_addr); // NOLINT(performance-no-int-to-ptr)
    return is_whole && starts_with(reinterpret_cast<const char*>(header.e_ident), ELFMAG) &&
           (header.e_ident[EI_CLASS] != own->e_ident[EI_CLASS] || header.e_machine != own->e_machine);
}

/// Reports a program that is about to be run. Returns whether it can be watched.
bool follow_into(const char* path, Words variables) {
    if (!start_watching() || value_in(variables, "LD_TRACE_LOADED_OBJECTS=")) // ldd would list us.
        return false;
    const Escape escape = way_out_of_sight();
    const bool is_bare = !find(path, "/");
    char directory[1024];
    const bool is_relative = !is_bare && *path != '/' && system_call(SYS_getcwd, directory, sizeof directory) > 0;
    const char* place = is_bare ? value_in(process_variables, "PATH=") : is_relative ? directory : "";
    report_of(no_process, Event::Executed,
              {path, place, value_in(variables, "LD_LIBRARY_PATH="), static_cast<int64_t>(escape)});
    return escape == Escape::None && (is_bare || !is_for_another_processor(path));
}

/// The room is on the stack, since a child of vfork shares all other memory with its parent.
template <class Run>
int run_watched(const char* path, Words variables, Run run) {
    if (!follow_into(path, variables))
        return run(variables);
    return run(
        with_preload(variables, static_cast<char**>(__builtin_alloca(room_for_preload(variables) * sizeof(char*)))));
}

/// system and popen start their shell inside the C library, with the variables as they stand. So that shell is told to
/// become a watched one.
template <class Run>
auto run_in_watched_shell(const char* command, Run run) {
    constexpr size_t longest_command = 32 << 10;
    if (!command || length_of(command) > longest_command || !follow_into("/bin/sh", process_variables))
        return run(command);
    size_t room = length_of(own_object()->l_name) + 128;
    for (const char* letter = command; *letter != '\0'; ++letter)
        room += *letter == '\'' ? 4 : 1;
    Writer line(static_cast<char*>(__builtin_alloca(room)), room);
    line.add(R"(export LD_PRELOAD="${LD_PRELOAD+$LD_PRELOAD:}"')")
        .add(own_object()->l_name)
        .add("'; exec /bin/sh -c '");
    for (const char* letter = command; *letter != '\0'; ++letter)
        *letter == '\'' ? line.add(R"('\'')") : line.add(letter, 1);
    return run(line.add("' sh").text());
}

/// The arguments of execl and its kin. `rest` is left at whatever follows them.
template <class Run>
int with_listed(const char* first, va_list& rest, Run run) {
    va_list counted;
    va_copy(counted, rest);
    size_t count = 0;
    for (const char* argument = first; argument; argument = va_arg(counted, const char*))
        ++count;
    va_end(counted);
    auto** arguments = static_cast<char**>(__builtin_alloca((count + 1) * sizeof(char*)));
    arguments[0] = const_cast<char*>(first);
    for (size_t i = 1; i <= count; ++i)
        arguments[i] = va_arg(rest, char*);
    return run(arguments);
}

} // namespace

STAND_IN(int, execve, (const char* path, Words arguments, Words variables)) {
    return run_watched(path, variables, [&](Words watched) { return REAL(execve)(path, arguments, watched); });
}

STAND_IN(int, execvpe, (const char* name, Words arguments, Words variables)) {
    return run_watched(name, variables, [&](Words watched) { return REAL(execvpe)(name, arguments, watched); });
}

STAND_IN(int, fexecve, (int file, Words arguments, Words variables)) {
    return run_watched("", variables, [&](Words watched) { return REAL(fexecve)(file, arguments, watched); });
}

STAND_IN(int, execveat, (int folder, const char* path, Words arguments, Words variables, int flags)) {
    return run_watched(folder == AT_FDCWD ? path : "", variables,
                       [&](Words watched) { return REAL(execveat)(folder, path, arguments, watched, flags); });
}

STAND_IN(int, execv, (const char* path, Words arguments)) {
    return stand_in_for_execve(path, arguments, process_variables);
}

STAND_IN(int, execvp, (const char* name, Words arguments)) {
    return stand_in_for_execvpe(name, arguments, process_variables);
}

STAND_IN(int, execl, (const char* path, const char* first, ...)) {
    va_list rest;
    va_start(rest, first);
    const int result = with_listed(first, rest, [&](Words arguments) { return stand_in_for_execv(path, arguments); });
    va_end(rest);
    return result;
}

STAND_IN(int, execlp, (const char* name, const char* first, ...)) {
    va_list rest;
    va_start(rest, first);
    const int result = with_listed(first, rest, [&](Words arguments) { return stand_in_for_execvp(name, arguments); });
    va_end(rest);
    return result;
}

STAND_IN(int, execle, (const char* path, const char* first, ...)) {
    va_list rest;
    va_start(rest, first);
    const int result = with_listed(
        first, rest, [&](Words arguments) { return stand_in_for_execve(path, arguments, va_arg(rest, Words)); });
    va_end(rest);
    return result;
}

STAND_IN(int, posix_spawn,
         (int* id, const char* path, const void* actions, const void* attributes, Words arguments, Words variables)) {
    return run_watched(path, variables, [&](Words watched) {
        return REAL(posix_spawn)(id, path, actions, attributes, arguments, watched);
    });
}

STAND_IN(int, posix_spawnp,
         (int* id, const char* name, const void* actions, const void* attributes, Words arguments, Words variables)) {
    return run_watched(name, variables, [&](Words watched) {
        return REAL(posix_spawnp)(id, name, actions, attributes, arguments, watched);
    });
}

STAND_IN(int, system, (const char* command)) {
    return run_in_watched_shell(command, REAL(system));
}

STAND_IN(FILE*, popen, (const char* command, const char* mode)) {
    return run_in_watched_shell(command, [&](const char* line) { return REAL(popen)(line, mode); });
}

} // namespace icd::watcher
