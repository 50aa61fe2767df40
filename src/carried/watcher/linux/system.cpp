#include "carried/watcher/linux/system.h"

#include "carried/watcher/host.h"

#include <cerrno>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

namespace icd::watcher {
namespace {

char record_path[1024];

size_t length_of_folder(const char* path) {
    size_t length = length_of(path);
    while (length > 0 && path[length - 1] != '/')
        --length;
    return length;
}

char* map([[maybe_unused]] size_t size, [[maybe_unused]] int flags, [[maybe_unused]] long file) {
#ifdef SYS_mmap
    const long address = system_call(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, flags, file, 0);
    return address < 0 ? nullptr : reinterpret_cast<char*>(address); // NOLINT(performance-no-int-to-ptr)
#else
    return nullptr;
#endif
}

} // namespace

long raw_system_call([[maybe_unused]] long number, [[maybe_unused]] long a, [[maybe_unused]] long b,
                     [[maybe_unused]] long c, [[maybe_unused]] long d, [[maybe_unused]] long e,
                     [[maybe_unused]] long f) {
#if defined(__x86_64__)
    register long r10 asm("r10") = d;
    register long r8 asm("r8") = e;
    register long r9 asm("r9") = f;
    asm volatile("syscall"
                 : "+a"(number)
                 : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                 : "rcx", "r11", "memory");
    return number;
#elif defined(__aarch64__)
    register long x8 asm("x8") = number;
    register long x0 asm("x0") = a;
    register long x1 asm("x1") = b;
    register long x2 asm("x2") = c;
    register long x3 asm("x3") = d;
    register long x4 asm("x4") = e;
    register long x5 asm("x5") = f;
    asm volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
    return x0;
#else
    return -1; // The record is never opened, and the program counts as unwatched.
#endif
}

uint32_t process_id() {
    return static_cast<uint32_t>(system_call(SYS_getpid));
}

uintptr_t thread_identity() {
    return uintptr_t(pthread_self()); // It is a pointer in musl.
}

char* map_memory(size_t size) {
    return map(size, MAP_PRIVATE | MAP_ANONYMOUS, -1);
}

void unmap_memory(char* memory, size_t size) {
    system_call(SYS_munmap, memory, size);
}

bool protect(const void* address, int protection) {
    // The page's size is not known here, and an address that is not a multiple of it is refused.
    for (uintptr_t page = 4 << 10; page <= 64 << 10; page *= 4)
        if (system_call(SYS_mprotect, reinterpret_cast<uintptr_t>(address) & ~(page - 1), 1, protection) == 0)
            return true;
    return false;
}

bool make_writable(const void* address) {
    return protect(address, PROT_READ | PROT_WRITE);
}

void open_record(const char* own_path) {
    if (Writer(record_path, sizeof record_path).add(own_path, length_of_folder(own_path)).add(record_name).is_cut())
        return;
    const long file = system_call(SYS_openat, AT_FDCWD, record_path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return;
    if (char* mapped = map(record_size, MAP_SHARED, file))
        start_reporting(reinterpret_cast<Header*>(mapped));
    system_call(SYS_close, file);
}

Escape way_out_of_sight() {
    struct stat info;
#ifdef SYS_newfstatat
    const long error = system_call(SYS_newfstatat, AT_FDCWD, record_path, &info, 0);
#else
    const long error = -ENOSYS;
#endif
    if (error != 0)
        return error == -EACCES ? Escape::OtherAccount : Escape::OtherFiles;
    // The kernel fills this in. NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult)
    return long{info.st_uid} == system_call(SYS_geteuid) ? Escape::None : Escape::OtherAccount;
}

void note_account(uint32_t user) {
    if (!record || record->owner != 0)
        return;
    constexpr size_t longest_name = 255;
    char place[sizeof record_path + longest_name];
    const size_t limit = length_of_folder(record_path) + longest_name;
    Writer path(place, sizeof place);
    const auto add_id = [&](int64_t id) {
        const char separator[] = {account_separator, '\0'};
        if (length_of(place) + 1 + length_of(Field(id).text()) <= limit) // Further groups are left out.
            path.add(separator).add(id);
    };
    path.add(record_path, length_of_folder(record_path)).add(account_label);
    add_id(user);
    add_id(system_call(SYS_getegid));
    uint32_t groups[256];
    const long count = system_call(SYS_getgroups, sizeof groups / sizeof *groups, groups);
    for (long i = 0; i < count; ++i)
        add_id(groups[i]);
    system_call(SYS_mkdirat, AT_FDCWD, place, 0700);
}

const char* own_executable() {
    static char path[4096];
    if (path[0] == '\0')
        system_call(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", path, sizeof path - 1);
    return path;
}

} // namespace icd::watcher
