// patc: check --set largets=3
param largest = 8
rule r { mul(x, const c) if unsigned(c) > largest => x }
