"""What a kernel's assembly costs."""

import re
from typing import NamedTuple


class Cost(NamedTuple):
    vector: int
    scratch: int
    occupancy: int

    @classmethod
    def of(cls, assembly: str) -> "Cost":
        def notes(name: str) -> list[int]:
            return [int(number) for number in re.findall(rf"^; {name}: (\d+)$", assembly, re.MULTILINE)] or [0]

        return cls(
            len(re.findall(r"^\s+v_", assembly, re.MULTILINE)), max(notes("ScratchSize")), min(notes("Occupancy"))
        )

    def loss_from(self, stock: "Cost") -> str | None:
        """Words for how it is dearer, if it is. Instructions are a fair price for less scratch or more occupancy."""
        if self.scratch > stock.scratch:
            return f"scratch {stock.scratch} -> {self.scratch}"
        if self.occupancy < stock.occupancy:
            return f"occupancy {stock.occupancy} -> {self.occupancy}"
        if self.vector > stock.vector and (self.scratch, self.occupancy) == (stock.scratch, stock.occupancy):
            return f"vector instructions {stock.vector} -> {self.vector}"
        return None
