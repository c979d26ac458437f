"""The kernels of kernels.py, through patc and Triton's own code generator."""

import pytest
import triton
from counts import CPUS, PROMISES, costs, instructions
from kernels import KERNELS

import patc_triton


@pytest.mark.parametrize("cpu", CPUS)
def test_a_rule_that_never_fires_changes_no_instruction(cpu, tmp_path):
    stock = {name: kernel.compile(cpu) for name, kernel in KERNELS.items()}
    (tmp_path / "idle.pat").write_text("rule idle { add(x: i77, 0) => x }")
    patc_triton.enable(rules=[tmp_path / "idle.pat"])
    for name, kernel in KERNELS.items():
        ours = kernel.compile(cpu)
        assert ours.metadata.patc_fired == {}
        assert ours.asm["llir"] == stock[name].asm["llir"]
        assert instructions(ours) == instructions(stock[name]) != []


@pytest.mark.parametrize("cpu", CPUS)
def test_by_default_no_kernel_is_dearer_and_the_matmul_saves(cpu):
    stock, ours = costs(cpu, None), costs(cpu, PROMISES, keep_cheaper=None)
    for name in KERNELS:
        before, after = stock[name], ours[name]
        assert after.vector <= before.vector, name
        assert after.scratch <= before.scratch and after.occupancy >= before.occupancy, name
    assert ours["matmul"].vector <= 0.95 * stock["matmul"].vector


@pytest.mark.skipif(not triton.__version__.startswith("3.9."), reason="the rules were tuned on Triton 3.9")
@pytest.mark.parametrize("assume", [[], PROMISES], ids=["no promise", "promises"])
@pytest.mark.parametrize("cpu", CPUS)
def test_the_rules_alone_make_no_kernel_worse(cpu, assume):
    stock, ours = costs(cpu, None), costs(cpu, assume, keep_cheaper=False)
    for name in KERNELS:
        before, after = stock[name], ours[name]
        # On gfx1100, which operations pair up into one instruction shifts with any change.
        assert after.vector <= before.vector * (1 if cpu == "gfx942" else 1.02), name
        assert after.scratch <= before.scratch and after.occupancy >= before.occupancy, name
    assert ours["attention"].vector <= 0.97 * stock["attention"].vector
    assert ours["dropout"].vector <= 0.9 * stock["dropout"].vector
