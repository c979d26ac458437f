; patc: -p std.amdgpu.soffset --disable sink_uniform_adend
