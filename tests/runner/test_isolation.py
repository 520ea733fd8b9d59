"""An isolated trial doesn't outlive the program that called `find`."""

import os
import signal
import sys

import pytest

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
