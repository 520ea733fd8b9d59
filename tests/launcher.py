"""Runs eggsect in a fork of a process that has already imported it, which is most of a short run.

The test process is not the one that forks, since it has threads, patched modules and a large heap.
"""

import atexit
import gc
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from multiprocessing.connection import Connection


def start_up_settings(env):
    """The variables that Python reads only as it starts, so that a fork can't change them."""
    return {name: text for name, text in env.items() if name.startswith(("PYTHON", "LC_", "LANG"))}


class Launcher:
    def __init__(self, env):
        self.socket, theirs = socket.socketpair()
        self.messages = Connection(os.dup(self.socket.fileno()))
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno())],
                env=env,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
        atexit.register(self.close)

    def close(self):
        self.messages.close()
        self.socket.close()
        self.process.communicate()

    def run(self, arguments, cwd, env, input, timeout):
        """Like `subprocess.run` with text and captured output."""
        (stdin, typed), (printed, stdout), (said, stderr) = os.pipe(), os.pipe(), os.pipe()
        socket.send_fds(self.socket, [b"."], [stdin, stdout, stderr])
        for descriptor in stdin, stdout, stderr:
            os.close(descriptor)
        self.messages.send((arguments, cwd, env))
        pid = self.messages.recv()
        with ThreadPoolExecutor() as threads:
            threads.submit(write, typed, input)
            texts = threads.map(read, [printed, said])
            try:
                assert self.messages.poll(timeout), f"eggsect never ended: {arguments}"
            except BaseException:
                os.kill(pid, signal.SIGKILL)
                raise
            finally:
                code = self.messages.recv()
            return subprocess.CompletedProcess(arguments, code, *texts)


def write(descriptor, text):
    with open(descriptor, "w") as pipe:
        pipe.write(text)


def read(descriptor):
    with open(descriptor) as pipe:
        return pipe.read()


def serve(descriptor):
    import eggsect

    for module in pkgutil.walk_packages(eggsect.__path__, "eggsect."):
        import_module(module.name)
    for name in "regex", "rich.live":  # eggsect itself puts these off.
        import_module(name)
    gc.freeze()  # Or each fork's collector would touch, and so copy, all of this memory.
    requests, messages = socket.socket(fileno=descriptor), Connection(os.dup(descriptor))
    while streams := socket.recv_fds(requests, 1, 3)[1]:
        request = messages.recv()
        if not (pid := os.fork()):
            requests.close()
            messages.close()
            become_eggsect(streams, *request)
        for stream in streams:
            os.close(stream)
        messages.send(pid)
        messages.send(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def become_eggsect(streams, arguments, cwd, env):
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["eggsect", *arguments]
    try:
        code = import_module("eggsect.cli").main()
    except SystemExit as leaving:
        code = leaving.code or 0
    except BaseException:
        traceback.print_exc()
        code = 1
    sys.stderr.flush()
    os._exit(code)  # Python's own exit would spend longer on taking its modules apart.


if __name__ == "__main__":
    serve(int(sys.argv[1]))
