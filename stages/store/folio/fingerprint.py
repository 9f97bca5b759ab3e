"""What a catalogue's mapping is made from, in a form that can be compared without the workspace's lock."""

import hashlib
from contextlib import suppress

from stages.store.folio.reference import ENDPOINTS
from stages.store.folio.sheets import Sheets
from stages.store.workspace import Workspace


def state_name(collection: str) -> str:
    return f"sheets of {collection}"


def fingerprints(workspace: Workspace) -> dict[str, str]:
    """For `load_state`: a digest of each collection's tenant, sheets and files of reference data."""
    found = {}
    for name, settings in workspace.settings.collections.items():
        if tenant := getattr(settings, "tenant", None):
            files = Sheets.of(workspace, name, settings).files()
            if folder := settings.reference_data:
                files += [workspace.root / folder / f"{endpoint}.json" for endpoint in ENDPOINTS]
            digests = [tenant]
            for path in files:
                with suppress(OSError), path.open("rb") as file:  # load says what is wrong with it
                    digests.append((path.name, hashlib.file_digest(file, "sha256").hexdigest()))
            found[state_name(name)] = hashlib.sha256(ascii(digests).encode()).hexdigest()
    return found
