// Writes events to the record. The watcher lives in other people's programs, so it holds no descriptor, takes no lock
// of its own, and never calls their allocator.
#pragma once

#include "carried/watcher/record.h"
#include "carried/watcher/text.h"

#include <initializer_list>

namespace icd::watcher {

constexpr uint32_t no_process = 0;
constexpr size_t longest_field = 32 << 10;

/// Null if this process cannot reach it.
extern Header* record;

void start_reporting(Header* mapped);

/// These return whether the event is new.
bool report(Event event, std::initializer_list<Field> fields);
bool report_of(uint32_t process, Event event, std::initializer_list<Field> fields);
/// Writes a text once for all processes, and returns its id.
int64_t intern(const char* text);

/// True only the first time for each moment. From then on, this process's end is reported too.
bool begin_moment(Moment moment);
bool has_asked();

/// Call it in the child.
void note_fork();
/// Whether OpenCL had started in the process that this one was forked from.
bool has_inherited_opencl();

void report_exit(int status);
void report_reaped(uint32_t id, int status, int signal);

/// Marks this thread as inside a call, for as long as it lives.
class InCall {
public:
    InCall(Call call, uint8_t driver);
    ~InCall();

private:
    Mark* place_ = nullptr;
    Mark outer_{};
};

} // namespace icd::watcher
