// A file with no rules may hold helpers that nothing uses yet.
def twice(x) = add(x, x)
