// Walks folder trees in search of drivers, within limits.
#pragma once

#include "discover/places.h"

#include <deque>

namespace icd {

/// A file that exports OpenCL's entry point.
struct Sighting {
    std::string path;
    FoundBy found_by;
};

class DriverWalk {
public:
    explicit DriverWalk(const SystemView& view) : view_(view) {}

    void list(const std::vector<Place>& places);
    /// Reads the libraries that were listed and those in the linker's cache. Records in the facts where it looked and
    /// where it gave up.
    std::vector<Sighting> finish(Facts& facts);

private:
    struct Folder {
        std::string path;
        int depth;
        bool is_new = false; ///< Otherwise it was walked before, but less deeply.
        std::vector<DirectoryItem> items = {};
    };

    struct Candidate {
        std::string path;
        FoundBy found_by;
        bool is_link = false;
        bool has_entry_point = false;
    };

    /// Returns false if the place was too large to finish.
    bool list_tree(const Place& place);
    std::vector<Folder> take_unvisited(std::deque<Folder>& queue, const Place& place, const std::string& real_root);
    void add_cached(const Strings& paths);

    const SystemView& view_;
    std::vector<Candidate> candidates_;
    Strings searched_;
    Strings cut_short_;
    /// By real path, since no link below a place is followed.
    std::map<std::pair<std::string, std::string_view>, int> visited_;
};

} // namespace icd
