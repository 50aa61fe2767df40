#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace icd {

void parallel_for(size_t count, size_t width, const std::function<void(size_t)>& task) {
    std::atomic<size_t> next{0};
    std::exception_ptr failure;
    std::once_flag failed;
    const auto work = [&] {
        try {
            for (size_t index = next++; index < count; index = next++)
                task(index);
        } catch (...) {
            next = count;
            std::call_once(failed, [&] { failure = std::current_exception(); });
        }
    };
    std::vector<std::thread> helpers;
    try {
        while (helpers.size() + 1 < std::min(count, width))
            helpers.emplace_back(work);
    } catch (const std::system_error&) { // At the limit on threads, those that started share the work.
    }
    work();
    for (std::thread& helper : helpers)
        helper.join();
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace icd
