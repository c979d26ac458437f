// Wrong from 25 to 31 bits.
rule wrong { fptoui(uitofp(x: T): float): T if width(x) < 32 => x }

rule mended { fptoui(uitofp(x: T): float): T if width(x) <= 24 => x }
