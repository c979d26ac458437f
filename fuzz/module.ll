; What the `rewriter` target applies rules to: a little of everything.
target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [64 x { i32, [3 x i16] }] poison

declare void @sink(ptr)

define amdgpu_kernel void @memory(ptr addrspace(1) %out, i32 %u, i64 %n) {
entry:
  %t = alloca [8 x i32], addrspace(5)
  %pair = alloca [2 x i32], addrspace(5)
  %escapes = alloca i64, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %escapes to ptr
  call void @sink(ptr %flat)
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  call void @llvm.lifetime.start(ptr addrspace(5) %t)
  call void @llvm.memset(ptr addrspace(5) %t, i8 1, i32 30, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) %pair, ptr addrspace(5) %t, i32 8, i1 false)
  %end = getelementptr inbounds i32, ptr addrspace(5) %t, i32 %u
  br label %loop
loop:
  %p = phi ptr addrspace(5) [ %t, %entry ], [ %next, %latch ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %cell = getelementptr { i32, [3 x i16] }, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i32 12), i32 %i, i32 1, i64 %n
  %half = load i16, ptr addrspace(3) %cell
  %low = icmp ult i32 %tid, %i
  br i1 %low, label %then, label %latch
then:
  %either = select i1 %low, ptr addrspace(5) %p, ptr addrspace(5) %end
  store i16 %half, ptr addrspace(5) %either
  br label %latch
latch:
  %joined = phi i32 [ 1, %loop ], [ 2, %then ]
  %x = load i32, ptr addrspace(5) %p
  %step = add nuw i32 %x, %joined
  %i.next = add i32 %i, 4
  store i32 %step, ptr addrspace(5) %pair
  %next = getelementptr inbounds i8, ptr addrspace(5) %p, i32 4
  %more = icmp ne ptr addrspace(5) %next, %end
  br i1 %more, label %loop, label %done
done:
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %step)
  %rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 65536, i32 0)
  %row = and i32 %u, 1020
  %offset = add i32 %row, %tid
  %v = call <2 x float> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %rsrc, i32 %offset, i32 0, i32 0)
  store volatile <2 x float> %v, ptr addrspace(1) %out
  %old = atomicrmw or ptr addrspace(1) %out, i32 %first monotonic
  %both = load i64, ptr addrspace(5) %pair
  %swapped = cmpxchg ptr addrspace(1) %out, i64 %both, i64 0 monotonic monotonic
  ret void
nowhere:
  %self = add i32 %self, 0
  %lost = load i32, ptr addrspace(5) %t
  br label %nowhere
}

define i1 @arithmetic(i8 %a, i128 %w, <4 x i16> %v, float %f, ptr %p) {
  %m = mul nsw i8 %a, 8
  %s = shl nuw i8 %m, 1
  %d = udiv exact i8 %s, 3
  %n = xor i8 %d, -1
  %o = or disjoint i8 %n, %a
  %z = zext nneg i8 %o to i128
  %l = lshr i128 %z, 100
  %e = sub i128 %w, %l
  %min = call i128 @llvm.umin(i128 %e, i128 %w)
  %t = trunc i128 %min to i16
  %in = insertelement <4 x i16> %v, i16 %t, i32 1
  %sh = shufflevector <4 x i16> %in, <4 x i16> poison, <2 x i32> <i32 1, i32 poison>
  %va = add <2 x i16> %sh, splat (i16 0)
  %vb = and <2 x i16> %va, <i16 1, i16 2>
  %bits = bitcast <2 x i16> %vb to float
  %fm = fmul contract float %bits, 2.0
  %fa = fadd fast float %fm, %f
  %fc = fcmp olt float %fa, -0.0
  %pair = call { i8, i1 } @llvm.uadd.with.overflow(i8 %a, i8 %d)
  %carry = extractvalue { i8, i1 } %pair, 1
  %int = ptrtoint ptr %p to i64
  %fr = freeze i64 %int
  %c = icmp slt i64 %fr, 4294967296
  %r = select i1 %fc, i1 %carry, i1 %c
  ret i1 %r
}
