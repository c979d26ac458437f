rule choose_frozen { add(f @ freeze(poison), _) if one_use(f) => 0 }
