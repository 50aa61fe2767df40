#include "report/scrubbing.h"

#include "base/ranges.h"
#include "os/ip_address.h"
#include "report/characters.h"
#include "report/public_words.h"

namespace icd {
namespace {

using Found = std::optional<Replacement>;

bool is_in_label(char c) {
    return is_alphanumeric(c) || c == '_' || c == '-';
}

size_t skip_over(std::string_view text, size_t at, std::string_view set) {
    return end_of_run(text, at, [&](char c) { return is_among(c, set); });
}

/// The end of a word that may have any sign in it, less the punctuation of the sentence around it.
size_t end_of_value(std::string_view text, size_t start) {
    size_t end = end_of_run(text, start, is_visible);
    while (end > start && is_among(text[end - 1], ".,;:)]}\"'"))
        --end;
    return end;
}

/// A URL's path and query hold tokens as often as its start holds a password, so only the scheme stays.
std::string without_urls(std::string_view text) {
    return rewrite_runs(text, is_alphanumeric, [&](size_t /*start*/, size_t end) -> Found {
        if (text.substr(end, 3) != "://" || byte_at(text, end + 3) == '/')
            return {};
        const size_t stop = end_of_value(text, end + 3);
        return stop > end + 3 ? Found({end + 3, stop, "<host>"}) : Found();
    });
}

std::string without_mailboxes(std::string_view text) {
    const auto is_member = [](char c) { return is_visible(c) && !is_among(c, "/\\()[]{}<>\"',;"); };
    return rewrite_runs(text, is_member, [&](size_t start, size_t end) -> Found {
        while (end > start && is_among(text[end - 1], ".:"))
            --end;
        const std::string_view word = text.substr(start, end - start);
        const size_t sign = word.rfind('@');
        if (sign == std::string_view::npos || sign == 0 || sign + 1 == word.size())
            return {};
        const std::string_view place = word.substr(sign + 1);
        const bool is_symbol_version = contains(place, "_") && end_of_run(place, 0, [](char c) {
                                                                   return !is_letter(c) || is_capital(c);
                                                               }) == place.size();
        const bool is_device_tree_node = end_of_run(place, 0, is_hexadecimal) == place.size() && place.size() >= 7;
        return is_symbol_version || is_device_tree_node ? Found() : Found({start, end, "<email>"});
    });
}

/// What a label is given: a quoted stretch of the line, or else one word.
Found value_at(std::string_view text, size_t start, std::string_view placeholder) {
    const char quote = byte_at(text, start);
    const bool is_quoted = is_among(quote, "\"'");
    const size_t end = is_quoted ? end_of_run(text, ++start, [&](char c) { return c != quote && c != '\n'; })
                                 : end_of_value(text, start);
    return end > start ? Found({start, end, std::string(placeholder)}) : Found();
}

/// Where the value begins in `label=value` and `"label": value`.
std::optional<size_t> after_assignment(std::string_view text, size_t label_end) {
    const size_t sign = skip_over(text, label_end + (is_among(byte_at(text, label_end), "\"'") ? 1 : 0), " \t");
    if (!is_among(byte_at(text, sign), "=:") || is_among(byte_at(text, sign + 1), "=:"))
        return std::nullopt;
    return skip_over(text, sign + 1, " \t");
}

bool names_a_secret(const std::string& label) {
    static const Strings anywhere = words("password passwd passphrase secret token credential apikey accesskey cookie");
    static const Strings at_the_end = words("key pass pwd pw auth authorization bearer signature");
    const std::string last = label.substr(label.find_last_of("_-") + 1);
    return has(at_the_end, last) || any_of(anywhere, [&](const std::string& word) { return contains(label, word); });
}

Found secret_after(std::string_view text, const std::string& label, size_t end) {
    if (!names_a_secret(label))
        return {};
    auto value = after_assignment(text, end);
    if (value && (ends_with(label, "authorization") || ends_with(label, "cookie")))
        return Replacement{*value, end_of_run(text, *value, [](char c) { return c != '\n'; }), "<secret>"};
    if (!value && byte_at(text, end) == ' ' && (starts_with(label, "-") || label == "bearer"))
        value = end + 1;
    return value ? value_at(text, *value, "<secret>") : Found();
}

Found serial_after(std::string_view text, const std::string& label, size_t end) {
    static const Strings labels = words("serial serialnumber serialno serial_number serial-number serial_no sn");
    static const Strings fillers = words("number num no id is");
    if (label == "s" && lower(text.substr(end, 2)) == "/n")
        end += 2;
    else if (!any_of(labels, [&](const std::string& known) { return label == known || ends_with(label, "_" + known); }))
        return {};
    for (size_t count = 0; count <= 2; ++count) {
        const size_t start = skip_over(text, end, " \t:=#.\"'");
        end = end_of_run(text, start, is_in_label);
        const std::string word = lower(text.substr(start, end - start));
        if (any_of(word, is_digit))
            return Replacement{start, end, "<serial>"};
        if (!has(fillers, word))
            break;
    }
    return {};
}

/// No account database knows the people and servers of a snapshot's machine.
Found name_after(std::string_view text, const std::string& label, size_t start, size_t end) {
    static const Strings of_people = words("user username user_name login logname account owner");
    static const Strings of_hosts = words("host hostname host_name server");
    const bool is_person = has(of_people, label);
    if (!is_person && !has(of_hosts, label))
        return {};
    auto value = after_assignment(text, end);
    const std::string_view before = text.substr(start - std::min<size_t>(start, 4), std::min<size_t>(start, 4));
    const bool is_introduced = ends_with(before, "for ") || ends_with(before, " by ") || ends_with(before, " as ");
    if (!value && byte_at(text, end) == ' ' &&
        (is_among(byte_at(text, end + 1), "\"'") || (is_person && is_introduced)))
        value = end + 1;
    if (!value || is_among(byte_at(text, *value), "/<") ||
        is_public_word(text.substr(*value, end_of_run(text, *value, is_in_label) - *value)))
        return {};
    return value_at(text, *value, is_person ? "<user>" : "<host>");
}

std::string without_labelled_values(std::string_view text) {
    return rewrite_runs(text, is_in_label, [&](size_t start, size_t end) -> Found {
        if (is_among(byte_at(text, start - 1), "/\\") && byte_at(text, end) != '=') // It is a file's name.
            return {};
        const std::string label = lower(text.substr(start, end - start));
        if (auto secret = secret_after(text, label, end))
            return secret;
        if (auto serial = serial_after(text, label, end))
            return serial;
        return name_after(text, label, start, end);
    });
}

/// The end of what fits a shape in which x stands for a hexadecimal digit.
std::optional<size_t> end_of_shape(std::string_view text, size_t at, std::string_view shape) {
    for (const char wanted : shape)
        if (const char c = byte_at(text, at++); wanted == 'x' ? !is_hexadecimal(c) : c != wanted)
            return std::nullopt;
    return is_hexadecimal(byte_at(text, at)) ? std::nullopt : std::optional(at);
}

Found uuid_at(std::string_view text, size_t start) {
    for (const std::string_view shape : {"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx", "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"})
        if (const auto end = end_of_shape(text, start, shape))
            return Replacement{start, *end, "<uuid>"};
    // CUDA_VISIBLE_DEVICES and ROCR_VISIBLE_DEVICES also take a shortened one.
    if (const std::string prefix = lower(text.substr(start, 4)); prefix == "gpu-" || prefix == "mig-")
        if (const size_t end = end_of_run(text, start + 4, [](char c) { return is_hexadecimal(c) || c == '-'; });
            end - start >= 10 && !is_letter(byte_at(text, end)))
            return Replacement{start + 4, end, "<uuid>"};
    return {};
}

Found mac_address_at(std::string_view text, size_t start) {
    for (const std::string_view shape :
         {"xx:xx:xx:xx:xx:xx", "xx-xx-xx-xx-xx-xx", "xxxx.xxxx.xxxx", "xxxx:xxxx:xxxx:xxxx"})
        if (auto end = end_of_shape(text, start, shape)) {
            while (const auto longer = end_of_shape(text, *end, ":xx")) // InfiniBand's have twenty bytes.
                end = longer;
            return Replacement{start, *end, "<mac>"};
        }
    return {};
}

/// As NFS and scp name a server: nas1:/export. A drive's letter is too short, and a URL has two slashes.
Found server_at(std::string_view text, size_t start) {
    constexpr size_t longest = 63;
    const size_t end =
        start + end_of_run(text.substr(start, longest), 0, [](char c) { return is_alphanumeric(c) || c == '-'; });
    const bool begins_a_word = start == 0 || is_among(text[start - 1], " \t\n\"'(");
    const bool is_server =
        begins_a_word && end - start > 2 && text.substr(end, 2) == ":/" && byte_at(text, end + 2) != '/';
    return is_server ? Found({start, end, "<host>"}) : Found();
}

bool follows_a_word_for_version(std::string_view text, size_t start) {
    static const Strings labels = words("version ver release driver build linux firmware runtime");
    const size_t reach = std::min<size_t>(start, 16);
    const std::string before = trim(lower(text.substr(start - reach, reach)), " =(\"'");
    return any_of(labels, [&](const std::string& label) { return ends_with(before, label); }) ||
           ends_with(before, "version:");
}

Found ip_address_at(std::string_view text, size_t start) {
    constexpr size_t longest = 46;
    const std::string_view near = text.substr(start, longest);
    size_t size = end_of_run(near, 0, [](char c) { return is_hexadecimal(c) || c == ':' || c == '.'; });
    // A port or the sentence's own punctuation may follow.
    for (int tries = 0; tries < 3 && size > 2 && size <= longest; ++tries) {
        const std::string address(near.substr(0, size));
        if (any_of(address, is_digit) && !is_alphanumeric(byte_at(text, start + size)) && os::is_ip_address(address)) {
            const bool is_in_a_longer_name =
                (byte_at(text, start - 1) == '.' && is_alphanumeric(byte_at(text, start - 2))) ||
                (byte_at(text, start + size) == '.' && is_alphanumeric(byte_at(text, start + size + 1)));
            const bool is_version =
                !contains(address, ":") && (is_in_a_longer_name || follows_a_word_for_version(text, start));
            return is_version ? Found() : Found({start, start + size, "<ip>"});
        }
        size = address.find_last_of(":.");
    }
    return {};
}

} // namespace

std::string without_secrets(std::string_view text) {
    return without_mailboxes(without_labelled_values(without_urls(text)));
}

std::string without_addresses(std::string_view text) {
    // An address may begin with its colons, as ::1 does.
    const std::string rest = rewrite_runs(
        text, [](char c) { return c == ':'; },
        [&](size_t start, size_t end) {
            return end - start == 2 && !is_alphanumeric(byte_at(text, start - 1)) ? ip_address_at(text, start)
                                                                                  : Found();
        });
    return rewrite_runs(rest, is_alphanumeric, [&](size_t start, size_t /*end*/) -> Found {
        for (const auto find : {uuid_at, ip_address_at, mac_address_at, server_at})
            if (auto found = find(rest, start))
                return found;
        return {};
    });
}

std::string without_process_names(std::string_view text) {
    constexpr size_t longest = 16; // The kernel's limit. A name may have spaces.
    static const std::vector<std::pair<std::string, Strings>> frames{
        {"name=", {","}}, {"comm=", {" "}},        {"comm: ", {" not ", " tainted"}},
        {"comm ", {" "}}, {"process ", {" pid "}}, {"thread ", {" pid "}},
        {"task ", {":"}}, {"task:", {" "}},        {"in ", {" ["}}};
    const auto is_member = [](char c) { return is_visible(c) && !is_among(c, "[(,"); };
    return rewrite_runs(text, is_member, [&](size_t start, size_t end) -> Found {
        for (const auto& [opening, closings] : frames) {
            if (!same_ignoring_case(text.substr(start, opening.size()), opening))
                continue;
            const size_t first = start + opening.size();
            const std::string near = lower(text.substr(first, 2 * longest));
            for (const std::string& closing : closings)
                if (const size_t size = near.find(closing); size > 0 && size <= longest + 2)
                    return Replacement{first, first + size, "<process>"};
            if (is_among(opening.back(), "=:") || opening == "comm: ")
                return value_at(text, first, "<process>");
        }
        const size_t digits = end_of_run(text, end + 1, is_digit);
        const size_t spaced = end_of_run(text, end + 2, is_digit);
        const bool has_its_number = (byte_at(text, end) == '[' && digits > end + 1 && byte_at(text, digits) == ']') ||
                                    (text.substr(end, 2) == " [" && spaced > end + 2 && byte_at(text, spaced) == ']');
        return has_its_number ? Found({start, end, "<process>"}) : Found();
    });
}

} // namespace icd
