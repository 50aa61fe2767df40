#include "cli/people.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/system.h"
#include "report/private_names.h"
#include "report/public_words.h"
#include "stored/marked_strings.h"

namespace icd {
namespace {

/// A directory service may answer only about one name at a time, and each question takes a while.
std::set<std::string> possible_user_names(const std::string& text) {
    constexpr size_t most_names = 500;
    std::set<std::string> names;
    for (const std::string& part : words(text, " \t\r\n/\\~\"':;,()=")) {
        Strings pieces = words(part, "-_.");
        pieces.push_back(trim(part, "."));
        for (const std::string& piece : pieces)
            if (names.size() < most_names && piece.size() <= 32 && !is_public_name(piece))
                names.insert(piece);
    }
    return names;
}

} // namespace

Snapshot with_people_noted(Snapshot snapshot) {
    std::set<std::string> strings;
    stored::visit_strings(snapshot, [&](const std::string& text, const stored::StringRole& role) {
        if (role.privacy != stored::Public && role.privacy != stored::Private && !contains(role.key, "EXTENSIONS"))
            strings.insert(replace_all(text, {"\0", 1}, ""));
    });
    const std::string text = join({strings.begin(), strings.end()}, "\n");

    std::vector<Account> accounts = os::list_people();
    for (const std::string& name : possible_user_names(text))
        if (const auto person = os::find_person(name))
            accounts.push_back(*person);
    const Environment environment = os::environment();
    Strings names = mapped(words("USER LOGNAME USERNAME SUDO_USER"),
                           [&](const std::string& variable) { return value_of(environment, variable).value_or(""); });
    for (const Account& account : accounts) {
        append(names, spellings_of_account(account.name));
        if (path_parts(account.home).size() > 1)
            names.push_back(path_parts(account.home).back());
    }
    const std::string folded = lower(text);
    for (const std::string& name : names)
        if (!name.empty() && contains(folded, lower(name)))
            add_once(snapshot.people, name);
    return snapshot;
}

} // namespace icd
