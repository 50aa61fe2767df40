// Declares the rules for the entries of one source, which two files share.
#pragma once

#include "advice/cures.h"
#include "entries/driver_selection.h"
#include "entries/rules.h"

namespace icd {

/// The judgement of one entry: what is wrong with it, and what it should become.
class EntryJudge {
public:
    EntryJudge(const Facts& facts, EntryVerdict& verdict, size_t source, size_t entry);
    void judge();

private:
    void judge_target(const Target& target);
    void judge_driver(const Target& target, const Driver& driver);
    void judge_missing(const Target& target);
    void judge_impostor(const Target& target);
    void judge_foreign(const Target& target);
    void judge_text();
    void judge_name();
    void judge_mode();
    void drop_harmful_names();
    void conclude();

    /// The entry is to name this driver, unless another does or it would do harm. Returns whether it will.
    bool adopt(const Driver& driver, const Target* as_written = nullptr);
    void keep(const Target& target);
    void note(Code code, Severity severity, const std::string& summary, const Details& details = {});
    /// For what no change to the entry can cure.
    void note_lasting(Code code, Severity severity, const std::string& summary, const Details& details,
                      const Advice& advice);
    Severity severity() const;
    std::string effect_on_loaders() const;
    std::string what_programs_lose() const;
    std::string label() const;
    Advice advice_for(const Repair& repair) const;

    struct Fault {
        Finding finding;
        bool is_curable; ///< By a change to the entry.
    };

    EntryVerdict& verdict_;
    const Facts& facts_;
    size_t source_index_;
    size_t entry_index_;
    const EntrySource& source_;
    const Entry& entry_;
    Served& served_;
    std::vector<Fault> faults_;
    std::vector<Registration> kept_;
    std::vector<const Driver*> meant_;
    std::vector<const Driver*> blockers_; ///< Those of them that a repair must not put in service.
    bool needs_change_ = false;
    bool awaits_its_driver_ = false; ///< A container runtime will mount the library that it is meant for.
    bool unresolved_ = false;        ///< Its ~, variable or relative path leads nowhere from here.
    bool must_stay_ = false;         ///< Repairing it would put a harmful or untrusted driver in service.
};

} // namespace icd
