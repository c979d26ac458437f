// The last rules, which run once the back end has taken apart the types that SPIR-V lacks. Loading a rule of this phase
// is what asks for that back end.

/// These only inform an optimiser. Until now, an assumption could bound an index.
rule erase_hint for spirv phase legalised trusted "a hint has no effect on any value; tested by `assumed-index.ll`" {
    llvm.assume(_) | llvm.{donothing, sideeffect}()
    => erase
}

/// LLVM's code generator would merge two casts of an integer, and mistype the result.
rule separate_casts for spirv phase legalised {
    root @ {trunc, zext, sext}(inner @ {trunc, zext, sext}(_))
    => root with { inner: freeze(inner) }
}
