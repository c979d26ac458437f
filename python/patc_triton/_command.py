"""Runs the `patc` program."""

import functools
import hashlib
import re
import shutil
import subprocess
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path

_FIRES = re.compile(r"^(\w+) (\d+)\n", re.MULTILINE)


class PatcError(RuntimeError):
    """A fault in the rules, the options or the installation. Its text is patc's own message."""


class PatcWarning(UserWarning):
    """A warning from patc, in its own words."""


@dataclass(frozen=True)
class Snapshot:
    """The rules as they were at one moment, so that a kernel is compiled with those that its cache key stands for."""

    #: A `.patb` file, or nothing for the bundled rules.
    compiled: bytes
    #: Covers the rules' text, the options and the program.
    key: str


@functools.cache
def _digest(program: Path, _changed_at: int, _size: int) -> str:
    return hashlib.sha256(program.read_bytes()).hexdigest()


class Command:
    """`patc opt` with some rules and flags. Making one checks them."""

    def __init__(self, rules: list[str], flags: list[str]) -> None:
        program = shutil.which("patc")
        if program is None:
            raise PatcError("there is no `patc` on the PATH; `make install` in patc's source builds and installs it")
        self._program = Path(program).absolute()
        self._folder = Path.cwd()
        self._rules = rules
        self._flags = flags
        self._warned: set[str] = set()
        self.rewrite("", self.snapshot(), cpu=None)

    def snapshot(self) -> Snapshot:
        compiled = self._run(["compile", "--", *self._rules], b"")[0] if self._rules else b""
        status = self._program.stat()
        key = (_digest(self._program, status.st_mtime_ns, status.st_size), self._flags, compiled)
        return Snapshot(compiled, hashlib.sha256(repr(key).encode()).hexdigest())

    def rewrite(self, ir: str, snapshot: Snapshot, cpu: str | None) -> tuple[str, dict[str, int]]:
        """The IR after the rules, and how often each rule fired."""
        arguments = ["opt", "-", "--keep-text", "--stats", *self._flags, *([f"--cpu={cpu}"] if cpu else [])]
        with tempfile.NamedTemporaryFile(suffix=".patb") as file:
            if snapshot.compiled:
                file.write(snapshot.compiled)
                file.flush()
                arguments += ["-p", file.name]
            output, said = self._run(arguments, ir.encode())
        return output.decode(), {rule: int(count) for rule, count in _FIRES.findall(said)}

    def _run(self, arguments: list[str], given: bytes) -> tuple[bytes, str]:
        try:
            done = subprocess.run([self._program, *arguments], input=given, capture_output=True, cwd=self._where())
        except OSError as error:
            raise PatcError(f"cannot run {self._program}: {error}") from error
        said = done.stderr.decode(errors="replace")
        if done.returncode != 0:
            raise PatcError(said.strip() or f"{self._program} ended with status {done.returncode}")
        warning = _FIRES.sub("", said).strip()
        if warning and warning not in self._warned:
            self._warned.add(warning)
            warnings.warn(warning, PatcWarning, stacklevel=2)
        return done.stdout, said

    def _where(self) -> Path | None:
        """A relative path means what it did when the command was made."""
        return None if all(Path(name).is_absolute() for name in self._rules) else self._folder
