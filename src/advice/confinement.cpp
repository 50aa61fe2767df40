#include "advice/confinement.h"

#include "advice/commands.h"
#include "base/escape.h"
#include "base/paths.h"

namespace icd {

const Service* unit_of(const Facts& facts) {
    return facts.service && !facts.service->unit.empty() && facts.hardware.sandbox.empty() ? &*facts.service : nullptr;
}

std::string unit_word(const std::string& text) {
    const std::string escaped =
        replace_all(printable(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"")), "%", "%%");
    return escaped == text && shell_word(replace_all(text, "=", "_"), Shell::Sh) == replace_all(text, "=", "_")
               ? text
               : format("\"{}\"", escaped);
}

Advice unit_advice(const Strings& settings) {
    return {.text = "", .cure = ConfigureUnit{settings}};
}

Advice loosening_advice(const Facts& facts, const std::string& setting, std::string_view Sandbox::*option,
                        const std::string& otherwise) {
    const Sandbox* sandbox = find_sandbox(facts.hardware.sandbox);
    if (sandbox && option && !(sandbox->*option).empty())
        return {format("This is inside {}. Start it with:", sandbox->name), {}, {std::string(sandbox->*option)}};
    return unit_of(facts) ? unit_advice({setting}) : Advice{otherwise};
}

std::string label_phrase(const std::string& label, bool is_apparmor) {
    return format("the {} {}", is_apparmor ? "AppArmor profile" : "SELinux context", label);
}

std::vector<Advice> label_advice(const Facts& facts, const std::string& label, bool is_apparmor,
                                 const std::string& path) {
    if (!is_apparmor)
        return {{"shows what SELinux has refused, and audit2why says which boolean allows it",
                 root_command(facts, words("ausearch -m avc -ts recent"))}};
    Advice rule{format("Allow that in {}, under /etc/apparmor.d, and reload it with apparmor_parser -r. A deny rule "
                       "outranks all others, so take out any that covers it.",
                       label_phrase(label, true))};
    if (!path.empty() && shell_word(path, Shell::Sh) == path)
        rule.samples = {format("{} {},", path, contains(file_name(path), ".so") ? "mr" : "rw")};
    return {rule,
            {"shows what it has refused; a plain deny rule logs nothing",
             root_command(facts, {"journalctl", "-k", "-g", "apparmor.*DENIED"})}};
}

} // namespace icd
