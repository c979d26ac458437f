// What Triton's kernels need, which do the same work on many elements in each lane. Generation 9 on.

/// A causal mask tests `row < first + column` for each column. That is `row - first < column`, and the code generator
/// makes one subtraction for them all. Where that saturates, the answer is the same. It saves 1 for each column.
rule compare_shared_difference for amdgpu {
    icmp[p](row: i32, sum @ or[disjoint](first, column))
    if (p == slt || p == sge) && generation() >= 9 && non_negative(column)
    // For one column alone it would gain nothing, and could keep the sum from joining a shift.
    if one_use(sum) && !(first is const _) && (lanes(row) > 1 || !one_use(row) && !one_use(first))
    if scalar(first) && !scalar(row) && !scalar(column)
    => icmp[p](llvm.ssub.sat(row, first), column)
}

/// Each column is then the lane's first plus a small constant, which the comparison takes for free. It saves 1 for
/// each column, and the register that holds it across a loop.
rule compare_with_constant_column for amdgpu {
    icmp[p](distance @ llvm.ssub.sat(_, _): i32, or[disjoint](first, column))
    if (p == slt || p == sge) && generation() >= 9 && max_unsigned(column) < 256
    if !scalar(distance) && !scalar(first) && scalar(column)
    => icmp[p](llvm.ssub.sat(distance, first), column)
}

/// Philox, the generator of `tl.rand`, takes both halves of a product. Once the low half is written as part of the
/// wide product, one instruction gives both. It saves 1; with no high half, the code generator narrows it again.
rule share_wide_product for amdgpu {
    mul(x @ xor(_, _): int(32), const c)
    if !one_use(x) && !scalar(x) && generation() >= 9
    if signed(c) >= 1 << 24 || signed(c) < -(1 << 24)
    => trunc(mul[nuw](zext(x): i64, zext(c): i64)): i32
}
