; Structs are loaded, merged by a phi and a select, and stored whole.
; RUNS: 0 5 6 => 0 5 6
; RUNS: 1 5 6 => 7 8 9
; RUNS: 2 5 6 => 7 2 9

target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Rec = type { i32, [2 x i32] }
@name = private constant [2 x i8] c"b\00"

define void @main() #0 {
entry:
  %in = call target("spirv.VulkanBuffer", [0 x i32], 12, 0) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr @name)
  %input = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 0) %in, i32 0)
  %output = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) %out, i32 0)
  %a = load i32, ptr addrspace(11) %input
  %loaded = load %Rec, ptr addrspace(11) %input
  %zero = icmp eq i32 %a, 0
  br i1 %zero, label %join, label %other
other:
  %changed = insertvalue %Rec { i32 7, [2 x i32] [i32 8, i32 9] }, i32 %a, 1, 0
  %one = icmp eq i32 %a, 1
  %chosen = select i1 %one, %Rec { i32 7, [2 x i32] [i32 8, i32 9] }, %Rec %changed
  br label %join
join:
  %merged = phi %Rec [ %loaded, %entry ], [ %chosen, %other ]
  store %Rec %merged, ptr addrspace(11) %output
  ret void
}

attributes #0 = { convergent "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
