// Lists what is stored of a probe, in the child's messages and in snapshots.
#pragma once

#include "model/probe.h"
#include "stored/codec.h"

namespace icd::stored {

// Snapshots keep these names for good: add to them, and rename none. privacy.h explains the marks.

STORED_NAMES(Exposure::How, OwnedByUser, WritableByEveryone, WritableByAccessList, WritableByGroup, WritableByAccount,
             InUsersFolder, OutsideProtectedFolders, Unexaminable, UnknownToken, UnfollowedNeeds);
STORED_FIELDS(Exposure, how, (Path)path, (User)name);
STORED_NAMES(Distrust::Through, Itself, Dependency, SearchFolder);
STORED_FIELDS(Distrust, exposure, through, (Path)via);
STORED_FIELDS(Limits, address_space, processes, locked_memory, open_files, data, stack, file_size);

STORED_FIELDS(Device, (Public, Property)properties, (Public)pci_address);
STORED_FIELDS(Platform, (Label)name, (Label)version, (File)origin, device_error, devices);

STORED_NAMES(Operation, Read, Write, Copy, Triad, Check, ToDevice, FromDevice);
STORED_NAMES(Step::Kind, Starting, Loading, HandingOutEntryPoints, ListingPlatforms, DescribingPlatform, ListingDevices,
             DescribingDevices, AnsweringProperty, CreatingContext, Building, FirstLaunch, Allocating, Running,
             Checking, Releasing, Exiting);
STORED_FIELDS(Step, kind, operation, (Public)property);
STORED_FIELDS(KernelTask, device, quick, buffer_bytes, repeats, transfers, build_only, tiny, device_type);
STORED_NAMES(Rate::Timer, Events, HostClock);
STORED_FIELDS(Rate, operation, median, lowest, highest, bytes_counted, timer, pinned);
STORED_NAMES(KernelFault::Kind, CallFailed, BuildFailed, WrongWord, WrongSum, WrongCheck);
STORED_FIELDS(KernelFault, kind, step, (Public)call, error, (Text)build_log, index, count, found, expected);
STORED_FIELDS(Measurement, passed, fault, buffer_bytes, refused_bytes, may_fit_in_cache, lacks_compiler, repeats,
              rates);

STORED_NAMES(Lack::Of, File, Content, Permission, Version, Function, Architecture);
STORED_FIELDS(Lack, of, (Label)name);
STORED_FIELDS(MissingDependency, (File)chain, lack, (File)found, (File)shadowed, (Path)sought);
STORED_NAMES(FailedSystemCall::Purpose, File, Library, Program, Device, Memory, LockedMemory, Thread, NewFile);
STORED_NAMES(FailedSystemCall::Error, Missing, Denied, Forbidden, ReadOnly, NoSpace, NoMemory, NoResources,
             NoDescriptors, UnknownRequest, NoDevice, NotExecutable, Empty, ExitStatus, Other, MountedNoExec,
             MountedNoDev, KilledByFilter, NoWritableCode);
STORED_FIELDS(FailedSystemCall, (Public)call, purpose, error, (Label)error_text, (Path)path, bytes, mapped_bytes,
              (File)helper, recovered);
STORED_FIELDS(Location, (File)library, (Public)call, (Path)path, (File)helper, lock_holder, (Private)holders_name);
STORED_FIELDS(LibraryRequest, (File)name, (File)requester, unloaded, mapped);
STORED_FIELDS(FailedLoad, (File)name, (File)path, is_empty, missing, (Text)error, is_needed);
STORED_FIELDS(NodeNumber, (Path)path, major_number, minor_number, (Label)belongs_to, right_major, mode, group);
STORED_FIELDS(MemoryHolder, process, bytes, (Private)name);
STORED_NAMES(Throttle, Power, Heat, Hardware, ClockSetting);
STORED_FIELDS(GpuMemory, total, used, holders, is_exclusive, peak_gbps, throttles, lanes, most_lanes);
STORED_NAMES(Resource, AddressSpace, Processes, LockedMemory, OpenFiles, Data, Stack, FileSize);
STORED_NAMES(DeviceNode::Access, Granted, Denied, Blocked);
STORED_FIELDS(DeviceNode, (Path)path, exists, mode, group, (Label)group_name, access, caller_shut_out,
              group_is_unmapped, is_known_to_kernel);
STORED_FIELDS(Recording, traced, calls, requests, loads, locations, (Text)output, (KernelLog)kernel_log, nodes,
              tried_nodes, memory, cured_by_raising, not_cured_by_raising);

STORED_NAMES(Quirk, UnresolvedSymbol, PlatformsOnlyExported, InfoOnlyInTable, NoIcdExtension, NoSuffix, NeedsIcd2,
             IncompleteIcd2, NoExtensionList, NoUnloadableAnswer);
STORED_NAMES(Oddity::Kind, ManyPlatforms, UnsetPlatforms, ManyDevices, UnsetDevices, NoDeviceQuery, LongAnswer,
             LongName);
STORED_FIELDS(Oddity, kind, claimed);
STORED_NAMES(Restraint, InImage, ForeignArchitecture, NeedsCygwin, OfAnotherCygwin, Replaceable, LoadsReplaceable,
             HugeEntry, Leftover, BuiltIn, NeedsRoot);
STORED_FIELDS(Footprint, threads, private_bytes);
STORED_FIELDS(Death, (Public)signal, status, deadline);
STORED_NAMES(Probe::Ending, NotRun, Finished, LoadFailed, NotADriver, Crashed, TimedOut);
STORED_FIELDS(Probe, ending, restraint, refusal, step, death, (Text)load_error, (Text)output, seconds, error,
              (Public)loader_version, speaks_icd2, quirks, oddities, platforms, measurement, limits, footprint,
              recording);

} // namespace icd::stored
