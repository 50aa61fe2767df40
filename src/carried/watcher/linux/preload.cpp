#include "carried/watcher/linux/preload.h"

#include "carried/watcher/linux/system.h"

namespace icd::watcher {
namespace {

constexpr const char* variable = "LD_PRELOAD=";

bool has_started = false;

size_t count_of(char* const* variables) {
    size_t count = 0;
    while (variables && variables[count])
        ++count;
    return count;
}

/// Launchers test LD_PRELOAD, and would act otherwise. The array on the stack keeps it: Go reads that one, and starts
/// its children without the C library.
void hide_preload(const char* own_path) {
    // A leak checker must find what the program later stores here.
    static char* variables[4096];
    static char others[4096];
    const char* list = value_in(process_variables, variable);
    const char* own = find(list, own_path);
    if (!own || count_of(process_variables) >= sizeof variables / sizeof *variables)
        return;
    const char* rest = own + length_of(own_path);
    Writer without_ours(others, sizeof others);
    without_ours.add(variable).add(list, own == list ? 0 : static_cast<size_t>(own - list) - 1);
    without_ours.add(own == list && *rest != '\0' ? rest + 1 : rest);
    if (without_ours.is_cut())
        return;
    char** end = variables;
    for (char** old = process_variables; *old; ++old)
        if (!starts_with(*old, variable))
            *end++ = *old;
        else if (own != list || *rest != '\0')
            *end++ = others;
    process_variables = variables;
}

__attribute__((constructor)) void start_with_the_program() {
    start_watching();
}

} // namespace

extern "C" [[gnu::weak]] int register_fork_handlers(void (*before)(), void (*in_parent)(), void (*in_child)(),
                                                    void* owner) asm("__register_atfork");

bool start_watching() {
    if (has_started || !own_object() || !process_variables) // The C library has not started either.
        return record != nullptr;
    has_started = true;
    hide_preload(own_object()->l_name);
    open_record(own_object()->l_name);
    if (record && register_fork_handlers)
        register_fork_handlers(nullptr, nullptr, note_fork, nullptr);
    catch_up();
    return record != nullptr;
}

size_t room_for_preload(char* const* variables) {
    const char* others = value_in(variables, variable);
    const size_t bytes = length_of(variable) + (others ? length_of(others) : 0) + length_of(own_object()->l_name) + 2;
    return count_of(variables) + 2 + bytes / sizeof(char*) + 1;
}

char* const* with_preload(char* const* variables, char** room) {
    const char* others = value_in(variables, variable);
    if (find(others, own_object()->l_name))
        return variables;
    const size_t count = count_of(variables);
    Writer setting(reinterpret_cast<char*>(room + count + 2),
                   (room_for_preload(variables) - count - 2) * sizeof(char*));
    setting.add(variable).add(others).add(others ? ":" : "").add(own_object()->l_name);
    for (size_t i = 0; i < count; ++i)
        room[i] = starts_with(variables[i], variable) ? setting.text() : variables[i];
    room[count] = others ? nullptr : setting.text();
    room[count + 1] = nullptr;
    return room;
}

} // namespace icd::watcher
