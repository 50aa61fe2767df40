#include "knowledge/vendors.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "model/facts.h"

namespace icd {
const Vendor* find_vendor(std::string_view id) {
    return first_where(vendors(), [&](const Vendor& vendor) { return vendor.id == id; });
}

const Vendor* vendor_of_library(std::string_view file_name) {
    return first_where(vendors(), [&](const Vendor& vendor) {
        return any_of(vendor.libraries, [&](const std::string& pattern) { return matches(file_name, pattern); });
    });
}

const Vendor* vendor_of_entry(std::string_view file_name) {
    if (const Vendor* exact =
            first_where(vendors(), [&](const Vendor& v) { return same_ignoring_case(v.entry_name, file_name); }))
        return exact;
    return first_where(vendors(), [&](const Vendor& vendor) { return starts_with(lower(file_name), vendor.id); });
}

const Vendor* identify_vendor(const Driver& driver) {
    for (const std::string& name : {file_name(driver.real_path), driver.library.soname, file_name(driver.path())})
        if (const Vendor* vendor = vendor_of_library(name))
            return vendor;
    return nullptr;
}

const Vendor& vendor_of(const Driver& driver) {
    static const Vendor unknown;
    return driver.vendor ? *driver.vendor : unknown;
}

std::string product_of(const Driver& driver) {
    return driver.vendor ? std::string(driver.vendor->id) : library_stem(file_name(driver.real_path));
}

std::string usual_entry_name(const Driver& driver) {
    return driver.vendor ? std::string(driver.vendor->entry_name) : product_of(driver) + ".icd";
}

std::string library_stem(std::string_view file_name) {
    std::string stem = lower(file_name);
    const bool windows = ends_with(stem, ".dll");
    stem.resize(std::min({stem.find(".so"), stem.rfind(".dll"), stem.size()}));
    if (!windows && starts_with(stem, "lib") && stem.size() > 3)
        stem.erase(0, 3);
    if (windows && stem.size() > 2 && (ends_with(stem, "64") || ends_with(stem, "32")))
        stem.resize(stem.size() - 2);
    // The stem becomes an id to type and a file name.
    for (char& c : stem)
        if (!contains("abcdefghijklmnopqrstuvwxyz0123456789_+.", {&c, 1}))
            c = '-';
    stem = trim(stem.substr(0, 64), "-._");
    return stem.empty() ? "driver" : stem;
}

const Strings& cache_variables() {
    static const Strings names = [] {
        Strings all{"XDG_CACHE_HOME"};
        for (const Vendor& vendor : vendors())
            if (!vendor.cache_variable.empty())
                add_once(all, vendor.cache_variable);
        return all;
    }();
    return names;
}

} // namespace icd
