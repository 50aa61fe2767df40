"""Watching changes nothing: a program under `trace` runs as it does alone."""

import os
import signal
import subprocess
import time

import pytest

from test_trace import built, client, traced


def expect_no_difference(m, *command, **env):
    plain = m.execute(command, **env)
    assert plain.returncode == 0, plain.stderr
    assert m.run("trace", "--", *command, **env).stdout == plain.stdout


@pytest.mark.parametrize("preload", [{}, {"LD_PRELOAD": ""}, {"LD_PRELOAD": "libm.so.6"}])
def test_the_variables_are_its_own(m, preload):
    expect_no_difference(m, "sh", "-c", "env; env -i A=b env; LD_PRELOAD=libdl.so.2 env; ldd /bin/true | wc -l", **preload)
    expect_no_difference(m, "env", **preload)


def test_thread_local_storage_and_stacks(m):
    state = built(m, "lib/libstate.so", "__thread char state[8192];", "-shared", "-fPIC")
    plug_in = built(m, "lib/plugin.so", '__thread char pool[1600] __attribute__((tls_model("initial-exec"))); int take() { return pool[1]; }', "-shared", "-fPIC")
    source = f"""#include <dlfcn.h>
        #include <pthread.h>
        extern __thread char state[8192];
        void* deep(void* p) {{ volatile char room[3000]; for (int i = 3000; i--;) room[i] = state[i]; return p; }}
        int main() {{ pthread_t t; pthread_attr_t a; pthread_attr_init(&a); pthread_attr_setstacksize(&a, 16384);
                      return !dlopen("{plug_in}", RTLD_NOW) || pthread_create(&t, &a, deep, 0) || pthread_join(t, 0); }}"""
    expect_no_difference(m, built(m, "bin/cramped", source, state, "-pthread"))


def test_dlopen_and_dlsym_still_know_their_caller(m):
    built(m, "private/libpart.so", "", "-shared")
    source = """#define _GNU_SOURCE
        #include <dlfcn.h>
        int getpid() { return 1; }
        int works() { return dlopen("libpart.so", RTLD_NOW) && dlsym(RTLD_NEXT, "getpid") != (void*)getpid; }"""
    library = built(m, "lib/libopener.so", source, "-shared", "-fPIC", "-Wl,-rpath,$ORIGIN/../private")
    expect_no_difference(m, built(m, "bin/program", "int main() { return !works(); }", library))


@pytest.mark.parametrize("call", ['execl(w[1], "c", "first", (char*)0)', 'execlp("env", "env", "-u", "LD_PRELOAD", w[1], (char*)0)', 'execle(w[1], "c", (char*)0, only)',
                                  'fexecve(open(w[1], 0), w + 1, only)', 'system(line)', 'pclose(popen(line, "w"))'])
def test_every_way_to_start_a_program_is_followed(m, client, call):
    m.registered()
    source = f"""#include <stdio.h>
        #include <unistd.h>
        int main(int n, char** w) {{ char* only[] = {{w[2], "PATH=/usr/bin", w[3], 0}}; char line[999]; sprintf(line, "test \\"'\\" && '%s'", w[1]); return {call}; }}"""
    launcher = built(m, "bin/launcher", source)
    assert traced(m, launcher, client, f"OCL_ICD_VENDORS={m.vendors}", f"HOME={m.root}/home", status=0)["program"]["kernels"]


def test_a_script_without_a_first_line_and_an_awkward_temporary_directory(m, client):
    m.registered()
    (m.root / "tmp/a b:c").mkdir()
    assert traced(m, m.write("bin/plain", f"{client}\n", 0o755), status=0, TMPDIR=m.root / "tmp/a b:c")["program"]["kernels"]


def test_a_loader_that_is_bound_deeply(m, client):
    m.registered()
    source = """#define _GNU_SOURCE
        #include <dlfcn.h>
        int main() { void *loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_DEEPBIND), *platform; unsigned n;
                     ((int (*)())dlsym(loader, "clGetPlatformIDs"))(1, &platform, 0); return !!((int (*)())dlsym(loader, "clGetDeviceIDs"))(platform, 4L, 0, 0, &n); }"""
    assert traced(m, built(m, "bin/deep", source)).problems() == ["error device-type-missing"]


def started(m, *command):
    return subprocess.Popen(command, env=m.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True,
                            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("how", [["trace"], ["isolate", "acme"]])
def test_a_signal_arrives_once(m, send, how):
    m.registered()
    counter = built(m, "bin/counter", """#include <signal.h>
        volatile int count; void note(int number) { count++; }
        int main() { signal(SIGTERM, note); write(1, "\\n", 1); while (!count) {} for (int i = 0; i < 20; i++) usleep(10000); printf("%d", count); }""")
    for _ in range(3):
        with started(m, *m.command(*how, "--", counter)) as doctor:
            doctor.stdout.readline()
            time.sleep(0.1)
            send(doctor.pid, signal.SIGTERM)
            assert doctor.communicate(timeout=60)[0] == "1" and doctor.returncode == 0


@pytest.mark.parametrize("how", [["trace"], ["isolate", "acme"]])
def test_ctrl_c_ends_a_shells_loop(m, how):
    m.registered()
    with started(m, "bash", "-c", 'for i in 1 2; do "$@"; done; echo went on', "bash", *m.command(*how, "--", "sh", "-c", "echo; exec sleep 5")) as shell:
        shell.stdout.readline()
        os.killpg(shell.pid, signal.SIGINT)
        assert shell.communicate(timeout=60)[0] == ""
    assert not list((m.root / "tmp").iterdir())
