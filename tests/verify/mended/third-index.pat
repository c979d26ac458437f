// Wrong for a GEP with a third index.
rule wrong { getelementptr(p, 0, 0, ..) => p }

rule mended { getelementptr(p, 0, 0) => p }
