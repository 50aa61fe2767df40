AC_INIT([icd-doctor], [1.1.0])
AC_CONFIG_SRCDIR([src/main.cpp])

: "${CXXFLAGS=-O1}" # The program waits on files and children; -O2 only doubles the build time.
AC_PROG_CXX
AC_CHECK_TOOL([AR], [ar])
AC_LANG([C++])
user_cxxflags=$CXXFLAGS
CXXFLAGS="-std=gnu++17 -pthread -DCL_TARGET_OPENCL_VERSION=300 -DFMT_HEADER_ONLY -D_GNU_SOURCE"
missing=

AC_MSG_CHECKING([for the target system])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#ifndef __CYGWIN__
#error
#endif]])], [SYSTEM=cygwin], [SYSTEM=linux])
AC_MSG_RESULT([$SYSTEM])

dnl NEED_HEADER(option, header, name, packages)
AC_DEFUN([NEED_HEADER], [
    AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1=DIR], [the directory that holds $2])], [
        AS_CASE([$withval], [yes|no], [],
            [/*], [CPPFLAGS="$CPPFLAGS -isystem $withval"],
            [CPPFLAGS="$CPPFLAGS -isystem $CALLER_DIRECTORY/$withval"])])
    AC_MSG_CHECKING([for $3])
    AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#if !__has_include(<$2>)
#error
#endif]])], [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no]); missing="$missing
  $3 ($2): $4"])])

NEED_HEADER([opencl-headers], [CL/cl_icd.h], [OpenCL-Headers], [opencl-headers; Cygwin libOpenCL-devel])
NEED_HEADER([boost], [boost/filesystem.hpp], [Boost.Filesystem],
    [Debian libboost-filesystem-dev; Fedora boost-devel; Arch boost; Cygwin libboost-devel])
NEED_HEADER([fmt], [fmt/core.h], [fmt], [Debian libfmt-dev; Fedora fmt-devel; Arch fmt])
NEED_HEADER([spdlog], [spdlog/spdlog.h], [spdlog], [Debian libspdlog-dev; Fedora spdlog-devel; Arch spdlog])
NEED_HEADER([cli11], [CLI/CLI.hpp], [CLI11], [Debian libcli11-dev; Fedora cli11-devel; Arch cli11])
NEED_HEADER([json], [nlohmann/json.hpp], [nlohmann-json],
    [Debian nlohmann-json3-dev; Fedora json-devel; Arch nlohmann-json])
AS_IF([test $SYSTEM = cygwin], [
    AC_CHECK_PROGS([MINGW_CXX], [x86_64-w64-mingw32-g++])
    test -n "$MINGW_CXX" || missing="$missing
  MinGW-w64's compiler, for the bridge: Cygwin mingw64-x86_64-gcc-g++"])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these dependencies are missing:$missing
Run scripts/install-deps, or name their directories (see --help).])])

AC_MSG_CHECKING([whether Boost.Filesystem takes POSIX paths])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <boost/filesystem/path.hpp>
static_assert(sizeof(boost::filesystem::path::value_type) == 1, "");]])], [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])
    AC_MSG_ERROR([this Boost.Filesystem uses the Windows API, which misreads Cygwin's paths. Use Cygwin's own libboost-devel.])])

AC_ARG_ENABLE([static-runtime],
    [AS_HELP_STRING([--disable-static-runtime], [link libstdc++ and Boost as shared libraries, for distributions])])

dnl TRY_LINK(what, flags, source, action on success)
AC_DEFUN([TRY_LINK], [
    AC_MSG_CHECKING([for $1])
    saved_libs=$LIBS
    LIBS="$2 $LIBS"
    AC_LINK_IFELSE([$3], [AC_MSG_RESULT([yes]); $4], [AC_MSG_RESULT([no]); LIBS=$saved_libs])])
m4_define([BOOST_PROGRAM],
    [AC_LANG_PROGRAM([[#include <boost/filesystem/operations.hpp>]], [[boost::filesystem::unique_path();]])])

dnl The watcher is linked without a C library's start-up code, which libgcc's atomics on arm64 need.
saved_cxxflags=$CXXFLAGS
CXXFLAGS="$CXXFLAGS -mno-outline-atomics"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#ifndef __aarch64__
#error
#endif]])], [AC_SUBST([WATCHER_FLAGS], [-mno-outline-atomics])])
CXXFLAGS=$saved_cxxflags

AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <climits>
#ifndef __GLIBC__
#error
#endif]])], [AC_SUBST([HAS_GLIBC], [yes])])

AC_SEARCH_LIBS([dlopen], [dl])
AS_IF([test "$enable_static_runtime" != no && test $SYSTEM = linux],
    [TRY_LINK([a static libstdc++], [-static-libstdc++ -static-libgcc], [AC_LANG_PROGRAM()], [:])])
boost=
AS_IF([test "$enable_static_runtime" != no],
    [TRY_LINK([a static Boost.Filesystem], [-l:libboost_filesystem.a], [BOOST_PROGRAM], [boost=static])])
for libraries in "-lboost_filesystem" "-lboost_filesystem -lboost_system"; do
    AS_IF([test -z "$boost"], [TRY_LINK([$libraries], [$libraries], [BOOST_PROGRAM], [boost=shared])])
done
AS_IF([test -z "$boost"], [AC_MSG_ERROR([cannot link Boost.Filesystem; see config.log])])

CXXFLAGS=$user_cxxflags
AC_SUBST([SYSTEM])
AC_SUBST([cross_compiling])
AC_CONFIG_FILES([config.mk:scripts/make/config.mk.in])
AC_OUTPUT
