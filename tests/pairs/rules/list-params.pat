// patc: list --set limit=9
/// How far.
param limit = 8
/// Does little.
rule r for amdgpu phase peephole { mul(x, limit) => x }
