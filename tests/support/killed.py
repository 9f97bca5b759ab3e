"""Runs Gleanery in a process that gets SIGKILL after a given call."""

import itertools
import multiprocessing
import os
import pkgutil
import signal

from gleanery.cli import main

# A fork of a process that has imported these starts in a tenth of the time.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload([__name__, "gleanery.runs.notices", "gleanery.runs.single"])


def exit_code(arguments, target, fatal):
    """Run a command until call number `fatal` of `MODULE:NAME` has returned, and give its exit code."""
    process = _PROCESSES.Process(target=_run, args=(arguments, dict(os.environ), target, fatal))
    process.start()
    try:
        process.join()
    finally:
        process.kill()
    return process.exitcode


def _run(arguments, environment, target, fatal):
    os.environ.clear()
    os.environ.update(environment)
    module, _, path = target.partition(":")
    holder, _, name = path.rpartition(".")
    owner = pkgutil.resolve_name(f"{module}:{holder}")
    real, calls = getattr(owner, name), itertools.count(1)

    def doomed(*args, **options):
        result = real(*args, **options)
        if next(calls) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    setattr(owner, name, doomed)
    main(arguments)
