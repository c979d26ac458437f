//! Runs `spirv-val` on a shader.

pub fn run(_shader: &[u8]) -> anyhow::Result<()> {
    anyhow::bail!("`--validate` is not built yet")
}
