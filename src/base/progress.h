// Keeps the list of what is being waited for, which a terminal shows.
#pragma once

#include "base/text.h"

#include <functional>

namespace icd {

/// Something that the user waits for, as long as this object lives. Any thread may have one.
class Activity {
public:
    explicit Activity(const std::string& text);
    ~Activity();
    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;

    void update(const std::string& text) const;

private:
    uint64_t number_;
};

/// `show` is given one line at each change, and an empty one when nothing is under way.
void show_activities_with(std::function<void(const std::string&)> show);

} // namespace icd
