"""`enable` and `disable`, with the real Triton and the real patc."""

import os
import shutil
import subprocess
import types

import pytest
import triton
import triton.language as tl
from counts import instructions
from triton.backends.compiler import GPUTarget

import patc_triton
from patc_triton import PatcError, PatcWarning

AMD = GPUTarget("hip", "gfx942", 64)


@triton.jit
def scale(x):
    at = tl.arange(0, 64)
    tl.store(x + at, tl.load(x + at) * 0.1)


def compiled(target=AMD):
    return triton.compile(triton.compiler.ASTSource(scale, {"x": "*fp32"}), target=target)


def operations(kernel):
    return {name for name in ["mul", "add", "sub"] if any(f"v_{name}_f32" in line for line in instructions(kernel))}


def swap(operation, guard="true"):
    """A wrong rule, whose effect is easy to see."""
    return f"rule swap {{\n fmul(x, const c)\n if {guard}\n => {operation}(x, c)\n}}\n"


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "my rules.pat").write_text(swap("fadd"))
    return tmp_path / "my rules.pat"


def test_rules_apply_until_disabled_and_floats_keep_their_bits(rules):
    assert operations(compiled()) == {"mul"}
    patc_triton.enable(rules=[rules])
    kernel = compiled()
    assert operations(kernel) == {"add"}
    assert "0x3dcccccd" in kernel.asm["amdgcn"]
    assert kernel.metadata.patc_fired == {"swap": 1}
    patc_triton.disable()
    patc_triton.disable()
    assert operations(compiled()) == {"mul"}


def test_dearer_work_is_dropped_on_request(rules, capsys):
    patc_triton.enable([rules], keep_cheaper=True)
    assert operations(compiled()) == {"add"}
    rules.write_text(swap("fdiv"))
    assert (operations(compiled()), compiled().metadata.patc_fired, compiled().name) == ({"mul"}, {}, "scale")
    patc_triton.enable([rules])
    assert compiled().metadata.patc_fired == {"swap": 1}
    patc_triton.enable([rules], keep_cheaper=True, verbose=True)
    compiled()
    assert "swap 1; dropped, for vector instructions" in capsys.readouterr().err


def test_a_second_call_replaces_the_first(rules):
    patc_triton.enable(rules)
    patc_triton.enable(rules, disable="swap")
    assert operations(compiled()) == {"mul"}


def test_the_cache_serves_the_same_rules_and_no_edited_ones(tmp_path, monkeypatch):
    (tmp_path / "helper.pat").write_text("def wanted() = true")
    (tmp_path / "top.pat").write_text('use "helper.pat"\n' + swap("fadd", "wanted()"))
    monkeypatch.chdir(tmp_path)
    patc_triton.enable(["top.pat"])
    first = compiled()
    patc_triton.enable(["top.pat"])
    monkeypatch.chdir("/")
    assert (compiled().hash, operations(first)) == (first.hash, {"add"})
    (tmp_path / "helper.pat").write_text("def wanted() = false")
    assert operations(compiled()) == {"mul"}


def test_the_cache_key_covers_the_options(rules):
    rules.write_text("param wanted = false\n" + swap("fadd", 'wanted || assumed("luck")'))
    for options, wanted in [({}, "mul"), ({"assume": ["luck"]}, "add"), ({"set": {"wanted": True}}, "add")]:
        patc_triton.enable([rules], **options)
        assert operations(compiled()) == {wanted}
    patc_triton.enable([rules], set=["wanted=false"])
    assert operations(compiled()) == {"mul"}


def test_the_cache_key_covers_the_program(rules, tmp_path, monkeypatch):
    real, hashes = shutil.which("patc"), set()
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    for build in ["one", "another"]:
        (tmp_path / "patc").write_text(f'#!/bin/sh\n# {build}\nexec "{real}" "$@"\n')
        (tmp_path / "patc").chmod(0o755)
        patc_triton.enable([rules])
        hashes.add(compiled().hash)
    assert len(hashes) == 2


def test_a_kernel_that_was_launched_is_compiled_again(rules, monkeypatch):
    gpu = types.SimpleNamespace(
        get_current_device=lambda: 0, get_current_stream=lambda _: 0, get_current_target=lambda: AMD
    )
    monkeypatch.setattr(triton.runtime.driver, "_active", gpu)
    # Triton asks PyTorch for a tensor's size only for buffer accesses.
    monkeypatch.setenv("AMDGCN_USE_BUFFER_OPS", "0")
    tensor = triton.MockTensor(tl.float32)
    assert operations(scale.warmup(tensor, grid=(1,))) == {"mul"}
    patc_triton.enable([rules])
    assert operations(scale.warmup(tensor, grid=(1,))) == {"add"}
    patc_triton.disable()
    assert operations(scale.warmup(tensor, grid=(1,))) == {"mul"}


@pytest.mark.parametrize("is_first", [True, False])
def test_another_hook_still_runs(is_first, rules, monkeypatch):
    def hook(backend=None, stages=None, options=None, language=None, capability=None):
        if stages is None:
            return "hook", "1"
        make_ir = stages["llir"]
        stages["llir"] = lambda source, metadata: make_ir(source, metadata) + "; the hook ran\n"

    monkeypatch.setenv("TRITON_ALWAYS_COMPILE", "1")
    steps = [
        lambda: monkeypatch.setattr(triton.knobs.runtime, "add_stages_inspection_hook", hook),
        lambda: patc_triton.enable([rules]),
    ]
    for step in steps if is_first else reversed(steps):
        step()
    kernel = compiled()
    assert operations(kernel) == {"add"} and "; the hook ran" in kernel.asm["llir"]
    patc_triton.disable()
    assert triton.knobs.runtime.add_stages_inspection_hook is hook


def test_kernels_for_other_gpus_pass_untouched(rules, monkeypatch):
    monkeypatch.setenv("TRITON_ALWAYS_COMPILE", "1")
    stock = compiled(GPUTarget("cuda", 80, 32))
    patc_triton.enable([rules])
    ours = compiled(GPUTarget("cuda", 80, 32))
    assert (ours.hash, ours.asm["ptx"]) == (stock.hash, stock.asm["ptx"])


def test_faults_raise_patcs_message_and_change_nothing(rules, tmp_path):
    patc_triton.enable([rules])
    (tmp_path / "bad.pat").write_text("rule bad { ad(x, 0) => x }")
    for options, message in [
        ({"rules": [tmp_path / "bad.pat"]}, r"(?s)`ad`.*bad\.pat:1"),
        ({"rules": [tmp_path / "none.pat"]}, r"none\.pat"),
        ({"rules": [rules], "disable": ["swop"]}, "swop"),
        ({"rules": [rules], "set": {"nothing": 1}}, "nothing"),
    ]:
        with pytest.raises(PatcError, match=message):
            patc_triton.enable(**options)
    assert operations(compiled()) == {"add"}
    rules.write_text("rule")
    with pytest.raises(PatcError, match=r"my rules\.pat:1"):
        compiled()


def test_a_misspelt_promise_is_a_warning():
    with pytest.warns(PatcWarning, match="did you mean `buffer-in-bounds`"):
        patc_triton.enable(["std.amdgpu.soffset"], assume="buffer-in-bound")


def test_a_missing_patc_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(PatcError, match="no `patc` on the PATH"):
        patc_triton.enable()


@pytest.mark.parametrize("version", ["3.5.1", "4.0.0+git1234"])
def test_an_unsupported_triton_is_named(version, monkeypatch):
    monkeypatch.setattr(triton, "__version__", version)
    with pytest.raises(PatcError, match="works with Triton 3.6 to 3.9, and this is " + version[:3]):
        patc_triton.enable()


def test_it_shows_what_fired_and_saves_what_patc_cost_reads(rules, tmp_path, capsys):
    stock = compiled().asm["llir"]
    for folder in [tmp_path / "cold" / "ir", tmp_path / "warm"]:
        patc_triton.enable([rules], verbose=True, save_to=folder)
        compiled()
        assert capsys.readouterr().err == "patc: scale for gfx942: swap 1\n"
        [saved] = folder.glob("scale.gfx942.*.ll")
        assert saved.read_text() == stock
    command = ["patc", "cost", folder, "-p", rules, "--cpu=gfx942", "--all", "--no-cache"]
    assert "scale" in subprocess.run(command, capture_output=True, check=True, text=True).stdout
