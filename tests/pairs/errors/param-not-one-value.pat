// patc: check --set "largest=1 rule s { add(x, _) => x }"
param largest = 8
rule r { mul(x, const c) if unsigned(c) > largest => x }
