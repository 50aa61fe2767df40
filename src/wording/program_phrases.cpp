#include "wording/program_phrases.h"

#include "base/paths.h"

#include <CL/cl.h>

namespace icd {
namespace {

// clang-format off
std::string_view phrase_for(Unwatched::Reason reason) {
    switch (reason) {
    case Unwatched::Static: return "it is linked statically";
    case Unwatched::SetUser: return "it is set-uid, or gains other rights as it starts";
    case Unwatched::Musl: return "it uses musl, and the watcher follows only glibc";
    case Unwatched::OtherArchitecture: return "it is built for another word size or processor";
    case Unwatched::ClearedEnvironment: return "it was started with a cleared environment";
    case Unwatched::OtherAccount: return "it was started under another account";
    case Unwatched::OtherFiles: return "its sandbox hides the temporary directory; set TMPDIR to a folder that it shows";
    case Unwatched::NoWatcher: return "that takes 16 MiB free in a temporary directory and, on Linux, a build for glibc";
    case Unwatched::RecordFull: return "its processes filled the record";
    }
    return {};
}
// clang-format on

} // namespace

std::string title_of(const Program& program) {
    return program.known_as.empty() ? file_name(program.path) : program.known_as;
}

std::string type_phrase(uint64_t type) {
    static const std::map<uint64_t, std::string> names{{CL_DEVICE_TYPE_DEFAULT, "the default device"},
                                                       {CL_DEVICE_TYPE_CPU, "a CPU"},
                                                       {CL_DEVICE_TYPE_GPU, "a GPU"},
                                                       {CL_DEVICE_TYPE_ACCELERATOR, "an accelerator"},
                                                       {CL_DEVICE_TYPE_CUSTOM, "a custom device"}};
    Strings wanted;
    for (const auto& [bit, name] : names)
        if ((type & bit) != 0)
            wanted.push_back(name);
    return wanted.size() == names.size() ? "any device" : wanted.empty() ? "no type of device" : listed(wanted, "or");
}

std::string describe(const Unwatched& unwatched) {
    return format("{} could not be watched{}: {}", unwatched.program,
                  unwatched.reason == Unwatched::RecordFull ? " to its end" : "", phrase_for(unwatched.reason));
}

} // namespace icd
