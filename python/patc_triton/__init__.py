"""Sends Triton's AMD kernels through patc.

import patc_triton
patc_triton.enable(assume=["buffer-in-bounds", "buffer-offsets-non-negative"])
"""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from . import _backend
from ._command import Command, PatcError, PatcWarning

__all__ = ["PatcError", "PatcWarning", "disable", "enable"]

_Path = str | os.PathLike[str]


def enable(
    rules: _Path | Iterable[_Path] | None = None,
    assume: str | Iterable[str] | None = None,
    *,
    set: Mapping[str, object] | str | Iterable[str] | None = None,
    disable: str | Iterable[str] | None = None,
    keep_cheaper: bool | None = None,
    verbose: bool = False,
    save_to: _Path | None = None,
) -> None:
    """Applies rules to every AMD kernel from now on, in place of those of an earlier call.

    Args:
        rules: Files, folders, `.patb` files and bundled names such as "std.amdgpu". By default, the bundled rules.
        assume: The promises that hold in every kernel. A false one is a miscompile.
        set: New values for the rules' parameters, as `{"name": 8}` or `["name=8"]`.
        disable: The rules to skip.
        keep_cheaper: Generate each kernel's code without and with the rules, and drop their work if it is dearer.
            By default this is done for the bundled rules, and not once `rules` are named.
        verbose: Print what fired in each kernel, on standard error.
        save_to: A folder for each kernel's IR as Triton made it, for `patc cost` and `patc mine`.

    Raises:
        PatcError: If `patc` is not on the path, Triton is missing or unsupported, or the rules or the options have
            a fault. Nothing has changed then.
    """
    _backend.check_triton()
    settings = [_setting(*pair) for pair in set.items()] if isinstance(set, Mapping) else _listed(set)
    options = {"assume": _listed(assume), "set": settings, "disable": _listed(disable)}
    flags = [f"--{flag}={value}" for flag, values in options.items() for value in values]
    names = _listed(rules)
    command = Command(names, flags)
    folder = None if save_to is None else Path(save_to).absolute()
    if folder is not None:
        folder.mkdir(parents=True, exist_ok=True)
    _backend.install(_backend.Stage(command, not names if keep_cheaper is None else keep_cheaper, verbose, folder))


def disable() -> None:
    """Gives Triton its own pipeline back. It does nothing if patc is not enabled."""
    _backend.uninstall()


def _listed(values: _Path | Iterable[_Path] | None) -> list[str]:
    """One name stands for a list of it, and not of its letters."""
    return [os.fspath(name) for name in ([values] if isinstance(values, str | os.PathLike) else values or [])]


def _setting(name: str, value: object) -> str:
    return f"{name}={str(value).lower() if isinstance(value, bool) else value}"
