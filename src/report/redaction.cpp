#include "report/redaction.h"

#include "base/ranges.h"
#include "model/vendors.h"

namespace icd {
namespace {

bool is_word_character(char c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/// A match inside a longer word is no match: a user called al leaves "local" alone.
void replace_word(std::string& text, const std::string& word, std::string_view with) {
    std::string folded = lower(text);
    for (size_t at = word.empty() ? std::string::npos : folded.find(lower(word)); at != std::string::npos;
         at = folded.find(lower(word), at + 1)) {
        const size_t end = at + word.size();
        const bool after_escape = at > 1 && text[at - 2] == '\\' && contains("nrt", {&text[at - 1], 1});
        if ((at > 0 && is_word_character(text[at - 1]) && !after_escape && is_word_character(word.front())) ||
            (end < text.size() && is_word_character(text[end])))
            continue;
        text.replace(at, word.size(), with);
        folded.replace(at, word.size(), with);
        at += with.size() - 1;
    }
}

/// Replaces what follows each `marker`, up to one of `ends`.
void replace_after(std::string& text, std::string_view marker, std::string_view ends, std::string_view with) {
    std::string folded = lower(text);
    for (size_t at = folded.find(marker); at != std::string::npos; at = folded.find(marker, at)) {
        at = std::min(text.find_first_not_of(" :=#\\", at + marker.size()), text.size());
        const size_t length = std::min(text.find_first_of(ends, at), text.size()) - at;
        text.replace(at, length, length == 0 ? "" : with);
        folded.replace(at, length, length == 0 ? "" : with);
    }
}

void replace_uuids(std::string& text) {
    constexpr std::string_view digits = "0123456789abcdefABCDEF";
    const auto fits = [&](char wanted, char found) {
        return wanted == '-' ? found == '-' : contains(digits, {&found, 1});
    };
    for (const std::string& shape : {std::string("xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"), std::string(32, 'x')})
        for (size_t at = 0; at + shape.size() <= text.size(); ++at)
            if (std::equal(shape.begin(), shape.end(), text.begin() + static_cast<ptrdiff_t>(at), fits))
                text.replace(at, shape.size(), "<uuid>");
    // CUDA_VISIBLE_DEVICES and ROCR_VISIBLE_DEVICES also take a bare or shortened one.
    for (const char* prefix : {"GPU-", "MIG-"})
        for (size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix, at + 1))
            if (const size_t length =
                    std::min(text.find_first_not_of(format("{}-", digits), at + 4), text.size()) - at - 4;
                length >= 6)
                text.replace(at + 4, length, "<uuid>");
}

/// Boards ship with a user called nvidia or ubuntu. Such a name tells nothing, and the report needs the word.
bool is_common_word(const std::string& name) {
    return has(words("root user admin administrator debian ubuntu fedora localhost linux windows intel opencl "
                     "cuda gpu cpu dev lib local opt"),
               lower(name)) ||
           any_of(vendors(), [&](const Vendor& vendor) { return same_ignoring_case(vendor.id, name); });
}

} // namespace

Strings possible_user_names(const std::string& text) {
    const std::string flowing = join(words(replace_all(text, "\\x00", "")), " ");
    Strings names;
    for (const std::string_view marker : {"/", "~", "belongs to ", "by group "})
        for (size_t at = flowing.find(marker); at != std::string::npos; at = flowing.find(marker, at + 1)) {
            const size_t start = at + marker.size();
            add_once(names, std::string(
                                trim(flowing.substr(start, flowing.find_first_of("/\\ \"':;,)", start) - start), ".")));
        }
    erase_where(names, [](const std::string& name) { return name.empty() || contains(name, ".so"); });
    return names;
}

std::string redacted(std::string text, const Identity& identity) {
    // An entry in UTF-16 is shown with these between its letters, which would hide a name from all that follows.
    text = replace_all(text, "\\x00", "");
    replace_uuids(text);
    for (const std::string& home : identity.homes)
        if (home.size() > 3)
            for (const std::string& spelling : {home, replace_all(home, "\\", "\\\\")})
                replace_word(text, spelling, "~");
    replace_after(text, "/c/users/", "/\n\"':;,", "<user>"); // Windows' names have spaces, under WSL and Cygwin too.
    for (const char* marker : {"/home/", "/users/"})
        replace_after(text, marker, "/ \n\"':;,", "<user>");
    replace_after(text, "\\users\\", "\\\n\"", "<user>");
    for (const char* marker : {"serial number", "serial_number", "serial no.", "serial:", "serial=", "s/n", " sn:"})
        replace_after(text, marker, " \n\"),;", "<serial>");
    for (const std::string& name : {identity.host, identity.host.substr(0, identity.host.find('.'))})
        if (!is_common_word(name))
            replace_word(text, name, "<host>");
    if (const std::string domain = identity.host.substr(identity.host.find('.') + 1); contains(domain, "."))
        replace_word(text, domain, "<domain>");
    for (const std::string& user : identity.users)
        if (!is_common_word(user))
            replace_word(text, user, "<user>");
    return text;
}

} // namespace icd
