// patc: check
def pair(x) = (x, 1)
def no_in(x) = let y = x y
rule count { add(x, _) let (a, b, c) = pair(x) => a }
rule whole { add(x, _) => pair(x) }
rule twice { add(x, _) => let x = 1 in x }
rule escapes { add(x, _) if all(i in 0..2, i < 2) => add(x, i) }
rule no_start { add(x, _) => fold(i in 0..2, add(x, i)) }
rule no_range { add(x, _) let n = 4 if all(i in n, i > 0) => x }
rule operands { phi(a, _) => a }
rule plain_phi { add(x, y) => phi(x, y) }
rule integer { add(x, _) if never_nan(x) => x }
