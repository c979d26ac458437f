/// Two pointers into one object differ as their offsets do.
rule difference { sub(ptrtoint(address(base, i)), ptrtoint(address(base, j))) => sub(i, j) }
rule past_the_end { load(address(base @ global(), o)) if min_signed(o) >= size_of(declared_type(base)) => poison }
rule never_null { icmp[eq](p @ based_on(alloca(_) | global()), null) if stays_inbounds(p) => false }
