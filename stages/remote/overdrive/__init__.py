"""OverDrive's discovery API."""

from stages.remote.overdrive.api import OverDriveApi as connect

__all__ = ["connect"]
