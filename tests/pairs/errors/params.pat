// patc: check
param computed = 1 + 2
param open = x
rule r { mul(x, computed) => x }
rule s phase erly { mul(x, 1) if computd > 0 => x }
rule t trusted { mul(x, 1) => x }
