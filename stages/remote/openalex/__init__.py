"""OpenAlex's API."""

from stages.remote.openalex.api import OpenAlex
from stages.remote.shift import Shift
from stages.store.session import Session
from stages.store.settings import read_secret
from stages.store.spend import SpendLedger


def connect(session: Session, shift: Shift) -> OpenAlex:
    key = read_secret(session.workspace.root, "OPENALEX_API_KEY")
    return OpenAlex(session.settings, shift, key, SpendLedger(session.ledger, "openalex"))
