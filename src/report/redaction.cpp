#include "report/redaction.h"

#include "base/ranges.h"
#include "knowledge/loader_rules.h"
#include "knowledge/vendors.h"
#include "report/characters.h"
#include "report/private_paths.h"
#include "report/scrubbing.h"
#include "stored/marked_strings.h"

namespace icd {
namespace {

/// A variable that is not named here or in a vendor's row is private.
stored::Privacy privacy_of_variable(std::string_view name) {
    static const Strings paths = [] {
        Strings all = words("HOME SHELL PATH LD_LIBRARY_PATH LD_PRELOAD OPENCV_OPENCL_RUNTIME XILINX_XRT");
        for (const Strings& more : {driver_variables(), layer_variables(), cache_variables()})
            append(all, more);
        return all;
    }();
    static const Strings switches = [] {
        Strings all =
            words("OCL_ICD_DEFAULT_PLATFORM OCL_ICD_PLATFORM_SORT OCL_ICD_ASSUME_ICD_EXTENSION "
                  "OCL_ICD_FORCE_LEGACY_TERMINATION ONEAPI_DEVICE_SELECTOR PYOPENCL_CTX OPENCV_OPENCL_DEVICE");
        for (const Vendor& vendor : vendors()) {
            append(all, vendor.hiding_variables);
            append(all, vendor.reported_variables);
            for (const std::string_view own : {vendor.device_variable, vendor.disguise_variable, vendor.mesa_variable})
                all.emplace_back(own);
            for (const Environment& settings : {vendor.revealing_settings, vendor.feature_settings})
                append(all, mapped(settings, [](const auto& setting) { return setting.first; }));
        }
        return all;
    }();
    return has(paths, name) ? stored::Path : has(switches, name) ? stored::Label : stored::Private;
}

/// Quotes keep a value together, whatever it holds.
Strings split_options(std::string_view options) {
    Strings all(1);
    char quote = 0;
    for (const char c : options) {
        if (is_among(c, "\"'") && (quote == 0 || quote == c) && !ends_with(all.back(), "\\"))
            quote = quote == 0 ? c : '\0';
        if (is_visible(c) || quote != 0)
            all.back() += c;
        else if (!all.back().empty())
            all.emplace_back();
    }
    erase_where(all, [](const std::string& option) { return option.empty(); });
    return all;
}

/// The start of a build option that is the compiler's word and not the user's.
size_t size_of_option_name(const std::string& option) {
    const bool is_standard =
        starts_with(option, "-cl-std=CL") && option.find_first_not_of("0123456789.C+", 10) == std::string::npos;
    if (is_standard || has(words("-O0 -O1 -O2 -O3 -Werror"), option))
        return option.size();
    if (!starts_with(option, "-") || is_capital(byte_at(option, 1)))
        return starts_with(option, "-") ? 2 : 0;
    const size_t end = end_of_run(option, 0, [](char c) { return c == '-' || is_alphanumeric(c); });
    return byte_at(option, end) == '=' ? end + 1 : end;
}

class Redactor {
public:
    explicit Redactor(const Snapshot& snapshot)
        : paths_(names_, snapshot.facts.process.home_for_advice(), snapshot.facts.host.windows) {
        for (const Gpu& gpu : snapshot.facts.hardware.gpus)
            for (const DeviceNode& node : gpu.nodes)
                gpu_groups_.insert(node.group_name);
        for (const EntrySource& source : snapshot.facts.sources) {
            paths_.keep_file_name(source.variable); // A variable's list has that name for its path.
            for (const Entry& entry : source.entries)
                if (source.kind == EntrySource::Adapters) // Such an entry has its GPU's name.
                    paths_.keep_file_name(entry.name);
        }
        for (const Driver& driver : snapshot.facts.drivers)
            names_.spare_word(driver.id);
        stored::visit_strings(snapshot,
                              [&](const std::string& text, const stored::StringRole& role) { learn(text, role); });
        // A name that one string gives away must be hidden in those before it too, so the first results are dropped.
        stored::visit_strings(snapshot, [&](const std::string& text, const stored::StringRole& role) {
            if (role.privacy == stored::Text || role.privacy == stored::KernelLog)
                names_.add_domains_in(text);
            redact(text, role);
        });
    }

    std::optional<std::string> redact(const std::string& text, const stored::StringRole& role) {
        switch (role.privacy) {
        case stored::Public:
            return text;
        case stored::Private:
            return std::nullopt;
        case stored::Text:
            return names_.hide_words(scrubbed(text));
        case stored::KernelLog:
            return names_.hide_words(scrubbed(without_process_names(text)));
        case stored::Label:
            return scrubbed(text);
        case stored::Path:
        case stored::File:
            return paths_.hide_in_list(text);
        case stored::User:
            // In place of a name, an exposure may have a token of the dynamic linker's.
            return has(words("root $ORIGIN $LIB $PLATFORM ${ORIGIN} ${LIB} ${PLATFORM}"), text) ? text : "<user>";
        case stored::Group:
            return gpu_groups_.count(text) > 0 ? std::optional(scrubbed(text)) : std::nullopt;
        case stored::Machine:
            return "<host>";
        case stored::Mount:
            return starts_with(text, "/dev/") ? paths_.hide_in_list(text) : "<private>";
        case stored::Command:
            if (role.index > 1)
                return std::nullopt;
            return role.index == 0 ? paths_.hide_in_list(text) : "<arguments>";
        case stored::BuildOptions:
            return join(mapped(split_options(text),
                               [](const std::string& option) {
                                   const size_t size = size_of_option_name(option);
                                   return option.substr(0, size) + (size < option.size() ? "<value>" : "");
                               }),
                        " ");
        case stored::Variable:
            return redact(text, {privacy_of_variable(role.key)}).value_or("<private>");
        case stored::Property:
            return ends_with(role.key, "_VERSION") && trim(text, "0123456789.").empty() ? text : scrubbed(text);
        }
        return std::nullopt;
    }

private:
    /// What is left out of one field may come again in a driver's words.
    void learn(const std::string& text, const stored::StringRole& role) {
        const stored::Privacy privacy = role.privacy == stored::Variable ? privacy_of_variable(role.key) : role.privacy;
        const auto add_value_of = [&](const std::string& argument) {
            if (contains(argument, "=") || !starts_with(argument, "-"))
                names_.add_words(starts_with(argument, "-") ? argument.substr(argument.find('=')) : argument);
        };
        if (privacy == stored::User)
            names_.add_person(text);
        else if (privacy == stored::Machine)
            names_.add_host(text);
        else if (privacy == stored::File || (privacy == stored::Command && role.index == 0))
            paths_.keep_file_name(text.substr(text.find_last_of("/\\") + 1));
        // A short option may have its value attached, as in -psecret.
        else if (privacy == stored::Command && text.size() > 2 && text[0] == '-' && text[1] != '-')
            names_.add_words(format("{} {}", text.substr(1), text.substr(2)));
        else if (privacy == stored::Command)
            add_value_of(text);
        else if (privacy == stored::BuildOptions)
            for (const std::string& option : split_options(text))
                add_value_of(option);
        // A longer value is a file's bytes, which have every word.
        else if ((privacy == stored::Private && text.size() < 256) ||
                 (privacy == stored::Mount && contains(text, ":/")) ||
                 (privacy == stored::Group && gpu_groups_.count(text) == 0))
            names_.add_words(text);
    }

    std::string scrubbed(std::string text) {
        text.erase(std::remove(text.begin(), text.end(), '\0'), text.end()); // UTF-16's would hide a name.
        return names_.hide_names(without_addresses(paths_.hide_in_text(without_secrets(text))));
    }

    PrivateNames names_;
    PrivatePaths paths_;
    std::set<std::string> gpu_groups_{"video", "render"};
};

} // namespace

Snapshot redacted(Snapshot snapshot) {
    Redactor redactor(snapshot);
    stored::change_strings(
        snapshot, [&](const std::string& text, const stored::StringRole& role) { return redactor.redact(text, role); });
    snapshot.people.clear();
    snapshot.redacted = true;
    return snapshot;
}

} // namespace icd
