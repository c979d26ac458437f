// Wrong for a type with padding, such as `<3 x i32>`.
rule wrong { getelementptr[T](p, i: i64) if size_of(T) > 1 => getelementptr[i8](p, mul(i, store_size(T))) }

rule mended { getelementptr[T](p, i: i64) if size_of(T) > 1 => getelementptr[i8](p, mul(i, size_of(T))) }
