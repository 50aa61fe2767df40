#include <CL/cl_icd.h>
#include <csignal>
#include <cstdlib>
#include <dlfcn.h>
#include <map>
#include <sys/prctl.h>
#include <unistd.h>

#include "../host.h"

namespace fixture {

std::string own_path() {
    Dl_info info{};
    dladdr(reinterpret_cast<void*>(&own_path), &info);
    return info.dli_fname;
}

std::FILE* open_for_reading(const std::string& path) {
    return std::fopen(path.c_str(), "rb");
}
bool is_loaded(const std::string& path) {
    return dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr;
}
bool can_write(const std::string& path) {
    return access(path.c_str(), W_OK) == 0;
}
void* open_library(const std::string& path) {
    return dlopen(path.c_str(), RTLD_NOW);
}
void* symbol_in(void* library, const char* name) {
    return dlsym(library, name);
}

void sleep_for_ever() {
    std::signal(SIGTERM, SIG_IGN);
    std::signal(SIGINT, SIG_IGN);
    for (;;)
        pause();
}

void throw_uncaught() {
    std::abort();
}

void leave_an_orphan() {
    if (fork() != 0)
        return;
    setsid();
    prctl(PR_SET_NAME, "icd-orphan");
    sleep_for_ever();
}

void* backend_function(const char* name, const std::string& cache) {
    using Lookup = void* (*)(const char*);
    if (access(cache.c_str(), W_OK) == 0)
        setenv("POCL_CACHE_DIR", cache.c_str(), 1);
    static const auto lookup =
        reinterpret_cast<Lookup>(symbol_in(open_library("libpocl.so.2"), "clGetExtensionFunctionAddress"));
    void* list = lookup("clIcdGetPlatformIDsKHR");
    cl_platform_id platform = nullptr;
    reinterpret_cast<decltype(cl_icd_dispatch::clGetPlatformIDs)>(list)(1, &platform, nullptr);
    const cl_icd_dispatch& table = **reinterpret_cast<cl_icd_dispatch**>(platform);
#define FROM_TABLE(call) {#call, reinterpret_cast<void*>(table.call)},
    return std::map<std::string, void*>{{"clGetPlatformIDs", list}, BACKEND_CALLS(FROM_TABLE)}.at(name);
}

} // namespace fixture
