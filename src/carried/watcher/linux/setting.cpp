// Reports the setting in which a process asks for OpenCL.

#include "carried/watcher/host.h"
#include "carried/watcher/linux/preload.h"
#include "carried/watcher/linux/system.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

namespace icd::watcher {
namespace {

const char* read_label(char* place) {
    const long file = system_call(SYS_openat, AT_FDCWD, "/proc/self/attr/current", O_RDONLY | O_CLOEXEC);
    const long size = file < 0 ? 0 : system_call(SYS_read, file, place, 1024);
    place[size < 0 ? 0 : size] = '\0';
    if (file >= 0)
        system_call(SYS_close, file);
    return place;
}

int64_t intern_limits() {
    char place[256];
    Writer limits(place, sizeof place);
    const auto add = [&](long resource, const char* name_in_limits_conf) {
        if (int64_t limit[2]; system_call(SYS_prlimit64, 0, resource, 0, limit) == 0)
            limits.add(name_in_limits_conf).add("=").add(limit[0]).add(" ");
    };
    add(RLIMIT_AS, "as");
    add(RLIMIT_NPROC, "nproc");
    add(RLIMIT_MEMLOCK, "memlock");
    add(RLIMIT_NOFILE, "nofile");
    add(RLIMIT_DATA, "data");
    add(RLIMIT_STACK, "stack");
    add(RLIMIT_FSIZE, "fsize");
    return intern(place);
}

} // namespace

extern "C" [[gnu::weak]] int call_on_exit(void (*handler)(int, void*), void* data) asm("on_exit");

void report_setting(Moment moment, const void* loader) {
    if (!begin_moment(moment))
        return;
    char* memory = map_memory(longest_field);
    if (!memory)
        return;
    Writer variables(memory, longest_field);
    for (char** variable = process_variables; variable && *variable; ++variable)
        variables.add(intern(*variable)).add(" ");
    const int64_t variable_list = intern(memory);

    Writer libraries(memory, longest_field);
    bool is_sanitized = false;
    with_objects_held([&](auto) {
        for (const link_map* object = first_object(); object; object = object->l_next) {
            is_sanitized = is_sanitized || address_in(*object, "__asan_init");
            if (object != first_object() && object != own_object())
                libraries.add(intern(object->l_name)).add(" ");
        }
    });
    const int64_t library_list = intern(memory);

    const char* directory = system_call(SYS_getcwd, memory, longest_field) > 0 ? memory : "";
    report(Event::Setting, {static_cast<int64_t>(moment), own_executable(), directory,
                            loader ? path_of(static_cast<const link_map*>(module_at(loader))) : "",
                            int64_t{process_id()}, system_call(SYS_geteuid), int64_t{is_sanitized}, variable_list,
                            library_list, intern_limits(), read_label(memory + longest_field / 2)});
    unmap_memory(memory, longest_field);
    // The launcher's status need not be this process's.
    if (loader && call_on_exit)
        call_on_exit([](int status, void* /*data*/) { report_exit(status & 0xff); }, nullptr);
}

} // namespace icd::watcher
