#include "os/read_failures.h"

#include "base/ranges.h"

#include <map>
#include <mutex>
#include <thread>

namespace icd::os {
namespace {

constexpr size_t most_failures = 256;

double deadline = 5;
std::mutex failures_mutex;
std::vector<ReadFailure> failures;
/// Not thread_local, because MinGW can free such an object before it runs its destructor.
std::map<std::thread::id, ReadFailure> last_on_thread;
thread_local size_t count_on_thread = 0;

} // namespace

void set_mount_deadline(double seconds) {
    deadline = seconds;
}

double mount_deadline() {
    return deadline;
}

void note_read_failure(const ReadFailure& failure) {
    const std::lock_guard<std::mutex> guard(failures_mutex);
    if (failures.size() < most_failures)
        add_once(failures, failure);
    last_on_thread[std::this_thread::get_id()] = failure;
    ++count_on_thread;
}

void fail_to_read(const ReadFailure& failure) {
    note_read_failure(failure);
    throw ReadError(describe(failure));
}

std::vector<ReadFailure> read_failures() {
    const std::lock_guard<std::mutex> guard(failures_mutex);
    return failures;
}

ReadWatch::ReadWatch() : count_at_start_(count_on_thread) {}

std::optional<ReadFailure> ReadWatch::failure() const {
    if (count_on_thread == count_at_start_)
        return std::nullopt;
    const std::lock_guard<std::mutex> guard(failures_mutex);
    return last_on_thread.at(std::this_thread::get_id());
}

} // namespace icd::os
