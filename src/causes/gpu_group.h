// Gathers alike GPUs with the installed drivers that could serve them.
#pragma once

#include "causes/loss.h"
#include "knowledge/gpu_makers.h"

#include <functional>

namespace icd {

struct Group {
    std::vector<const Gpu*> gpus;
    std::vector<const Driver*> dedicated = {}; ///< The maker's own drivers.
    std::vector<const Driver*> general = {};   ///< Registered ones that serve several makers.
    const GpuMaker* maker = nullptr;

    const Gpu& gpu() const { return *gpus.front(); }
    const OutOfTreeModule* out_of_tree() const { return find_out_of_tree_module(gpu().module); }
    std::string name() const;
    bool has_a_driver() const { return !dedicated.empty() || !general.empty(); }
    /// Of those that its drivers need, each once.
    std::vector<const DeviceNode*> nodes_where(const std::function<bool(const DeviceNode&)>& test) const;
};

/// For a loss of GPUs. Drivers whose release does not serve them are left out.
Group group_of(const Facts& facts, const Loss& loss);

/// Says that root's own probe got the GPU all the same, if the loss is of that kind.
Finding with_roots_exception(const Loss& loss, Finding finding);

} // namespace icd
