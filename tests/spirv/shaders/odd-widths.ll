; Integers and vectors that SPIR-V lacks: they must still wrap at their own width.
; RUNS: 6 -1 3 -2 => -7 -3 4 67108863 16777214 12 6 -2
; RUNS: -3 77 1000 4 => 0 2147483532 8 -402653184 4 2156 -3 4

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
  %c.in = getelementptr i32, ptr addrspace(11) %input, i32 2
  %c = load i32, ptr addrspace(11) %c.in
  %d.in = getelementptr i32, ptr addrspace(11) %input, i32 3
  %d = load i32, ptr addrspace(11) %d.in
  %words = alloca [8 x i32]
  %a4 = trunc i32 %a to i4
  %s4 = add i4 %a4, 3
  %nibble = sext i4 %s4 to i32
  %a33 = zext i32 %a to i33
  %b33 = zext i32 %b to i33
  %p33 = mul i33 %a33, %b33
  %h33 = lshr i33 %p33, 1
  %half = trunc i33 %h33 to i32
  %four = load <4 x i32>, ptr addrspace(11) %input, align 4
  %small = icmp ult <4 x i32> %four, splat (i32 5)
  %m4 = bitcast <4 x i1> %small to i4
  %mask = zext i4 %m4 to i32
  %all = load i128, ptr addrspace(11) %input, align 4
  %moved = lshr i128 %all, 40
  %middle = trunc i128 %moved to i32
  %d24 = load i24, ptr addrspace(11) %d.in, align 4
  %three = zext i24 %d24 to i32
  store i128 %all, ptr %words, align 4
  %upper = getelementptr i8, ptr %words, i32 16
  store <4 x i32> %four, ptr %upper, align 4
  %eight = load <8 x i32>, ptr %words, align 4
  %total = call i32 @llvm.vector.reduce.add(<8 x i32> %eight)
  %first = extractelement <8 x i32> %eight, i32 4
  %last = extractelement <8 x i32> %eight, i32 3
  %nibble.out = getelementptr i32, ptr addrspace(11) %output, i32 0
  store i32 %nibble, ptr addrspace(11) %nibble.out
  %half.out = getelementptr i32, ptr addrspace(11) %output, i32 1
  store i32 %half, ptr addrspace(11) %half.out
  %mask.out = getelementptr i32, ptr addrspace(11) %output, i32 2
  store i32 %mask, ptr addrspace(11) %mask.out
  %middle.out = getelementptr i32, ptr addrspace(11) %output, i32 3
  store i32 %middle, ptr addrspace(11) %middle.out
  %three.out = getelementptr i32, ptr addrspace(11) %output, i32 4
  store i32 %three, ptr addrspace(11) %three.out
  %total.out = getelementptr i32, ptr addrspace(11) %output, i32 5
  store i32 %total, ptr addrspace(11) %total.out
  %first.out = getelementptr i32, ptr addrspace(11) %output, i32 6
  store i32 %first, ptr addrspace(11) %first.out
  %last.out = getelementptr i32, ptr addrspace(11) %output, i32 7
  store i32 %last, ptr addrspace(11) %last.out
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
