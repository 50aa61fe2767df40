// Holds the parts of the kernel's interface that are newer than the headers that a release is built with.
#pragma once

#include <cstdint>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>

// From seccomp(2) and seccomp_unotify(2).
#ifndef SECCOMP_RET_USER_NOTIF
#define SECCOMP_RET_USER_NOTIF 0x7fc00000U
#define SECCOMP_FILTER_FLAG_NEW_LISTENER (1UL << 3)
struct seccomp_notif { // NOLINT(readability-identifier-naming)
    uint64_t id;
    uint32_t pid;
    uint32_t flags;
    seccomp_data data;
};
struct seccomp_notif_resp { // NOLINT(readability-identifier-naming)
    uint64_t id;
    int64_t val;
    int32_t error;
    uint32_t flags;
};
#define SECCOMP_IOCTL_NOTIF_RECV _IOWR('!', 0, seccomp_notif)
#define SECCOMP_IOCTL_NOTIF_SEND _IOWR('!', 1, seccomp_notif_resp)
#endif
#ifndef SECCOMP_SET_MODE_FILTER
#define SECCOMP_SET_MODE_FILTER 1
#endif
#ifndef SECCOMP_FILTER_FLAG_SPEC_ALLOW
#define SECCOMP_FILTER_FLAG_SPEC_ALLOW (1UL << 2)
#endif
#ifndef SECCOMP_USER_NOTIF_FLAG_CONTINUE
#define SECCOMP_USER_NOTIF_FLAG_CONTINUE (1UL << 0)
#endif
#ifndef SECCOMP_IOCTL_NOTIF_SET_FLAGS
#define SECCOMP_IOCTL_NOTIF_SET_FLAGS _IOW('!', 4, uint64_t)
#endif
#ifndef SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP
#define SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP (1UL << 0)
#endif

// From ptrace(2).
#ifndef PTRACE_SEIZE
#define PTRACE_SEIZE 0x4206
#endif
#ifndef PTRACE_INTERRUPT
#define PTRACE_INTERRUPT 0x4207
#endif
#ifndef PTRACE_GET_SYSCALL_INFO
#define PTRACE_GET_SYSCALL_INFO 0x420e
#endif
#ifndef PTRACE_O_EXITKILL
#define PTRACE_O_EXITKILL (1 << 20)
#endif

// From ioctl_ns(2).
#ifndef NS_GET_USERNS
#define NS_GET_USERNS _IO(0xb7, 1)
#endif
#ifndef NS_GET_PARENT
#define NS_GET_PARENT _IO(0xb7, 2)
#endif
#ifndef NS_GET_OWNER_UID
#define NS_GET_OWNER_UID _IO(0xb7, 4)
#endif

// From memfd_create(2) and fcntl(2).
#ifndef MFD_ALLOW_SEALING
#define MFD_ALLOW_SEALING 2U
#endif
#ifndef F_ADD_SEALS
#define F_ADD_SEALS 1033
#define F_SEAL_SEAL 1
#define F_SEAL_SHRINK 2
#define F_SEAL_GROW 4
#define F_SEAL_WRITE 8
#endif

// x86-64 has its own table of system calls. arm64 and the other recent architectures share one.
#ifdef __x86_64__
#define ICD_SYSCALL_NUMBER(x86_64, generic) x86_64
#else
#define ICD_SYSCALL_NUMBER(x86_64, generic) generic
#endif
#ifndef SYS_seccomp
#define SYS_seccomp ICD_SYSCALL_NUMBER(317, 277)
#endif
#ifndef SYS_bpf
#define SYS_bpf ICD_SYSCALL_NUMBER(321, 280)
#endif
#ifndef SYS_execveat
#define SYS_execveat ICD_SYSCALL_NUMBER(322, 281)
#endif
#ifndef SYS_pkey_mprotect
#define SYS_pkey_mprotect ICD_SYSCALL_NUMBER(329, 288)
#endif
#ifndef SYS_mmap
#define SYS_mmap ICD_SYSCALL_NUMBER(9, 222)
#endif
