"""The child process of an isolated trial: which kind it is, what it inherits, and how it ends."""

import os
import signal
import sys

import pytest

from eggsect import EggsectError, find
from support import is_alive, wait_for

# The trial lets go of the output pipes, so that only the program itself is waited for.
KILLED_DURING_A_TRIAL = """
    import os, signal, time, eggsect
    caller = os.getpid()
    def test(n):
        print(os.getpid(), file=open("pids", "a"), flush=True)
        os.close(1)
        os.close(2)
        while len(open("pids").read().split()) < {jobs}:
            time.sleep(0.005)
        os.kill(caller, signal.SIGKILL)
        time.sleep(300)
    eggsect.find(test, range(99), isolate=True, jobs={jobs})
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends a child with its parent")
@pytest.mark.parametrize("jobs", [1, 2])
def test_isolated_trials_die_with_a_caller_that_is_killed(shell, jobs):
    try:
        shell.python(KILLED_DURING_A_TRIAL.format(jobs=jobs), code=-signal.SIGKILL)
        assert len(shell.lines("pids")) == jobs
        wait_for(lambda: not any(map(is_alive, shell.lines("pids"))))
    finally:
        for pid in filter(is_alive, shell.lines("pids")):
            os.kill(int(pid), signal.SIGKILL)


@pytest.mark.skipif(sys.platform != "linux", reason="it measures what Linux's allocator does")
def test_isolation_takes_little_address_space(shell):
    program = """
        import eggsect, psutil
        find, size = eggsect.find, lambda: psutil.Process().memory_info().vms
        most = size() + 8 * 2**20  # A thread's stack alone would take this.
        print(find(lambda _: size() < most, range(7), isolate=True).status)
    """
    assert shell.python(program).stdout == "all_pass\n"


IDLE_THREAD = "import threading; threading.Thread(target=threading.Event().wait, daemon=1).start()"
# Each way to make a child: its set-up, and whether a child then inherits the program's modules.
CHILDREN = {
    "fork": ("held = None", True),
    "fresh": (f"{IDLE_THREAD}; held = None", False),
    "watched fork": (f"{IDLE_THREAD}; held = threading.Lock()", True),
}


@pytest.fixture(params=CHILDREN)
def isolating(request, shell):
    """Runs a program in which `find` makes one kind of child, and gives the words it prints."""
    setup, inherits = CHILDREN[request.param]
    start = f"""
        import colorsys, eggsect, sys
        {setup}
        def find(test, values, **options):
            def checked(value, held=held):
                assert ("colorsys" in sys.modules) is {inherits}
                return test(value)
            return eggsect.find(checked, values, isolate=True, **options)
    """
    shell.env.pop("PYTHONUNBUFFERED", None)
    return lambda program: shell.python(start + program).stdout.split()


def test_each_run_draws_its_own_random_numbers(isolating):
    draws = isolating("""
        import random, numpy
        mine, modern = random.Random(1), numpy.random.default_rng(1)
        legacy = numpy.random.RandomState(1)
        legacy.normal(), numpy.random.random(), numpy.ones((300, 300)) @ numpy.ones((300, 300))
        def test(_):
            print(random.random(), mine.random(), numpy.random.random())
            print(modern.random(), legacy.normal())
            return True
        find(test, [1], repeat=2)
    """)
    assert len(set(draws)) == 10


def test_what_a_test_leaves_unflushed_is_written_once(isolating, shell):
    printed = isolating("""
        import ctypes, gzip
        kept, mine = [], open("mine", "w")
        print("parent", file=mine)
        def test(n):
            kept.extend([open("plain", "w"), gzip.open("zipped", "wt")])
            for file in kept:
                print("child", file=file)
            ctypes.CDLL(None).printf(b"C ")
            return True
        find(test, [1])
        print(gzip.open("zipped", "rt").read())
    """)
    assert printed == ["C", "child"]
    assert (shell.lines("mine"), shell.lines("plain")) == (["parent"], ["child"])


@pytest.mark.parametrize("threads", ["", IDLE_THREAD])
def test_a_test_may_write_to_its_programs_file(shell, threads):
    shell.python(f"""
        import eggsect
        {threads}
        log = open("log", "w")
        print("before", file=log)
        eggsect.find(lambda n: print(n, file=log) or True, [1], repeat=2, isolate=True)
    """)
    assert shell.lines("log") == ["before", "1", "1"]


def test_an_exception_arrives_as_itself_or_as_text(isolating):
    isolating("""
        import threading
        class Doubling(Exception):
            def __init__(self, size):
                super().__init__(f"size {size}")
                self.size = size
        class Picky(Exception):
            def __init__(self, size, unit):
                super().__init__(f"{size} {unit}")
        def locked():
            error = ValueError("held")
            error.lock = threading.Lock()
            return error
        def arrived(make):
            def throw(_):
                raise make()
            try:
                find(throw, [1])
            except Exception as error:
                assert "in throw" in str(error.__cause__)
                return error
        error = arrived(lambda: Doubling(7))
        assert (type(error), str(error), error.size) == (Doubling, "size 7", 7)
        assert arrived(lambda: OSError(28, "full")).errno == 28
        assert repr(arrived(lambda: Picky(7, "kB"))) == "RuntimeError('Picky: 7 kB')"
        assert repr(arrived(locked)) == "RuntimeError('ValueError: held')"
    """)


def test_a_program_may_ignore_its_childrens_exits(isolating):
    program = """
        import os, signal, subprocess
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        def test(n):
            return subprocess.call(["test", str(n), "-lt", "2"]) == 0 or os._exit(3)
        print(find(test, range(3), timeout=5).first_fail)
    """
    assert isolating(program) == ["2"]


def test_the_command_hears_exit_codes_though_its_parent_ignores_them(shell):
    ignoring = {"preexec_fn": lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)}
    assert shell.json("run --range 1..3 -- test {} -le 1", **ignoring)["first_fail"] == "2"
    without_a_repository = "run --state other --git a..b -- true"
    assert shell.refused(without_a_repository, **ignoring) == shell.refused(without_a_repository)


@pytest.mark.parametrize("held", ["None", "threading.Lock()"])
def test_output_reaches_a_stream_that_needs_a_thread(shell, held):
    """As a notebook's does."""
    program = f"""
        import eggsect, sys, threading
        from concurrent.futures import ThreadPoolExecutor
        class Stream:
            def write(self, text):
                pool.submit(sys.__stdout__.write, text).result()
            def flush(self):
                pass
        pool, held, sys.stdout = ThreadPoolExecutor(1), {held}, Stream()
        print("before")
        test = lambda n, held=held: print("é", n) or True
        print(eggsect.find(test, [1], timeout=5).status)
    """
    assert shell.python(program).stdout == "before\né 1\nall_pass\n"


WARM_POOL = """
    import eggsect, threading
    from concurrent.futures import ThreadPoolExecutor
    pool, lock = ThreadPoolExecutor(1), threading.Lock()
    pool.submit(int).result()
"""


def test_a_test_may_use_a_warm_thread_pool(shell):
    program = """
    import os, pickle
    read, write = os.pipe()
    def test(n):
        pickle.dumps(test), os.write(write, b"x")
        return eggsect.SKIP if n == 0 else pool.submit(int, n).result() < 2
    result = eggsect.find(test, range(3), jobs=3, timeout=5)
    print(result.last_pass, result.first_fail, os.read(read, 9))
    """
    assert shell.python(WARM_POOL + program).stdout == "1 2 b'xxx'\n"


def test_a_native_thread_counts_and_start_up_is_not_timed(shell):
    (shell.folder / "slow.py").write_text(
        "import os, time; home = os.getpid()\n"
        "time.sleep(0.8 if os.environ.setdefault('FIRST', str(home)) != str(home) else 0)\n"
        "def test(_): return home == os.getpid()"
    )
    program = """
        import ctypes, eggsect, slow
        libc = ctypes.CDLL(None)
        libc.pthread_create(ctypes.byref(ctypes.c_void_p()), None, libc.pause, None)
        print(eggsect.find(slow.test, [1], timeout=0.6).status)
    """
    assert shell.python(program).stdout == "all_pass\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows a deadlock")
def test_a_test_that_can_be_neither_forked_nor_sent_is_refused(shell):
    program = """
    eggsect.find(lambda _: lock and pool.submit(bool, 1).result(), [1], timeout=5)
    """
    last_line = shell.python(WARM_POOL + program, code=1).stderr.splitlines()[-1]
    assert "deadlocked" in last_line
    assert "cannot pickle '_thread.lock'" in last_line


def test_a_time_out_in_a_watched_fork_counts_with_a_warning(shell):
    program = """
    print(eggsect.find(lambda _: lock and threading.Event().wait(60), [1], timeout=0.2).status)
    """
    done = shell.python(WARM_POOL + program)
    assert done.stdout == "all_fail\n"
    assert "RuntimeWarning: a time-out may be false" in done.stderr


def test_a_module_that_searches_as_it_is_imported_is_forked(shell):
    (shell.folder / "eager.py").write_text(
        f"import eggsect; {IDLE_THREAD}\n"
        "def test(n): return n < 2\n"
        "print(eggsect.find(test, range(3), isolate=True).last_pass)"
    )
    assert shell.python("import eager").stdout == "1\n"


def test_the_refusal_on_windows_names_wsl(monkeypatch):
    monkeypatch.delattr(os, "fork")
    with pytest.raises(EggsectError, match="WSL"):
        find(bool, [1], isolate=True)
