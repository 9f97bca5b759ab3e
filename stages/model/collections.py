"""Library collections. Each kind has a module of its own name in every stage that it needs."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any


def source_name(kind: str, name: str) -> str:
    """A collection's source in the cache and the manifests. It says how to read what it holds."""
    return f"{kind}:{name}"


def is_collection(source: str) -> bool:
    return ":" in source


def kind_of(source: str) -> str:
    return source.partition(":")[0]


def name_of(source: str) -> str:
    return source.partition(":")[2]


def kind_module(package: str, source: str) -> Any:
    """`stages.PACKAGE.KIND`, or None if this kind needs nothing there."""
    name = f"stages.{package}.{kind_of(source).replace('-', '_')}"
    return import_module(name) if find_spec(name) else None
