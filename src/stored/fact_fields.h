// Lists what a snapshot stores of the facts.
#pragma once

#include "model/snapshot.h"
#include "stored/probe_fields.h"

namespace icd::stored {

// Snapshots keep these names for good: add to them, and rename none. privacy.h explains the marks.

STORED_NAMES(FileKind, Absent, Denied, Unknown, Regular, Directory, Link, Fifo, Special);
STORED_FIELDS(FileId, device, inode);
STORED_FIELDS(FileInfo, kind, size, mode, owner, group, id, names, changed);
STORED_NAMES(Pin, None, MountPoint, Immutable);
STORED_FIELDS(ReadFailure, (Path)path, (Label)error, (Mount)source);
STORED_FIELDS(Account, (User)name, (Path)home, id, group, groups);
STORED_FIELDS(RegistryValue, (Path)name, type, (Path)data);

STORED_NAMES(LoaderTraits::Kind, Unknown, OclIcd, Khronos, Nvidia);
STORED_FIELDS(LoaderTraits, kind, (Path)directories, (Path)layer_directory, reads_layer_variable, knows_icd2,
              mishandles_icd2, demands_regular_files, descends, reads_bundled_entries, reads_registry, reads_adapters,
              demands_new_layer_interface, obeys_when_elevated);
STORED_NAMES(Library::Kind, Missing, Denied, Unreadable, Directory, NotALibrary, Damaged, Other, Loader, Layer, Driver,
             Bridge);
STORED_FIELDS(Library, kind, (Path)path, id, size, (Public)architecture, (File)soname, (Public)version, needs_cygwin,
              traits, lacks_old_layer_interface, lacks_new_layer_interface);
STORED_FIELDS(ClosedPath, (Path)path, mode);
STORED_NAMES(FoundBy::How, UsualPlace, SearchOption, DriverOption, AppOption, Variable, OwnReadingOfEntry);
STORED_FIELDS(FoundBy, how, (Public)variable);

STORED_NAMES(Flaw, DanglingLink, Directory, Fifo, DeviceOrSocket, Oversized, LibraryForName, NoContent, OnlyZeroBytes,
             ZeroBytes, ByteOrderMark, Utf16Le, Utf16Be, Utf32Le, Utf32Be, WindowsLineEnd, CarriageReturn,
             UnicodeLineEnd, InvisibleCharacter, LeadingSpace, TrailingSpace, ExoticSpace, Quotes, CurlyQuotes,
             BlankLine, RepeatedLine, Comment, TextAfterPath, SeveralNames, TooManyNames, EchoOption, SpelledLineEnd,
             Url, KeyBeforePath, ShellEscapes, Tilde, Variable, RelativePath, FolderForLibrary, EmptyItem,
             EntryForLibrary, WrongSeparator, StraySeparator, SeveralDirectories, NotADword, NotAString, PathAsData,
             NoName);
STORED_FIELDS(BridgeSettings, (File)skipped, (Path)added, alone);
STORED_FIELDS(Bridge, (Path)path, (Path)missing_folders, (Private)bytes, edition, (Path)settings_bytes, settings,
              served, probe);
STORED_FIELDS(Target, (Path)name, library, distrust, as_written, varies, closed, needs_library_path, usual);
STORED_NAMES(Entry::Naming, Read, SuffixOnly, Ignored, Backup, Disabled, Opaque);
STORED_FIELDS(Entry, (Path)name, (Path)path, naming, packaged, item, file, (Path)link_target, (Path)alias_of, closed,
              (Path)bytes, value, (Private, Private)attributes, read_failure, pin, flaws, literal, targets,
              (Path)commented_out, distrust, bridge, by_component);
STORED_FIELDS(CygwinTree, (Path)root, (Path)drive_prefix, (Path, Path)mounts);
STORED_FIELDS(SourceReading, (Public)architecture, (Path)private_loader, cygwin, holds_layers);
STORED_FIELDS(SourceRole, stray, primary, editable, made_by_isolate);
STORED_FIELDS(SourceState, info, listable, read_failure, (Path)dangling_link, writable, read_only, shared, closed,
              (Path)missing_parents, (Path)names, has_temporary_file);
STORED_NAMES(EntrySource::Kind, Directory, RegistryKey, Adapters, List);
STORED_FIELDS(EntrySource, kind, (Path)path, (Path)real_path, (Public)variable, reading, role, state, distrust, entries,
              bridge_place);

STORED_FIELDS(Experiment, (Public)purpose, (Public, Variable)changes, probe, raised);
STORED_NAMES(KernelCache::Obstacle, None, NotADirectory, ReadOnly, OwnedByRoot, NotWritable, EmptyVariable, SilentMount,
             Unreadable, LongPath);
STORED_FIELDS(KernelCache, (Public)variable, (Path)directory, obstacle, (Path)obstacle_path, (Path)callers_obstacle,
              (Path)root_owned_folder, exists, no_exec, full, no_linker);
STORED_FIELDS(DriverOrigin, found_by, (Path)prefix, (Path)package, (Public)package_version, (Public)release);
STORED_FIELDS(DriverNames, (Path)real_directory, (File)lasting_name, (File)broken_link);
STORED_FIELDS(DriverAccess, closed, distrust, belongs_to_a_user);
STORED_FIELDS(DriverNeeds, missing, (File)missing_companions, (File)false_companions, (File)shadowing_files,
              (File)local_copies, (File)own_cpp_runtime);
STORED_NAMES(Driver::Standing, Regular, Simulator, Virtual, Leftover, Companion, Private);
STORED_FIELDS(Driver, (File)id, vendor, library, (File)real_path, standing, native, requested, origin, names, access,
              needs, cache, probe, passing_fault, experiments);

STORED_FIELDS(Conflict, drivers, probe);
STORED_FIELDS(LayerFailure, (Path)entry_path, (Path)library, probe);
STORED_FIELDS(Loader, library, is_default, found_by, cygwin, own_sources, sources, layer_sources, distrust, replaceable,
              probe, without_variables, conflict, layer_failures, experiments);
STORED_NAMES(PathVariable::Names, Nothing, Directory, EntryFile, LibraryFile);
STORED_FIELDS(PathVariable, (Public)name, (Path)value, names, source, flaws, (Path)meant);

STORED_FIELDS(Gpu, (Label)name, (Public)maker, (Public)address, pci_vendor, pci_device, (Public)module,
              (Public)module_version, helper_module_loaded, (Public)link, awaits_restart, users_can_make_nodes, nodes,
              problem, (Public)compatible, gfx_target, memory_gbps, kfd_index, missing_from_kfd, has_small_bar,
              lacks_module_file, has_idle_module);
STORED_FIELDS(Confinement, (Label)label, is_apparmor, call_filters, most_tasks, most_memory);
STORED_FIELDS(Hardware, gpus, (Public)sandbox, wsl, (Public)makers_without_opencl_in_wsl, selinux_enforcing,
              secure_boot, wsl_lacks_gpu_node, (Public)unmounted, (Path)nodes_before_probes, (Path)nodes_made_by_probes,
              (Label)sandboxed_app, confinement);

STORED_FIELDS(Request, (Path)search, search_only, (File)app, (Path)root, (Path)hardware_root, (Path)vendors_dir,
              (Path)state_dir, (Path)cygwin_roots, (Path)drivers, (Path)candidates, (Path)disable, timeout, bridge,
              quick, (User)user, (Public)process_id, (File)unit, (Label)security_label);
STORED_FIELDS(Host, windows, cygwin, offline, is_container_image, (Public)architecture, (Label)name, (Machine)host_name,
              (Public)distribution, (Public)release, (Label)kernel, (Public)variant, (Public)module_builder,
              (Public)shell, (Public)session, (File)program, (File)program_for_sudo);
STORED_FIELDS(Process, user, groups, elevated, caller, lowered_from, (Public, Variable)environment, limits, hard_limits,
              (Path)directory, (Path)root, (File)libraries, (Path)inherited_rpath, (File)loader, has_writable_home,
              (Label)security_label, extra_groups);
STORED_FIELDS(BrokenLayer, (Path)path, missing);
STORED_FIELDS(OpenFolder, (Path)item, exposure, (Public)variable);
STORED_FIELDS(Precautions, (Public, Variable)environment, dropped_library_folders, leave_directory, (Path)vouched,
              lacks_gate, substitute);
STORED_FIELDS(DeviceRequest, (File)driver, (Label)platform, type, error, count);
STORED_FIELDS(DeviceUse, (File)driver, (Label)device);
STORED_FIELDS(OpenClFailure, (File)driver, (Public)call, error, is_build, (Label)device, (BuildOptions)options,
              (Text)log, was_survived, (Public, Label)particulars);
STORED_NAMES(Unwatched::Reason, Static, SetUser, Musl, OtherArchitecture, ClearedEnvironment, OtherAccount, NoWatcher,
             RecordFull, OtherFiles);
STORED_FIELDS(Unwatched, reason, (File)program);
STORED_FIELDS(LocalExcess, bytes, room);
STORED_FIELDS(ProgramRun, (Command)command, status, (Public)signal, was_stopped, was_interrupted, own_status,
              is_still_running, (Public)own_variables, own_limits, lost_its_entries, unwatched, sees_calls,
              (File)loaded_drivers, failed_loads, requests, properties, contexts, kernels, failures,
              ended_after_request, (Public)unfinished_call, (File)faulting_module, ordinary, (Public)own_signal,
              (File)declined_drivers, (Public)calls_without_platform, is_sanitized, (File)sanitizer, was_forked,
              saw_work_finish, local_excess, (File)unfinished_driver);
STORED_FIELDS(Program, (File)path, (Public)known_as, uses_opencl, (File)loader, has_built_in_loader, loader_failures,
              (Public)marks, (File)settings_file, (Public, Public)settings, run, missing, (Public)other_architecture,
              (File)activated_drivers);
STORED_FIELDS(Service, process, (File)name, (File)unit, is_users_unit, has_own_files, (Label)allowed_devices,
              has_own_call_filter, (Label)security_label, is_rootless, (Public)sandbox, (Public)hardening, host_nodes,
              (Path)refused_nodes, shares_device_policy, is_apparmor, (KernelLog)denials, most_tasks, most_memory);
STORED_FIELDS(DllCopy, (File)path, (Public)version, (File)original, (Public)original_version);
STORED_FIELDS(FileOwner, (Label)package, (Public)version, was_removed);
STORED_FIELDS(PackageOffer, exists, (Label)removes, brings_a_module);
STORED_FIELDS(FileSearch, (Path)first_missing, (File)copies, (File)siblings);
STORED_FIELDS(DeviceTest, platform, device, probe, driver, conflict, task, loader, ran_as_caller, is_in_own_cache,
              passed_on_retry, experiments, memory);
STORED_FIELDS(Facts, request, host, process, program, service, hardware, loaders, sources, drivers, variables,
              (Public, Path)variable_origins, foreign_loaders, broken_layers, dll_copies, (File)cpp_runtime,
              (Path)searched, (Path)cut_short, read_failures, precautions, probed, tests, (Path)owners, (Path)ownerless,
              (Public)offers, (Path)searches);

STORED_FIELDS(Snapshot, (Public)release, (Public)time, redacted, facts, (Group)group_names, tests, deviceless,
              bypassed_loader, (User)people);

} // namespace icd::stored
