"""Let a package load its module `public` only when one of its names is first used."""

from importlib import import_module
from typing import Any


def hand_out_lazily(package: dict[str, Any]) -> None:
    """`package` is the `globals()` of its `__init__`."""

    def find(name: str) -> Any:
        public = import_module(".public", package["__name__"])
        package.update({it: getattr(public, it) for it in (*public.__all__, "__all__")})
        if name not in package:
            raise AttributeError(f"module {package['__name__']!r} has no attribute {name!r}")
        return package[name]

    package.update(__getattr__=find, __dir__=lambda: find("__all__"))
