// Wrong in a function that reads subnormals as zero.
rule wrong for amdgpu { fcmp[oeq](x: float, 0.0) if lanes(x) == 1 => icmp[eq](and(bitcast(x): i32, 0x7fffffff), 0) }

rule mended for amdgpu {
    fcmp[oeq](x: float, 0.0) if keeps_subnormals(x) => icmp[eq](and(bitcast(x): i32, 0x7fffffff), 0)
}
