rule mend { udiv(x, 1) => x }
rule no_division { udiv(_, _) => error("this machine cannot divide") }
