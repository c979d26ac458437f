; What each update leaves in a variable that no other invocation sees, and then what a compare-and-swap finds and leaves.
; RUNS: 12 10 => 10 22 2 8 -9 14 6 12 10 12 10 0 10 2 2 22 2 12 10 12 10 12 0 12
; RUNS: -3 6 => 6 3 -9 4 -5 -1 -5 6 -3 -3 6 0 6 -9 -9 3 -9 6 -3 6 -3 -3 0 -3
; RUNS: 0 5 => 5 5 -5 0 -1 5 5 5 0 5 0 1 5 0 0 5 -5 5 0 5 0 0 0 0
; RUNS: 4 4 => 4 8 0 4 -5 4 0 4 4 4 4 0 3 0 0 8 0 4 4 4 4 4 1 9
; LACKS: OpAtomic

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%In = type target("spirv.VulkanBuffer", [0 x i32], 12, 0)
%Out = type target("spirv.VulkanBuffer", [0 x i32], 12, 1)
@in.name = private constant [3 x i8] c"in\00"
@out.name = private constant [4 x i8] c"out\00"

@cell = internal addrspace(10) global i32 0

define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
  %local = alloca i32
  %in = call %In @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @in.name)
  %out = call %Out @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @out.name)
  %from = call ptr addrspace(11) @llvm.spv.resource.getpointer(%In %in, i32 0)
  %to = call ptr addrspace(11) @llvm.spv.resource.getpointer(%Out %out, i32 0)
  %a = load i32, ptr addrspace(11) %from
  %second = getelementptr i32, ptr addrspace(11) %from, i32 1
  %b = load i32, ptr addrspace(11) %second
  %x = sitofp i32 %a to float
  %y = sitofp i32 %b to float

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw xchg ptr addrspace(10) @cell, i32 %b monotonic
  %xchg = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to0 = getelementptr i32, ptr addrspace(11) %to, i32 0
  store i32 %xchg, ptr addrspace(11) %to0

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw add ptr addrspace(10) @cell, i32 %b monotonic
  %add = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to1 = getelementptr i32, ptr addrspace(11) %to, i32 1
  store i32 %add, ptr addrspace(11) %to1

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw sub ptr addrspace(10) @cell, i32 %b monotonic
  %sub = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to2 = getelementptr i32, ptr addrspace(11) %to, i32 2
  store i32 %sub, ptr addrspace(11) %to2

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw and ptr addrspace(10) @cell, i32 %b monotonic
  %and = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to3 = getelementptr i32, ptr addrspace(11) %to, i32 3
  store i32 %and, ptr addrspace(11) %to3

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw nand ptr addrspace(10) @cell, i32 %b monotonic
  %nand = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to4 = getelementptr i32, ptr addrspace(11) %to, i32 4
  store i32 %nand, ptr addrspace(11) %to4

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw or ptr addrspace(10) @cell, i32 %b monotonic
  %or = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to5 = getelementptr i32, ptr addrspace(11) %to, i32 5
  store i32 %or, ptr addrspace(11) %to5

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw xor ptr addrspace(10) @cell, i32 %b monotonic
  %xor = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to6 = getelementptr i32, ptr addrspace(11) %to, i32 6
  store i32 %xor, ptr addrspace(11) %to6

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw max ptr addrspace(10) @cell, i32 %b monotonic
  %max = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to7 = getelementptr i32, ptr addrspace(11) %to, i32 7
  store i32 %max, ptr addrspace(11) %to7

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw min ptr addrspace(10) @cell, i32 %b monotonic
  %min = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to8 = getelementptr i32, ptr addrspace(11) %to, i32 8
  store i32 %min, ptr addrspace(11) %to8

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw umax ptr addrspace(10) @cell, i32 %b monotonic
  %umax = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to9 = getelementptr i32, ptr addrspace(11) %to, i32 9
  store i32 %umax, ptr addrspace(11) %to9

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw umin ptr addrspace(10) @cell, i32 %b monotonic
  %umin = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to10 = getelementptr i32, ptr addrspace(11) %to, i32 10
  store i32 %umin, ptr addrspace(11) %to10

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw uinc_wrap ptr addrspace(10) @cell, i32 %b monotonic
  %uinc_wrap = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to11 = getelementptr i32, ptr addrspace(11) %to, i32 11
  store i32 %uinc_wrap, ptr addrspace(11) %to11

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw udec_wrap ptr addrspace(10) @cell, i32 %b monotonic
  %udec_wrap = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to12 = getelementptr i32, ptr addrspace(11) %to, i32 12
  store i32 %udec_wrap, ptr addrspace(11) %to12

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw usub_cond ptr addrspace(10) @cell, i32 %b monotonic
  %usub_cond = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to13 = getelementptr i32, ptr addrspace(11) %to, i32 13
  store i32 %usub_cond, ptr addrspace(11) %to13

  store volatile i32 %a, ptr addrspace(10) @cell
  atomicrmw usub_sat ptr addrspace(10) @cell, i32 %b monotonic
  %usub_sat = load atomic i32, ptr addrspace(10) @cell acquire, align 4
  %to14 = getelementptr i32, ptr addrspace(11) %to, i32 14
  store i32 %usub_sat, ptr addrspace(11) %to14

  store volatile float %x, ptr addrspace(10) @cell
  atomicrmw fadd ptr addrspace(10) @cell, float %y monotonic
  %fadd = load atomic float, ptr addrspace(10) @cell acquire, align 4
  %fadd.whole = fptosi float %fadd to i32
  %to15 = getelementptr i32, ptr addrspace(11) %to, i32 15
  store i32 %fadd.whole, ptr addrspace(11) %to15

  store volatile float %x, ptr addrspace(10) @cell
  atomicrmw fsub ptr addrspace(10) @cell, float %y monotonic
  %fsub = load atomic float, ptr addrspace(10) @cell acquire, align 4
  %fsub.whole = fptosi float %fsub to i32
  %to16 = getelementptr i32, ptr addrspace(11) %to, i32 16
  store i32 %fsub.whole, ptr addrspace(11) %to16

  store volatile float %x, ptr addrspace(10) @cell
  atomicrmw fmax ptr addrspace(10) @cell, float %y monotonic
  %fmax = load atomic float, ptr addrspace(10) @cell acquire, align 4
  %fmax.whole = fptosi float %fmax to i32
  %to17 = getelementptr i32, ptr addrspace(11) %to, i32 17
  store i32 %fmax.whole, ptr addrspace(11) %to17

  store volatile float %x, ptr addrspace(10) @cell
  atomicrmw fmin ptr addrspace(10) @cell, float %y monotonic
  %fmin = load atomic float, ptr addrspace(10) @cell acquire, align 4
  %fmin.whole = fptosi float %fmin to i32
  %to18 = getelementptr i32, ptr addrspace(11) %to, i32 18
  store i32 %fmin.whole, ptr addrspace(11) %to18

  store volatile float %x, ptr addrspace(10) @cell
  atomicrmw fmaximum ptr addrspace(10) @cell, float %y monotonic
  %fmaximum = load atomic float, ptr addrspace(10) @cell acquire, align 4
  %fmaximum.whole = fptosi float %fmaximum to i32
  %to19 = getelementptr i32, ptr addrspace(11) %to, i32 19
  store i32 %fmaximum.whole, ptr addrspace(11) %to19

  store volatile float %x, ptr addrspace(10) @cell
  atomicrmw fminimum ptr addrspace(10) @cell, float %y monotonic
  %fminimum = load atomic float, ptr addrspace(10) @cell acquire, align 4
  %fminimum.whole = fptosi float %fminimum to i32
  %to20 = getelementptr i32, ptr addrspace(11) %to, i32 20
  store i32 %fminimum.whole, ptr addrspace(11) %to20

  store atomic i32 %a, ptr %local release, align 4
  %pair = cmpxchg volatile ptr %local, i32 %b, i32 9 seq_cst seq_cst
  %found = extractvalue { i32, i1 } %pair, 0
  %same = extractvalue { i32, i1 } %pair, 1
  %swapped = zext i1 %same to i32
  %left = atomicrmw volatile add ptr %local, i32 1 monotonic
  %to21 = getelementptr i32, ptr addrspace(11) %to, i32 21
  store i32 %found, ptr addrspace(11) %to21
  %to22 = getelementptr i32, ptr addrspace(11) %to, i32 22
  store i32 %swapped, ptr addrspace(11) %to22
  %to23 = getelementptr i32, ptr addrspace(11) %to, i32 23
  store i32 %left, ptr addrspace(11) %to23
  ret void
}
