from typing import Any

from tqdm import tqdm

from stages.store.session import Session


def progress_bar(session: Session, label: str, total: int, unit: str = "records") -> "tqdm[Any]":
    return tqdm(
        desc=label, total=total, unit=f" {unit}", leave=False, disable=not (session.shows_progress and total)
    )
