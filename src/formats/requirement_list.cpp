#include "formats/requirement_list.h"

#include "base/errors.h"
#include "base/ranges.h"

#include <CL/cl.h>

namespace icd {
namespace {

/// A part that a release leaves out counts as zero, so 3.1 meets 3.1.0.
std::string without_last_zeros(const std::string& release) {
    Strings parts = split(release, '.');
    while (parts.size() > 1 && parse_number(parts.back()) == 0)
        parts.pop_back();
    return join(parts, ".");
}

std::optional<Term> parse_term(const std::string& term, const std::string& name, const std::string& least) {
    static const std::map<std::string, uint64_t> types{
        {"gpu", CL_DEVICE_TYPE_GPU}, {"cpu", CL_DEVICE_TYPE_CPU}, {"accelerator", CL_DEVICE_TYPE_ACCELERATOR}};
    if (types.count(term) > 0)
        return Term{Term::Type, term, "", types.at(term)};
    if (term == "fp64" || term == "images")
        return Term{term == "fp64" ? Term::Fp64 : Term::Images, term};
    if (term == "fp16" || ((starts_with(term, "cl_") || starts_with(term, "cles_")) &&
                           trim(term, "abcdefghijklmnopqrstuvwxyz0123456789_").empty()))
        return Term{Term::Extension, term, term == "fp16" ? "cl_khr_fp16" : term};
    if (const Strings parts = split(least, '.');
        name == "opencl" && parts.size() <= 2 && parse_number(parts.front()) && parse_number(parts.back()))
        return Term{Term::Version, term, parts.size() == 1 ? least + ".0" : least};
    if (starts_with(term, "driver=") && term != "driver=")
        return Term{Term::Driver, term, term.substr(term.find('=') + 1)};
    if (name == "release" && !any_of(split(least, '.'), [](const std::string& part) { return !parse_number(part); }))
        return Term{Term::Release, term, without_last_zeros(least)};
    // Less than any device has is a size whose unit was forgotten, and the check could never fail.
    if (const uint64_t bytes = name == "memory" ? parse_size(least).value_or(0) : 0; bytes >= 1 << 20)
        return Term{Term::Memory, term, "", bytes};
    return std::nullopt;
}

} // namespace

Requirement parse_requirement(std::string_view list) {
    Requirement requirement;
    for (const std::string& typed : split(list, ',')) {
        const std::string term = lower(replace_all(typed, " ", ""));
        const size_t sign = term.find(">=");
        const std::string name = term.substr(0, sign);
        const std::string least = sign == std::string::npos ? "" : term.substr(sign + 2);
        if (const uint64_t count = name == "count" ? parse_number(least).value_or(0) : 0; count > 0)
            requirement.count = std::max(requirement.count, count);
        else if (const auto parsed = parse_term(term, name, least))
            requirement.terms.emplace_back(*parsed).spelling = trim(typed);
        else
            throw UsageError(
                format("--require has no term '{}'. The terms are gpu, cpu, accelerator, fp64, fp16, images, an "
                       "extension's name, "
                       "opencl>=2.0, memory>=8G, count>=8, driver=nvidia and release>=550. Put the list in quotes, or "
                       "the shell takes the >.",
                       typed));
    }
    return requirement;
}

} // namespace icd
