"""What every command has in common: the workspace, `--quiet`, and how errors reach the user."""

import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from stages.model.errors import GleaneryError, is_disk_full

if TYPE_CHECKING:
    from stages.runs.run import Run
    from stages.store.workspace import Workspace

INTERRUPTED = 130


@dataclass
class Invocation:
    root: Path = Path()
    quiet: bool = False

    @property
    def workspace(self) -> "Workspace":
        from stages.model.errors import SettingsError
        from stages.store.workspace import Workspace

        if not self.root.is_dir():
            raise SettingsError(
                f"{self.root} is not a folder. `gleanery -C {self.root} init` makes a workspace."
            )
        return Workspace(self.root)

    def perform(self, command: str, work: Callable[["Run"], None]) -> NoReturn:
        from stages.runs.run import perform

        sys.exit(perform(self.workspace, command, work, quiet=self.quiet))


pass_invocation = click.make_pass_decorator(Invocation, ensure=True)


def _be_quiet(context: click.Context, _: click.Parameter, quiet: bool) -> None:
    context.ensure_object(Invocation).quiet |= quiet


quiet_option = click.option(
    "-q",
    "--quiet",
    is_flag=True,
    expose_value=False,
    callback=_be_quiet,
    help="Print nothing when all is well.",
)


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        import sqlite3

        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return super().invoke(context)
        except KeyboardInterrupt:
            _stop("Stopped. What had arrived is kept, and the next run goes on from there.", INTERRUPTED)
        except GleaneryError as error:
            _stop(str(error), error.exit_status)
        except BrokenPipeError:
            raise
        except (OSError, sqlite3.Error) as error:
            if is_disk_full(error):
                _stop(
                    "Disk full: nothing stored so far is harmed. Free some space and run the command again.",
                    1,
                )
            name = getattr(error, "sqlite_errorname", "")
            # What SQLite says of a quota, or of a disk too full even to open a database on.
            if name in ("SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"):
                _stop(
                    f"Disk full, over quota or failing: state/ could not be written ({name}). "
                    "Free some space and run the command again.",
                    1,
                )
            if name in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
                _stop(
                    f"A database in state/ is damaged ({error}). Move state/ away: it is made again offline.",
                    1,
                )
            _stop(f"Stopped by an error: {error}", 1)


def _stop(message: str, status: int) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(status)
