"""Files of an ordinary user's that show whose rights ran them."""

import os

from machine import NOBODY

MARKS = '#include <stdio.h>\n__attribute__((constructor)) static void f(void) { fopen("%s", "w"); }\n'
HEADERS = "#define _GNU_SOURCE\n" + "".join(f"#include <{name}.h>\n" for name in """dlfcn fcntl grp linux/filter linux/seccomp stdio stdlib string sys/mman
    sys/personality sys/prctl sys/syscall unistd""".split())


class Trap:
    """A user's library that leaves a mark when it is loaded."""

    def __init__(self, m):
        self.m, self.home, self.mark = m, m.root / "casey", m.root / "casey/mark"
        self.home.mkdir()
        os.chown(self.home, NOBODY.pw_uid, -1)

    def compile(self, path, source, *flags):
        path.parent.mkdir(parents=True, exist_ok=True)
        built = self.m.execute(["cc", "-shared", "-fPIC", "-o", path, self.m.write("source.c", source), "-Wl,--no-as-needed", *flags])
        assert built.returncode == 0, built.stderr
        return path

    def program(self, path, source, *flags):
        built = self.m.execute(["cc", "-w", "-o", path, self.m.write("program.c", HEADERS + source), *flags])
        assert built.returncode == 0, built.stderr
        return path

    def sprung_by(self):
        """The user who left the mark, which is then cleared."""
        user = self.mark.stat().st_uid if self.mark.exists() else None
        self.mark.unlink(missing_ok=True)
        return user

    def plant(self, path):
        os.chown(self.compile(path, MARKS % self.mark), NOBODY.pw_uid, -1)
        return path

    def driver(self, *flags):
        library = self.compile(self.m.lib / "libacme.so", "void* clGetExtensionFunctionAddress(const char* name) { return 0; }", *flags)
        self.m.entry("acme.icd", f"{library}\n")

    def stays_unsprung(self, **env):
        for command in (["fix", "--write"], ["verify"], ["verify", "acme"], ["isolate", "--each", "--", "true"], ["isolate", "acme", "--", "clinfo"]):
            self.m.execute(self.m.command(*command), **env)
            assert not self.mark.exists(), command
