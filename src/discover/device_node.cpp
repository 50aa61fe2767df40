#include "discover/device_node.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "discover/process.h"
#include "os/files.h"
#include "os/system.h"

namespace icd {

DeviceNode inspect_node(const Disk& disk, const Process& process, const std::string& path) {
    const FileInfo info = disk.status(path);
    if (const FileInfo folder = disk.status(parent_of(path)); info.kind == FileKind::Denied && folder.exists())
        return {parent_of(path) + "/", true, folder.mode, folder.group, os::group_name(folder.group),
                DeviceNode::Denied};
    DeviceNode node{path, info.kind != FileKind::Absent && info.kind != FileKind::Directory, info.mode, info.group,
                    os::group_name(info.group)};
    node.is_known_to_kernel = node.exists || !disk.expand("/sys/class/*/" + file_name(path)).empty();
    if (!node.exists)
        return node;
    const bool is_admitted = mode_admits(info, process.user.id, process.groups);
    // We are still root after a traced program has given that up.
    if (process.user.id == os::user_id() ? !os::can_write(disk.host_path(path)) : !is_admitted)
        node.access = is_admitted ? DeviceNode::Blocked : DeviceNode::Denied;
    if (const auto& own = process.lowered_from;
        own && node.access == DeviceNode::Denied &&
        (mode_admits(info, own->id, own->groups) || mode_admits(info, own->id, {own->group})))
        node.access = DeviceNode::Granted;
    constexpr unsigned overflow_group = 65534;
    const Strings map = words(disk.text("/proc/self/gid_map"));
    node.group_is_unmapped = info.group == overflow_group && !map.empty() && map != words("0 0 4294967295");
    node.caller_shut_out = process.caller && !mode_admits(info, process.caller->id, process.caller->groups);
    return node;
}

} // namespace icd
