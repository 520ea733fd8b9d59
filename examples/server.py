"""Start a web server in the background, whose four workers take about 10 ms for a request.

It listens on a free port of this machine only, and writes server.url and server.pid.
End it with `kill $(cat server.pid)`, or it ends by itself after ten minutes.
"""

import asyncio
import os
import random
import socket
from contextlib import suppress
from pathlib import Path

workers = asyncio.Semaphore(4)


async def answer(reader, writer):
    with suppress(ConnectionError, asyncio.IncompleteReadError):  # A load tool may hang up.
        await reader.readuntil(b"\r\n\r\n")
        async with workers:
            await asyncio.sleep(0.01 * random.lognormvariate(0, 0.4))
        writer.write(b"HTTP/1.0 200 OK\r\nContent-Length: 3\r\n\r\nok\n")
    writer.close()


async def serve(listener):
    async with await asyncio.start_server(answer, sock=listener, backlog=1024):
        await asyncio.sleep(600)


# Listen before going into the background, so that the next command finds the server ready.
listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
if pid := os.fork():
    Path("server.pid").write_text(f"{pid}\n")
    Path("server.url").write_text(f"http://127.0.0.1:{listener.getsockname()[1]}/\n")
else:
    for stream in (1, 2):  # Whoever reads this command's output would wait for the server too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    asyncio.run(serve(listener))
