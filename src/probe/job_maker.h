// Prepares the job for a probe, with the variables and rights that it should have.
#pragma once

#include "model/facts.h"
#include "probe/job.h"

namespace icd {

/// Makes the jobs for one machine: who runs them, with what caches, and with what deadline.
class JobMaker {
public:
    explicit JobMaker(const Facts& facts) : facts_(facts) {}

    /// Why it may not be run, even as the user who called sudo. Nothing if it may.
    std::optional<Restraint> restraint_on(const Driver& driver) const;
    std::optional<Restraint> restraint_on(const Loader& loader) const;

    /// Whether it may be pointed at a directory of ours, where the entries that it usually reads do not matter.
    bool may_try(const Loader& loader) const;

    Job job_for(const std::vector<const Driver*>& drivers) const;
    Job job_for(const Loader& loader) const;
    Job job_for(const DeviceTest& test) const;
    /// The loader reads this directory and nothing else.
    Job job_for(const Loader& loader, const std::string& directory) const;
    /// Loads this library as Cygwin's loader would.
    Job job_as_cygwin(const std::string& name) const;
    /// For the user who called sudo, who needs none of root's precautions. Unchanged if there is none.
    Job as_caller(Job job) const;
    Job plain_job(bool untrusted = false) const;

private:
    const Facts& facts_;
};

/// Runs the tasks side by side, as many at once as suits this machine.
void run_side_by_side(const std::vector<std::function<void()>>& tasks);

/// For work that only adds to a diagnosis. A failure of our own, such as a full disk, is logged and costs no more.
void do_if_possible(const std::string& purpose, const std::function<void()>& work);

} // namespace icd
