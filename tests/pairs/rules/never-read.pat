/// With no variable: a slot that is only written needs no stores.
rule never_read { slot @ alloca(_) => each use of slot { store(_, address(slot, _)) => erase } }
