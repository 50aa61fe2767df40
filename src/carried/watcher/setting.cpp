#include "carried/watcher/setting.h"

#include "carried/watcher/report.h"
#include "carried/watcher/symbols.h"

#include <cstdarg>
#include <fcntl.h>
#include <initializer_list>
#include <sys/resource.h>
#include <sys/syscall.h>

namespace icd::watcher {
namespace {

const link_map* program = nullptr;
const link_map* c_library = nullptr;

bool reported[2];
long asking_process = 0;

char* (*real_getenv)(const char*);
char* (*real_secure_getenv)(const char*);
int (*real_execve)(const char*, char* const*, char* const*);
int (*real_execvpe)(const char*, char* const*, char* const*);
int (*real_execv)(const char*, char* const*);
int (*real_execvp)(const char*, char* const*);
int (*real_spawn)(int*, const char*, const void*, const void*, char* const*, char* const*);
int (*real_spawnp)(int*, const char*, const void*, const void*, char* const*, char* const*);
int (*real_setuid)(uid_t);
int (*real_seteuid)(uid_t);
int (*real_setreuid)(uid_t, uid_t);
int (*real_setresuid)(uid_t, uid_t, uid_t);

/// A program may hold the C library's variable itself. It is null until that library has started.
char** variables_now(bool has_started) {
    for (const link_map* object : {program, c_library})
        if (auto* address = static_cast<char***>(object ? address_in(*object, "__environ") : nullptr))
            return *address || has_started ? *address : first_variables;
    return first_variables;
}

/// Every loader, a built-in one too, reads such a variable just before it looks for drivers.
template <auto& Real>
char* read_variable(const char* name) {
    if (starts_with(name, "OCL_ICD_VENDORS") || starts_with(name, "OCL_ICD_FILENAMES") ||
        starts_with(name, "OPENCL_VENDOR_PATH"))
        if (const link_map* caller = object_at(__builtin_return_address(0));
            caller && !address_in(*caller, "Py_Initialize"))
            report_setting(Moment::AskingForPlatforms, __builtin_return_address(0));
    if (find(name, "_OPENCL_")) // A program's own switch, which may turn OpenCL off.
        report_setting(Moment::SeekingLoader);
    return Real(name);
}

void report_program(const char* path, char* const* variables) {
    const Escape escape = !find(value_in(variables, "LD_AUDIT="), library_name) ? Escape::ClearedEnvironment
                          : system_call(SYS_geteuid) != record->owner           ? Escape::OtherAccount
                          : !is_record_in_sight()                               ? Escape::OtherFiles
                                                                                : Escape::None;
    char directory[1024];
    const bool is_relative = path && *path != '/' && find(path, "/") &&
                             system_call(SYS_getcwd, reinterpret_cast<long>(directory), sizeof directory) > 0;
    report(Event::Executed, {path,
                             is_relative       ? directory
                             : find(path, "/") ? ""
                                               : value_in(variables_now(true), "PATH="),
                             static_cast<int64_t>(escape)});
}

template <auto& Real>
int execute_with(const char* path, char* const* arguments, char* const* variables) {
    report_program(path, variables);
    return Real(path, arguments, variables);
}

template <auto& Real>
int execute(const char* path, char* const* arguments) {
    report_program(path, variables_now(true));
    return Real(path, arguments);
}

enum class Listed { ByPath, ByName, WithVariables };

/// execl and its kin reach execve inside the C library, where no symbol is looked up.
template <Listed Form>
int execute_listed(const char* path, const char* first, ...) {
    va_list rest;
    size_t count = 0;
    va_start(rest, first);
    for (const char* argument = first; argument; argument = va_arg(rest, const char*))
        ++count;
    char* const* variables = Form == Listed::WithVariables ? va_arg(rest, char* const*) : nullptr;
    va_end(rest);
    auto** arguments = static_cast<char**>(__builtin_alloca((count + 1) * sizeof(char*)));
    arguments[0] = const_cast<char*>(first);
    va_start(rest, first);
    for (size_t i = 1; i <= count; ++i)
        arguments[i] = va_arg(rest, char*);
    va_end(rest);
    return Form == Listed::WithVariables ? execute_with<real_execve>(path, arguments, variables)
           : Form == Listed::ByName      ? execute<real_execvp>(path, arguments)
                                         : execute<real_execv>(path, arguments);
}

template <auto& Real>
int spawn(int* id, const char* path, const void* actions, const void* attributes, char* const* arguments,
          char* const* variables) {
    report_program(path, variables);
    return Real(id, path, actions, attributes, arguments, variables);
}

template <auto& Real, class... Ids>
int change_user(Ids... ids) {
    for (const uid_t id : {ids...})
        if (id != 0 && id != static_cast<uid_t>(-1))
            note_account(id);
    return Real(ids...);
}

void report_exit(int status, void* /*data*/) {
    if (system_call(SYS_getpid) == asking_process) // A forked child inherits this handler.
        report(Event::Exited, {int64_t{status & 0xff}});
}

} // namespace

char** first_variables = nullptr;

void watch_c_library(const link_map& object) {
    program = program ? program : &object;
    if (c_library || !find(object.l_name, "/libc.so."))
        return;
    c_library = &object;
    redirect(object, "getenv", read_variable<real_getenv>, real_getenv);
    redirect(object, "secure_getenv", read_variable<real_secure_getenv>, real_secure_getenv);
    redirect(object, "execve", execute_with<real_execve>, real_execve);
    redirect(object, "execvpe", execute_with<real_execvpe>, real_execvpe);
    redirect(object, "execv", execute<real_execv>, real_execv);
    redirect(object, "execvp", execute<real_execvp>, real_execvp);
    if (real_execv && real_execvp && real_execve) {
        redirect(object, "execl", reinterpret_cast<void*>(execute_listed<Listed::ByPath>));
        redirect(object, "execlp", reinterpret_cast<void*>(execute_listed<Listed::ByName>));
        redirect(object, "execle", reinterpret_cast<void*>(execute_listed<Listed::WithVariables>));
    }
    redirect(object, "posix_spawn", spawn<real_spawn>, real_spawn);
    redirect(object, "posix_spawnp", spawn<real_spawnp>, real_spawnp);
    redirect(object, "setuid", static_cast<decltype(real_setuid)>(change_user<real_setuid>), real_setuid);
    redirect(object, "seteuid", static_cast<decltype(real_seteuid)>(change_user<real_seteuid>), real_seteuid);
    redirect(object, "setreuid", static_cast<decltype(real_setreuid)>(change_user<real_setreuid>), real_setreuid);
    redirect(object, "setresuid", static_cast<decltype(real_setresuid)>(change_user<real_setresuid>), real_setresuid);
}

const link_map* object_at(const void* address) {
    const link_map* nearest = nullptr;
    for (const link_map* object = program; object; object = object->l_next)
        if (object->l_addr <= reinterpret_cast<uintptr_t>(address) && (!nearest || object->l_addr > nearest->l_addr))
            nearest = object;
    return nearest;
}

const char* own_executable() {
    static char path[4096];
    system_call(SYS_readlinkat, AT_FDCWD, reinterpret_cast<long>("/proc/self/exe"), reinterpret_cast<long>(path),
                sizeof path - 1);
    return path;
}

const char* path_of(const link_map* object) {
    return object == program ? own_executable() : object ? object->l_name : "";
}

bool has_asked() {
    return reported[static_cast<int>(Moment::AskingForPlatforms)];
}

void report_setting(Moment moment, const void* loader) {
    const auto number = static_cast<int64_t>(moment);
    if (__atomic_exchange_n(&reported[number], true, __ATOMIC_RELAXED))
        return;
    static char directory[4096];
    system_call(SYS_getcwd, reinterpret_cast<long>(directory), sizeof directory);
    asking_process = system_call(SYS_getpid);
    report(Event::Setting, {number, path_of(program), directory, loader ? path_of(object_at(loader)) : "",
                            asking_process, system_call(SYS_geteuid)});
    for (char** variable = variables_now(loader != nullptr); variable && *variable; ++variable)
        report(Event::Variable, {number, *variable});
    for (const link_map* object = program->l_next; object; object = object->l_next)
        report(Event::Library, {number, object->l_name});
    const auto report_limit = [&](long resource, const char* name) {
        if (int64_t limit[2]; system_call(SYS_prlimit64, 0, resource, 0, reinterpret_cast<long>(limit)) == 0)
            report(Event::Limit, {number, name, limit[0]});
    };
    report_limit(RLIMIT_AS, "as");
    report_limit(RLIMIT_NPROC, "nproc");
    report_limit(RLIMIT_MEMLOCK, "memlock");
    report_limit(RLIMIT_NOFILE, "nofile");
    report_limit(RLIMIT_DATA, "data");
    report_limit(RLIMIT_STACK, "stack");
    report_limit(RLIMIT_FSIZE, "fsize");
    // The launcher's status need not be this process's.
    if (void* on_exit = loader && c_library ? address_in(*c_library, "on_exit") : nullptr)
        reinterpret_cast<int (*)(void (*)(int, void*), void*)>(on_exit)(report_exit, nullptr);
}

} // namespace icd::watcher
