; patc: -p std.amdgpu.soffset --assume buffer-inbounds
