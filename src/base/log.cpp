// The one file that compiles spdlog and fmt. Both are used header-only, so the executable needs neither installed.
#define FMT_HEADER_ONLY
#define SPDLOG_FMT_EXTERNAL
#define SPDLOG_NO_TLS
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/escape.h"
#include "base/log.h"

namespace icd {
namespace {

std::unique_ptr<spdlog::logger> logger;

} // namespace

std::string format_packed(std::string_view pattern, fmt::format_args arguments) {
    return fmt::vformat(pattern, arguments);
}

void start_logging() {
    logger = std::make_unique<spdlog::logger>("icd-doctor", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    logger->set_pattern("%H:%M:%S.%e %v");
}

bool is_logging() {
    return logger != nullptr;
}

void log_line(std::string_view line) {
    if (logger)
        logger->log(spdlog::level::info, spdlog::string_view_t(printable(line)));
}

} // namespace icd
