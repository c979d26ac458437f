; patc: --triple nonesuch
