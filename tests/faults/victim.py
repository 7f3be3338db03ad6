"""Commands in a process of their own, which dies or runs out of disk at a chosen point."""

import itertools
import multiprocessing
import os
import resource
import signal
import sys
from operator import attrgetter

import neo4j

from graphrec import Shop
from graphrec.errors import GraphrecError

# Each victim is forked from a process that has imported these, and has started no thread.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [__name__, "graphrec.train.fit", "graphrec.export", "graphrec.enrich.step", "torch._dynamo"]
)
_EFFECTS = {"os.rename", "os.remove", "sqlite3.connect", "subprocess.Popen"}


def command(folder, name, *arguments, **options):
    with Shop(folder) as shop:
        attrgetter(name)(shop)(*arguments, **options)


def run(work, kill_at=None, largest_file=None):
    """The number of its steps, the message of its error, or None if it was killed.

    A step is a change to a file, a new process, or a query or commit in a write transaction.
    It is killed before the step that has the number `kill_at`, or that text in its arguments.
    """
    ours, theirs = _PROCESSES.Pipe(duplex=False)
    process = _PROCESSES.Process(target=_suffer, args=(work, kill_at, largest_file, theirs))
    process.start()
    process.join()
    if process.exitcode == -signal.SIGKILL:
        return None
    assert process.exitcode == 0
    return ours.recv()


def _suffer(work, kill_at, largest_file, pipe):
    os.environ["no_proxy"] = "127.0.0.1"
    sys.dont_write_bytecode = True  # Caching a module would be a step of the first run alone.
    steps = itertools.count()

    def step(arguments):
        if next(steps) == kill_at or (isinstance(kill_at, str) and kill_at in repr(arguments)):
            os.kill(os.getpid(), signal.SIGKILL)

    def counted(method):
        return lambda *arguments: step(arguments) or method(*arguments)

    neo4j.Transaction.run = counted(neo4j.Transaction.run)
    neo4j.Transaction.__exit__ = counted(neo4j.Transaction.__exit__)
    sys.addaudithook(lambda event, arguments: event in _EFFECTS and step(arguments))
    if largest_file:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    try:
        work()
    except GraphrecError as error:
        pipe.send(str(error))
    else:
        pipe.send(next(steps))
