// patc: check
use "helpers/cycle.pat"
use "helpers/missing.pat"
use std.amdgpu
