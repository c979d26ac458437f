rule count_missing { a @ add(_, 1) => hint(loop_of(a), "llvm.loop.estimated_trip_count") }
