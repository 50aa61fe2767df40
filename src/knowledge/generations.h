// Describes each generation of GPUs: how to know it, its kernel module, and which releases of which driver serve it.
// A driver that works is never overruled by this table, since distributions patch what their makers drop.
#pragma once

#include "base/text.h"
#include "model/hardware.h"

namespace icd {

/// Both ends are included.
struct IdRange {
    unsigned first;
    unsigned last;
};

struct Support {
    std::string_view vendor;     ///< A driver's id.
    std::string_view first = {}; ///< Empty where every release still in use lists it.
    std::string_view dropped_in = {};
    std::string_view last_branch = {}; ///< Where the maker keeps an older branch alive for it.

    bool is_too_old(const std::string& release) const {
        return !first.empty() && !release.empty() && version_less(release, first);
    }
    bool has_dropped_it(const std::string& release) const {
        return !dropped_in.empty() && !release.empty() && !version_less(release, dropped_in);
    }
};

struct Source {
    std::string_view name = {};
    std::string_view date = {}; ///< Of the state that was read.
};

struct Generation {
    std::string_view maker = {};
    std::string_view name = {};
    std::vector<IdRange> devices = {};     ///< PCI device ids.
    std::vector<IdRange> gfx_targets = {}; ///< As KFD counts them: gfx1030 is 100300.
    Strings board_names = {};              ///< In the device tree, with `*` as in a shell.
    Strings modules = {};                  ///< Any of these can drive it, the usual one first.
    std::vector<Support> drivers = {};     ///< Of its maker. Empty if none ever served it.
    bool has_rusticl = true;
    std::string_view first_mesa = {}; ///< Where that is later than for its kernel module's other GPUs.
    bool needs_resizable_bar = false;
    std::string_view passes_for = {}; ///< A gfx version with the same instructions, which older releases know.
    std::string_view remark = {};
    Source source = {};

    const Support* support_by(std::string_view vendor) const;
};

struct LateModels {
    std::string_view maker;
    std::string_view first_listed;
    std::vector<unsigned> devices; ///< PCI device ids.
};

const std::vector<Generation>& generations();
const std::vector<LateModels>& late_models();

/// Null for one that is newer than the table, or of an unknown maker.
const Generation* generation_of(const Gpu& gpu);

/// The release in which its maker first lists a model that came later than its generation. Empty for any other.
/// The lists can lag behind real support, so an older release is only a lead.
std::string_view first_listing_of(const Gpu& gpu);

/// "gfx90a" for 90010.
std::string gfx_name(unsigned target);
/// The 10 of "10.3.0", as HSA_OVERRIDE_GFX_VERSION spells a target. Nothing for any other form.
std::optional<uint64_t> gfx_major_in(const std::string& version);

} // namespace icd
