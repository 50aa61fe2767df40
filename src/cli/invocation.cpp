#include "cli/invocation.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "formats/requirement_list.h"
#include "os/files.h"
#include "os/system.h"
#include "os/terminal.h"

#include <cstdlib>

namespace icd {

double Invocation::number(const std::string& option, double lowest, double highest, double otherwise) const {
    if (!has(option))
        return otherwise;
    const std::string text = value(option);
    char* end = nullptr;
    const double parsed = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || !(parsed >= lowest && parsed <= highest))
        throw UsageError(format("{} takes a number from {:.10g} to {:.10g}, not '{}'", option, lowest, highest, text));
    return parsed;
}

std::optional<double> Invocation::time_for_program() const {
    return has("--for") ? std::optional(number("--for", 0.1, 1e6, 0)) : std::nullopt;
}

Request Invocation::request() const {
    // In full, so that the commands we print work from any directory. Paths in an image are not ours to complete.
    const auto full = [&](const std::string& path) {
        return path.empty() || has("--root") ? path : normalized(os::absolute_path(path));
    };
    const auto full_if_a_file = [&](const std::string& name) {
        return has_separator(name) || os::status(name).kind == FileKind::Regular ? full(name) : name;
    };
    Request request;
    request.search = mapped(values("--search"), full);
    request.search_only = has("--search-only");
    request.app = full_if_a_file(value("--app"));
    request.root = value("--root");
    request.hardware_root = value("--hardware-from");
    request.vendors_dir = full(value("--vendors-dir"));
    request.state_dir = full(value("--state-dir"));
    request.cygwin_roots = mapped(values("--cygwin-root"), full);
    request.drivers = mapped(values("--driver"), full_if_a_file);
    request.disable =
        mapped(values("--disable"), [&](const std::string& name) { return contains(name, "/") ? full(name) : name; });
    request.timeout = timeout();
    request.bridge = has("--bridge");
    request.quick = has("--quick") || !(command->tests_devices || has("--strict"));
    request.user = value("--user");
    request.process_id = value("--pid");
    request.unit = value("--unit");
    request.security_label = security_label;
    if (!request.cygwin_roots.empty() && !has("--root") && os::family() == os::Family::Linux)
        throw UsageError("--cygwin-root is for Windows, or for a Windows disk named with --root");
    return request;
}

std::optional<Requirement> Invocation::requirement() const {
    if (has("--require") && has("--root"))
        throw UsageError(
            "--require does not go with --root: nothing in an image is run, so its devices are not known.");
    return has("--require") ? std::optional(parse_requirement(join(values("--require"), ","))) : std::nullopt;
}

Style Invocation::style(os::Stream stream) const {
    const Environment environment = os::environment();
    const auto variable = [&](const char* name) { return value_of(environment, name).value_or(""); };
    const std::string locale = lower(!variable("LC_ALL").empty()     ? variable("LC_ALL")
                                     : !variable("LC_CTYPE").empty() ? variable("LC_CTYPE")
                                                                     : variable("LANG"));
    Style style;
    style.terminal = os::is_terminal(stream) && variable("TERM") != "dumb";
    style.color =
        value("--color") == "always" || (value("--color") != "never" && style.terminal && variable("NO_COLOR").empty());
    style.unicode =
        os::family() == os::Family::Windows ? style.terminal : contains(locale, "utf-8") || contains(locale, "utf8");
    style.verbose = has("--verbose");
    style.width = os::terminal_width() == 0 ? style.width : std::clamp<size_t>(os::terminal_width(), 40, 100);
    return style;
}

} // namespace icd
