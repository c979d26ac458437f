// patc: check --set largest=i32
param largest = 8
rule r { mul(x, const c) if unsigned(c) > largest => x }
