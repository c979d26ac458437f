"""Puts patc into Triton, as a subclass of its AMD back end. This is the only file that knows Triton's insides.

Triton has one slot for a hook on its stages, which profilers and users also want, and in 3.6 that hook has no say in
the cache key. A subclass leaves the slot free, costs nothing at a launch, and is never seen by kernels for other GPUs.
"""

import dataclasses
import functools
import gc
import hashlib
import re
import sys
import uuid
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ._command import Command, PatcError, PatcWarning, Snapshot
from ._cost import Cost

_OLDEST, _NEWEST = (3, 6), (3, 9)

#: It may name a GPU that is newer than patc's LLVM, which `--cpu` would refuse.
_TRIPLE_WITH_CPU = re.compile(r'^target triple = "amdgpu\d+\.\w\w', re.MULTILINE)

_Metadata = dict[str, Any]
_Step = Callable[[Any, _Metadata], Any]

#: Triton's own entry for AMD, while ours stands in its place.
_stock: Any = None
#: Kernels that were compiled under other rules. Freeing one would unload code that a captured graph may still run.
_retired: list[object] = []


class Stage:
    """What is done to a kernel's LLVM IR before Triton generates its code."""

    def __init__(self, command: Command, keeps_cheaper: bool, verbose: bool, folder: Path | None) -> None:
        self.command = command
        self._keeps_cheaper = keeps_cheaper
        self._verbose = verbose
        self._folder = folder
        #: Its part of the cache key. A kernel from the cache passes through no stage, so none is shown or saved.
        self.key = uuid.uuid4().hex if verbose or folder else f"{keeps_cheaper}"

    def run(self, ir: str, snapshot: Snapshot, cpu: str, generate: Callable[[str], str]) -> tuple[str, dict[str, int]]:
        """The IR to go on with, and the rules whose work is in it. `generate` gives the assembly for some IR."""
        found = re.search(r"^define .*amdgpu_kernel void @(\w+)", ir, re.MULTILINE)
        name = found[1] if found else "kernel"
        if self._folder is not None:
            digest = hashlib.sha256(ir.encode()).hexdigest()[:12]
            (self._folder / f"{name[:150]}.{cpu}.{digest}.ll").write_text(ir, encoding="utf-8")
        rewritten, fired = self.command.rewrite(ir, snapshot, None if _TRIPLE_WITH_CPU.search(ir) else cpu)
        loss = Cost.of(generate(rewritten)).loss_from(Cost.of(generate(ir))) if fired and self._keeps_cheaper else None
        if self._verbose:
            listed = ", ".join(f"{rule} {count}" for rule, count in fired.items()) or "nothing fired"
            print(f"patc: {name} for {cpu}: {listed}{f'; dropped, for {loss}' if loss else ''}", file=sys.stderr)
        return (ir, {}) if loss else (rewritten, fired)


def check_triton() -> None:
    supported = "patc_triton works with Triton {}.{} to {}.{}".format(*_OLDEST, *_NEWEST)
    try:
        import triton
    except ImportError as error:
        raise PatcError(f"{supported}, and Triton cannot be imported: {error}") from error
    version = tuple(int(number) for number in re.findall(r"\d+", triton.__version__)[:2])
    if version < _OLDEST or version[0] > _NEWEST[0]:
        raise PatcError(f"{supported}, and this is {triton.__version__}")
    if "amd" not in _backends():
        raise PatcError("this Triton was built without its AMD back end")
    if version > _NEWEST:
        warnings.warn(f"{supported}, and has not been tried with {triton.__version__}", PatcWarning, stacklevel=3)


def install(stage: Stage) -> None:
    global _stock
    _stock = _stock or _backends()["amd"]
    _backends()["amd"] = dataclasses.replace(_stock, compiler=_with_stage(_stock.compiler, stage))
    _forget_launched_kernels()


def uninstall() -> None:
    global _stock
    if _stock is not None:
        _backends()["amd"], _stock = _stock, None
        _forget_launched_kernels()


def _backends() -> Any:
    from triton.backends import backends

    return backends


def _with_stage(stock: Any, stage: Stage) -> type:
    class Backend(stock):  # type: ignore[misc]
        """Triton makes one of these for each compilation."""

        def __init__(self, target: Any) -> None:
            super().__init__(target)
            #: By the IR: its assembly, and what generating that added to the kernel's metadata.
            self._generated: dict[str, tuple[str, _Metadata]] = {}

        @functools.cached_property
        def _snapshot(self) -> Snapshot:
            return stage.command.snapshot()

        def hash(self) -> str:
            return f"{super().hash()}-patc-{self._snapshot.key}-{stage.key}"

        def add_stages(self, stages: dict[str, _Step], options: Any, language: Any) -> None:
            super().add_stages(stages, options, language)
            make_ir, cpu = stages["llir"], options.arch.split(":")[0]

            def make_and_rewrite_ir(source: Any, metadata: _Metadata) -> str:
                def generate(ir: str) -> str:
                    return self.make_amdgcn(ir, dict(metadata), options)

                ir, metadata["patc_fired"] = stage.run(make_ir(source, metadata), self._snapshot, cpu, generate)
                return ir

            stages["llir"] = make_and_rewrite_ir

        def make_amdgcn(self, ir: str, metadata: _Metadata, options: Any) -> str:
            """Triton's next stage finds here the code that a comparison has generated already."""
            if ir not in self._generated:
                after = dict(metadata)
                assembly = super().make_amdgcn(ir, after, options)
                self._generated[ir] = assembly, dict(pair for pair in after.items() if pair not in metadata.items())
            assembly, added = self._generated[ir]
            metadata.update(added)
            return assembly

    return Backend


def _forget_launched_kernels() -> None:
    """Each `@triton.jit` function keeps what it has launched, under a key that knows nothing of the back end."""
    from triton import JITFunction

    # `isinstance` would wake lazy proxies.
    for function in [it for it in gc.get_objects() if issubclass(type(it), JITFunction)]:
        caches = getattr(function, "device_caches", {})
        for device in [device for device, (_, _, target, *_) in caches.items() if target.backend == "hip"]:
            _retired.append(caches.pop(device))
