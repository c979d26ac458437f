@limit = global float -inf
@bytes = global [4 x b8] zeroinitializer
