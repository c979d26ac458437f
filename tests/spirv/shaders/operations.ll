; Operations that an optimiser makes, and that Vulkan lacks or has in another form.
; RUNS: 0 5 => 0 0 0 0 32 32 5 0 5 -5 -1 0 0 1 0 0 0 0 -1 -1 0 -1 -1 0 3 0 1065353216
; RUNS: -7 3 => -56 -193 536870912 -100663297 0 0 -4 -10 -4 -10 -1 -1 0 0 1 0 0 0 0 0 -1 0 -1 62 2 1 1065353216
; RUNS: 2147483647 32 => 2147483647 -17 32 -129 1 0 -2147483617 2147483615 2147483647 2147483615 1 31 0 0 1 1 0 1 0 0 -1 0 -1 31 16 1 1065353216
; RUNS: -2147483648 -9 => 8388607 16 511 128 0 31 -1 0 -2147483648 -2147483639 -1 -2 1 1 1 1 0 1 0 0 0 0 -1 33 -5 0 0
; RUNS: 305419896 -1 => 2147483647 1183502082 610839793 2018915346 3 3 -1 0 305419895 305419897 1 0 1 1 1 0 0 0 0 0 0 0 -1 13 -1 0 0
; RUNS: -2147483647 7 => 128 48 33554432 16777344 0 0 -2147483640 2147483642 -2147483640 -2147483648 -1 -1 0 0 1 0 1 1 0 0 -1 0 -1 34 4 0 1065353216
; RUNS: 2147483600 -100 => 268435449 -1521 -753 -788529281 1 4 -1 0 2147483500 2147483647 1 0 1 1 1 0 1 1 0 0 0 0 -1 26 -50 1 0

target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name = private constant [2 x i8] c"b\00"

define void @main() #0 {
entry:
  %in = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %input = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %in, i32 0)
  %output = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 0)
  %a = load i32, ptr addrspace(11) %input
  %b.in = getelementptr i32, ptr addrspace(11) %input, i32 1
  %b = load i32, ptr addrspace(11) %b.in
  %r0 = call i32 @llvm.fshl(i32 %a, i32 %b, i32 %b)
  %r1 = call i32 @llvm.fshl(i32 %a, i32 %a, i32 5)
  %r2 = call i32 @llvm.fshr(i32 %a, i32 %b, i32 %b)
  %r3 = call i32 @llvm.bswap(i32 %a)
  %r4 = call i32 @llvm.ctlz(i32 %a, i1 false)
  %r5 = call i32 @llvm.cttz(i32 %a, i1 false)
  %r6 = call i32 @llvm.uadd.sat(i32 %a, i32 %b)
  %r7 = call i32 @llvm.usub.sat(i32 %a, i32 %b)
  %r8 = call i32 @llvm.sadd.sat(i32 %a, i32 %b)
  %r9 = call i32 @llvm.ssub.sat(i32 %a, i32 %b)
  %r10 = call i32 @llvm.scmp(i32 %a, i32 %b)
  %r11 = srem i32 %a, %b
  %t12.pair = call { i32, i1 } @llvm.uadd.with.overflow(i32 %a, i32 %b)
  %t12.bit = extractvalue { i32, i1 } %t12.pair, 1
  %r12 = zext i1 %t12.bit to i32
  %t13.pair = call { i32, i1 } @llvm.usub.with.overflow(i32 %a, i32 %b)
  %t13.bit = extractvalue { i32, i1 } %t13.pair, 1
  %r13 = zext i1 %t13.bit to i32
  %t14.pair = call { i32, i1 } @llvm.umul.with.overflow(i32 %a, i32 %b)
  %t14.bit = extractvalue { i32, i1 } %t14.pair, 1
  %r14 = zext i1 %t14.bit to i32
  %t15.pair = call { i32, i1 } @llvm.sadd.with.overflow(i32 %a, i32 %b)
  %t15.bit = extractvalue { i32, i1 } %t15.pair, 1
  %r15 = zext i1 %t15.bit to i32
  %t16.pair = call { i32, i1 } @llvm.ssub.with.overflow(i32 %a, i32 %b)
  %t16.bit = extractvalue { i32, i1 } %t16.pair, 1
  %r16 = zext i1 %t16.bit to i32
  %t17.pair = call { i32, i1 } @llvm.smul.with.overflow(i32 %a, i32 %b)
  %t17.bit = extractvalue { i32, i1 } %t17.pair, 1
  %r17 = zext i1 %t17.bit to i32
  %x = trunc i32 %a to i1
  %y = icmp sgt i32 %b, 0
  %t18.bit = add i1 %x, %y
  %r18 = sext i1 %t18.bit to i32
  %t19.bit = sub i1 %x, %y
  %r19 = sext i1 %t19.bit to i32
  %t20.bit = mul i1 %x, %y
  %r20 = sext i1 %t20.bit to i32
  %t21.bit = icmp ult i1 %x, %y
  %r21 = sext i1 %t21.bit to i32
  %t22.bit = icmp sge i1 %x, %y
  %r22 = sext i1 %t22.bit to i32
  %t23.long = sext i32 %a to i64
  %t23.count = call i64 @llvm.ctpop(i64 %t23.long)
  %r23 = trunc i64 %t23.count to i32
  %t24.f = sitofp i32 %b to float
  %t24.half = fmul float %t24.f, 0.5
  %t24.round = call float @llvm.round(float %t24.half)
  %r24 = fptosi float %t24.round to i32
  %t25.f = bitcast i32 %a to float
  %t25.nan = fcmp uno float %t25.f, 0.0
  %r25 = zext i1 %t25.nan to i32
  %t26.f = uitofp i1 %y to float
  %r26 = bitcast float %t26.f to i32
  %r0.out = getelementptr i32, ptr addrspace(11) %output, i32 0
  store i32 %r0, ptr addrspace(11) %r0.out
  %r1.out = getelementptr i32, ptr addrspace(11) %output, i32 1
  store i32 %r1, ptr addrspace(11) %r1.out
  %r2.out = getelementptr i32, ptr addrspace(11) %output, i32 2
  store i32 %r2, ptr addrspace(11) %r2.out
  %r3.out = getelementptr i32, ptr addrspace(11) %output, i32 3
  store i32 %r3, ptr addrspace(11) %r3.out
  %r4.out = getelementptr i32, ptr addrspace(11) %output, i32 4
  store i32 %r4, ptr addrspace(11) %r4.out
  %r5.out = getelementptr i32, ptr addrspace(11) %output, i32 5
  store i32 %r5, ptr addrspace(11) %r5.out
  %r6.out = getelementptr i32, ptr addrspace(11) %output, i32 6
  store i32 %r6, ptr addrspace(11) %r6.out
  %r7.out = getelementptr i32, ptr addrspace(11) %output, i32 7
  store i32 %r7, ptr addrspace(11) %r7.out
  %r8.out = getelementptr i32, ptr addrspace(11) %output, i32 8
  store i32 %r8, ptr addrspace(11) %r8.out
  %r9.out = getelementptr i32, ptr addrspace(11) %output, i32 9
  store i32 %r9, ptr addrspace(11) %r9.out
  %r10.out = getelementptr i32, ptr addrspace(11) %output, i32 10
  store i32 %r10, ptr addrspace(11) %r10.out
  %r11.out = getelementptr i32, ptr addrspace(11) %output, i32 11
  store i32 %r11, ptr addrspace(11) %r11.out
  %r12.out = getelementptr i32, ptr addrspace(11) %output, i32 12
  store i32 %r12, ptr addrspace(11) %r12.out
  %r13.out = getelementptr i32, ptr addrspace(11) %output, i32 13
  store i32 %r13, ptr addrspace(11) %r13.out
  %r14.out = getelementptr i32, ptr addrspace(11) %output, i32 14
  store i32 %r14, ptr addrspace(11) %r14.out
  %r15.out = getelementptr i32, ptr addrspace(11) %output, i32 15
  store i32 %r15, ptr addrspace(11) %r15.out
  %r16.out = getelementptr i32, ptr addrspace(11) %output, i32 16
  store i32 %r16, ptr addrspace(11) %r16.out
  %r17.out = getelementptr i32, ptr addrspace(11) %output, i32 17
  store i32 %r17, ptr addrspace(11) %r17.out
  %r18.out = getelementptr i32, ptr addrspace(11) %output, i32 18
  store i32 %r18, ptr addrspace(11) %r18.out
  %r19.out = getelementptr i32, ptr addrspace(11) %output, i32 19
  store i32 %r19, ptr addrspace(11) %r19.out
  %r20.out = getelementptr i32, ptr addrspace(11) %output, i32 20
  store i32 %r20, ptr addrspace(11) %r20.out
  %r21.out = getelementptr i32, ptr addrspace(11) %output, i32 21
  store i32 %r21, ptr addrspace(11) %r21.out
  %r22.out = getelementptr i32, ptr addrspace(11) %output, i32 22
  store i32 %r22, ptr addrspace(11) %r22.out
  %r23.out = getelementptr i32, ptr addrspace(11) %output, i32 23
  store i32 %r23, ptr addrspace(11) %r23.out
  %r24.out = getelementptr i32, ptr addrspace(11) %output, i32 24
  store i32 %r24, ptr addrspace(11) %r24.out
  %r25.out = getelementptr i32, ptr addrspace(11) %output, i32 25
  store i32 %r25, ptr addrspace(11) %r25.out
  %r26.out = getelementptr i32, ptr addrspace(11) %output, i32 26
  store i32 %r26, ptr addrspace(11) %r26.out
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
