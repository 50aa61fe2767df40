#include "child/checker.h"

#include <chrono>

namespace icd {

// The seeds differ in each run, so what an earlier run left in memory cannot pass.
Checker::Checker(DeviceSession& session, uint64_t largest_bytes)
    : session_(session), results_(session.make_buffer(2 * (largest_bytes / group_words()))),
      random_(static_cast<uint64_t>(std::chrono::system_clock::now().time_since_epoch().count())) {}

void Checker::check_on_host(Operation producer, const uint32_t* words, uint64_t first, uint64_t count,
                            const Pattern& expected) const {
    for (uint64_t i = 0; i < count; ++i)
        if (const uint32_t right = expected.word(first + i, session_.shape().width); words[i] != right)
            throw Faulted({.kind = KernelFault::WrongWord,
                           .step = {Step::Checking, producer},
                           .index = first + i,
                           .found = words[i],
                           .expected = right});
}

void Checker::check_buffer(Operation producer, const Buffer& buffer, uint64_t bytes, const Pattern& expected) {
    session_.begin_step({Step::Checking, producer});
    const uint32_t salt = random_word();
    const Launch check = session_.prepare(Operation::Check, bytes, {results_, buffer},
                                          {expected.seed_a, expected.seed_b, expected.factor, expected.offset, salt});
    session_.run(check);
    std::vector<uint32_t> results(2 * check.groups);
    session_.download(results_, 0, results.size() * sizeof(uint32_t), results.data());

    std::vector<uint64_t> failed;
    group_sums_.clear();
    for (uint64_t group = 0; group < check.groups; ++group) {
        if (results[2 * group] - salt != group_words())
            failed.push_back(group);
        group_sums_.push_back(results[2 * group + 1] - salt);
    }
    // The device must not be its own only witness.
    std::vector<uint32_t> words(group_words());
    const uint64_t first = failed.empty() ? 0 : failed.front();
    for (const uint64_t group : {first, check.groups - 1, random_() % check.groups, random_() % check.groups}) {
        session_.download(buffer, group * words.size() * sizeof(uint32_t), words.size() * sizeof(uint32_t),
                          words.data());
        check_on_host(producer, words.data(), group * words.size(), words.size(), expected);
        uint32_t sum = 0;
        for (size_t i = 0; i < words.size(); i += 2)
            sum += words[i] - words[i + 1];
        if (sum != group_sums_[group])
            failed.push_back(group);
    }
    if (!failed.empty())
        throw Faulted({.kind = KernelFault::WrongCheck, .step = {Step::Checking, producer}, .index = failed.front()});
}

void Checker::check_sums(const Buffer& sums, uint32_t salt) {
    std::vector<uint32_t> found(group_sums_.size());
    session_.download(sums, 0, found.size() * sizeof(uint32_t), found.data());
    for (size_t group = 0; group < found.size(); ++group)
        if (found[group] - salt != group_sums_[group])
            throw Faulted({.kind = KernelFault::WrongSum,
                           .step = {Step::Checking, Operation::Read},
                           .index = group,
                           .count = found.size()});
}

} // namespace icd
