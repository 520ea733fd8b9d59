"""A search on a Dask cluster, where a trial that kills its worker is exactly one failure.

python examples/dask_cluster.py
"""

import logging
import os
import time
from concurrent.futures import Executor

import dask
from distributed import Client, KilledWorker, LocalCluster

import eggsect

# Set where the scheduler runs. By default it reruns a task whose worker died, breaking more eggs.
NO_RERUNS = {"distributed.scheduler.allowed-failures": 0}


class OneTrialPerWorker(Executor):
    """Dask blames every task that was waiting on a dead worker, so none may wait on one."""

    def __init__(self, client):
        self.client = client
        self.latest = {}

    def submit(self, function, /, *arguments):
        while True:
            for worker in self.client.nthreads():
                if worker not in self.latest or self.latest[worker].done():
                    there = self.client.get_executor(workers=[worker], pure=False)
                    self.latest[worker] = there.submit(function, *arguments)
                    return self.latest[worker]
            time.sleep(0.1)  # Until one is free, or a dead one has been restarted.


def search(test, values, eggs, jobs):
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with (
        dask.config.set(NO_RERUNS),
        LocalCluster(n_workers=jobs, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        executor = OneTrialPerWorker(client)
        return eggsect.find(test, values, eggs, jobs=jobs, executor=executor, fails_on=KilledWorker)


def survives(load):
    if load > 70:
        os._exit(1)  # As the kernel's out-of-memory killer would.
    return True


if __name__ == "__main__":
    print(search(survives, range(1, 101), eggs=4, jobs=2))
