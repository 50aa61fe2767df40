#include "base/progress.h"

#include <atomic>
#include <map>
#include <mutex>

namespace icd {
namespace {

std::atomic<uint64_t> activities_begun{0};
std::mutex activities_mutex;
std::map<uint64_t, std::string> activities;
std::function<void(const std::string&)> show_activity;

/// The oldest is the likeliest to be stuck.
void show_oldest_activity() {
    if (!show_activity)
        return;
    const std::string others = activities.size() > 1 ? format(" (and {} more)", activities.size() - 1) : "";
    show_activity(activities.empty() ? "" : activities.begin()->second + others);
}

} // namespace

Activity::Activity(const std::string& text) : number_(++activities_begun) {
    update(text);
}

Activity::~Activity() {
    const std::lock_guard<std::mutex> guard(activities_mutex);
    activities.erase(number_);
    show_oldest_activity();
}

void Activity::update(const std::string& text) const {
    const std::lock_guard<std::mutex> guard(activities_mutex);
    activities[number_] = text;
    show_oldest_activity();
}

void show_activities_with(std::function<void(const std::string&)> show) {
    show_activity = std::move(show);
}

} // namespace icd
