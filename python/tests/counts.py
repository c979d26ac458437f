"""What the bundled rules do to the kernels of kernels.py, by Triton's own code generator. Run it for a table.

The table has the rules' own work, with `keep_cheaper` off.
"""

import re
from typing import NamedTuple

import triton
from kernels import KERNELS

import patc_triton

CPUS = ["gfx942", "gfx1100"]
PROMISES = ["buffer-in-bounds", "buffer-offsets-non-negative"]


class Cost(NamedTuple):
    vector: int
    registers: int
    scratch: int
    occupancy: int


def instructions(kernel: triton.compiler.CompiledKernel) -> list[str]:
    return re.findall(r"^\t([a-z]\w*_.*?)\s*(?:;.*)?$", kernel.asm["amdgcn"], re.MULTILINE)


def cost(kernel: triton.compiler.CompiledKernel) -> Cost:
    notes = dict(re.findall(r"^; (\w+): (\d+)", kernel.asm["amdgcn"], re.MULTILINE))
    vector = sum(line.startswith("v_") for line in instructions(kernel))
    return Cost(
        vector, int(notes.get("TotalNumVgprs", notes["NumVgprs"])), int(notes["ScratchSize"]), int(notes["Occupancy"])
    )


def costs(cpu: str, assume: list[str] | None, keep_cheaper: bool | None = False) -> dict[str, Cost]:
    """Stock Triton's if `assume` is None."""
    if assume is not None:
        patc_triton.enable(assume=assume, keep_cheaper=keep_cheaper)
    try:
        return {name: cost(kernel.compile(cpu)) for name, kernel in KERNELS.items()}
    finally:
        patc_triton.disable()


def main() -> None:
    settings = {"stock": None, "rules": [], "promises": PROMISES}
    columns = {f"{cpu} {name}": costs(cpu, assume) for cpu in CPUS for name, assume in settings.items()}
    print(f"Vector instructions (VGPRs) with Triton {triton.__version__}\n")
    print("| kernel |", " | ".join(columns), "|")
    print("|---|" + "--:|" * len(columns))
    for name in KERNELS:
        print(f"| `{name}` |", " | ".join(f"{it[name].vector} ({it[name].registers})" for it in columns.values()), "|")
    print("| all |", " | ".join(str(sum(each.vector for each in it.values())) for it in columns.values()), "|")


if __name__ == "__main__":
    main()
