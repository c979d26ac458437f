rule times_zero { mul(_, 0) => 0 }
