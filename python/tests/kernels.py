"""A dozen ordinary Triton kernels, each with the arguments that it is compiled for."""

from dataclasses import dataclass, field

import triton
import triton.language as tl


@triton.jit
def vector_add(x, y, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, tl.load(x + at, mask=at < n) + tl.load(y + at, mask=at < n), mask=at < n)


@triton.jit
def gelu(x, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    value = tl.load(x + at, mask=at < n).to(tl.float32)
    inner = 0.7978845608 * (value + 0.044715 * value * value * value)
    tl.store(out + at, (value * tl.sigmoid(2 * inner)).to(tl.bfloat16), mask=at < n)


@triton.jit
def dropout(x, out, n, seed, rate, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    kept = tl.load(x + at, mask=at < n) / (1 - rate)
    tl.store(out + at, tl.where(tl.rand(seed, at) > rate, kept, 0.0), mask=at < n)


@triton.jit
def softmax(x, out, stride, columns, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    at = tl.program_id(0) * stride + column
    row = tl.load(x + at, mask=column < columns, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(out + at, powers / tl.sum(powers, 0), mask=column < columns)


@triton.jit
def layer_norm(x, weight, bias, out, stride, columns, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    at, inside = tl.program_id(0) * stride + column, column < columns
    row = tl.load(x + at, mask=inside, other=0.0).to(tl.float32)
    centred = tl.where(inside, row - tl.sum(row, 0) / columns, 0.0)
    scaled = centred / tl.sqrt(tl.sum(centred * centred, 0) / columns + 1e-5)
    result = scaled * tl.load(weight + column, mask=inside) + tl.load(bias + column, mask=inside)
    tl.store(out + at, result.to(tl.float16), mask=inside)


@triton.jit
def rms_norm(x, weight, out, stride, columns, BLOCK: tl.constexpr):
    start = tl.program_id(0) * stride
    squares = tl.zeros([BLOCK], tl.float32)
    for first in range(0, columns, BLOCK):
        column = first + tl.arange(0, BLOCK)
        part = tl.load(x + start + column, mask=column < columns, other=0.0).to(tl.float32)
        squares += part * part
    factor = tl.rsqrt(tl.sum(squares, 0) / columns + 1e-6)
    for first in range(0, columns, BLOCK):
        column = first + tl.arange(0, BLOCK)
        part = tl.load(x + start + column, mask=column < columns).to(tl.float32)
        result = part * factor * tl.load(weight + column, mask=column < columns)
        tl.store(out + start + column, result.to(tl.bfloat16), mask=column < columns)


@triton.jit
def cross_entropy(logits, labels, losses, stride, classes, BLOCK: tl.constexpr):
    row, column = tl.program_id(0), tl.arange(0, BLOCK)
    scores = tl.load(logits + row * stride + column, mask=column < classes, other=-float("inf"))
    largest = tl.max(scores, 0)
    chosen = tl.sum(tl.where(column == tl.load(labels + row), scores, 0.0), 0)
    tl.store(losses + row, largest + tl.log(tl.sum(tl.exp(scores - largest), 0)) - chosen)


@triton.jit
def rotary(x, cosines, sines, out, stride, HEADS: tl.constexpr, HALF: tl.constexpr):
    token, pair = tl.program_id(0), tl.arange(0, HALF)[None, :]
    at = token * stride + tl.arange(0, HEADS)[:, None] * 2 * HALF + pair
    cosine, sine = tl.load(cosines + token * HALF + pair), tl.load(sines + token * HALF + pair)
    first, second = tl.load(x + at), tl.load(x + at + HALF)
    tl.store(out + at, first * cosine - second * sine)
    tl.store(out + at + HALF, first * sine + second * cosine)


@triton.jit
def transpose(x, out, rows, columns, BLOCK: tl.constexpr):
    row = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)[:, None]
    column = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)[None, :]
    inside = (row < rows) & (column < columns)
    tl.store(out + column * rows + row, tl.load(x + row * columns + column, mask=inside), mask=inside)


@triton.jit
def matmul(a, b, c, m, n, k, TILE: tl.constexpr, STEP: tl.constexpr):
    row = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    column = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros([TILE, TILE], tl.float32)
    for first in range(0, k, STEP):
        inner = first + tl.arange(0, STEP)
        left = tl.load(a + row * k + inner[None, :], mask=(row < m) & (inner[None, :] < k), other=0.0)
        right = tl.load(b + inner[:, None] * n + column, mask=(inner[:, None] < k) & (column < n), other=0.0)
        total = tl.dot(left, right, total)
    tl.store(c + row * n + column, total.to(tl.float16), mask=(row < m) & (column < n))


@triton.jit
def quantised_matmul(a, packed, scales, c, n, k, TILE: tl.constexpr, STEP: tl.constexpr):
    """Each word of `packed` has eight weights of four bits. The sizes are multiples of the tile."""
    row = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    column = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros([TILE, TILE], tl.float32)
    for first in range(0, k, STEP):
        inner = first + tl.arange(0, STEP)
        words = tl.load(packed + inner[:, None] // 8 * n + column)
        weights = ((words >> (inner[:, None] % 8 * 4)) & 15) - 8
        right = weights.to(tl.float16) * tl.load(scales + first // STEP * n + column)
        total = tl.dot(tl.load(a + row * k + inner[None, :]), right, total)
    tl.store(c + row * n + column, total.to(tl.float16))


@triton.jit
def attention(q, k, v, out, length, scale, TILE: tl.constexpr, WIDTH: tl.constexpr):
    """Causal, with the softmax kept up as the keys go by. The length is a multiple of the tile."""
    head, feature = tl.program_id(1) * length * WIDTH, tl.arange(0, WIDTH)
    row = tl.program_id(0) * TILE + tl.arange(0, TILE)
    queries = tl.load(q + head + row[:, None] * WIDTH + feature[None, :])
    largest = tl.full([TILE], -float("inf"), tl.float32)
    weight, total = tl.zeros([TILE], tl.float32), tl.zeros([TILE, WIDTH], tl.float32)
    for first in range(0, (tl.program_id(0) + 1) * TILE, TILE):
        key = first + tl.arange(0, TILE)
        scores = tl.dot(queries, tl.load(k + head + key[None, :] * WIDTH + feature[:, None])) * scale * 1.44269504
        scores = tl.where(row[:, None] >= key[None, :], scores, -float("inf"))
        larger = tl.maximum(largest, tl.max(scores, 1))
        powers, fade = tl.exp2(scores - larger[:, None]), tl.exp2(largest - larger)
        values = tl.load(v + head + key[:, None] * WIDTH + feature[None, :])
        total = tl.dot(powers.to(tl.float16), values, total * fade[:, None])
        weight, largest = weight * fade + tl.sum(powers, 1), larger
    tl.store(out + head + row[:, None] * WIDTH + feature[None, :], (total / weight[:, None]).to(tl.float16))


@dataclass(frozen=True)
class Kernel:
    function: triton.JITFunction
    #: The types of the arguments before the constants.
    types: str
    constants: dict[str, int] = field(default_factory=dict)

    def compile(self, cpu: str) -> triton.compiler.CompiledKernel:
        """Compiles it as a launch would, with aligned tensors of under 2 GiB and sizes that 16 divides."""
        types = self.types.split()
        signature = dict(zip(self.function.arg_names, types + ["constexpr"] * len(self.constants), strict=True))
        aligned, small = ["tt.divisibility", 16], ["tt.pointer_range", 32]
        facts = {(at,): [aligned, small] if it[0] == "*" else [aligned] for at, it in enumerate(types) if it != "fp32"}
        source = triton.compiler.ASTSource(self.function, signature, self.constants, facts)
        target = triton.backends.compiler.GPUTarget("hip", cpu, 64 if cpu.startswith("gfx9") else 32)
        return triton.compile(source, target=target, options={"enable_fp_fusion": True})


KERNELS: dict[str, Kernel] = {
    kernel.function.__name__: kernel
    for kernel in [
        Kernel(vector_add, "*fp32 *fp32 *fp32 i32", {"BLOCK": 1024}),
        Kernel(gelu, "*bf16 *bf16 i32", {"BLOCK": 1024}),
        Kernel(dropout, "*fp32 *fp32 i32 i32 fp32", {"BLOCK": 1024}),
        Kernel(softmax, "*fp32 *fp32 i32 i32", {"BLOCK": 2048}),
        Kernel(layer_norm, "*fp16 *fp16 *fp16 *fp16 i32 i32", {"BLOCK": 2048}),
        Kernel(rms_norm, "*bf16 *bf16 *bf16 i32 i32", {"BLOCK": 1024}),
        Kernel(cross_entropy, "*fp32 *i32 *fp32 i32 i32", {"BLOCK": 2048}),
        Kernel(rotary, "*fp16 *fp16 *fp16 *fp16 i32", {"HEADS": 32, "HALF": 64}),
        Kernel(transpose, "*fp32 *fp32 i32 i32", {"BLOCK": 64}),
        Kernel(matmul, "*fp16 *fp16 *fp16 i32 i32 i32", {"TILE": 128, "STEP": 32}),
        Kernel(quantised_matmul, "*fp16 *i32 *fp16 *fp16 i32 i32", {"TILE": 64, "STEP": 32}),
        Kernel(attention, "*fp16 *fp16 *fp16 *fp16 i32 fp32", {"TILE": 64, "WIDTH": 64}),
    ]
}
