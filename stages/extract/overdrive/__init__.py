"""Lists a library's titles at OverDrive, and then those of its Advantage accounts."""

from stages.extract.overdrive.account import Account
from stages.model.problems import Report
from stages.remote.overdrive.api import OverDriveApi
from stages.store.collection_settings import OverDrive
from stages.store.shelf import Shelf


def harvest(shelf: Shelf[OverDrive], service: OverDriveApi, report: Report, *, force: bool) -> None:
    parent = Account(shelf, service, report, force)
    members = shelf.bookmark("members", list[str]) or []
    if parent.is_due and (found := service.members()) != members:
        for part in set(members) - set(found) if shelf.settings.advantage else ():
            name = shelf.of_part(part).name
            report.notice(
                f"harvest:{name}:left",
                f"{name} is no longer an Advantage account of this library. Its records stay as they were.",
            )
        for part in set(found) - set(members):
            shelf.of_part(part).take_census("incomplete")
        shelf.set_bookmark("members", members := found)
    parent.harvest()
    for part in members if shelf.settings.advantage else ():
        Account(shelf.of_part(part), service, report, force).harvest()
