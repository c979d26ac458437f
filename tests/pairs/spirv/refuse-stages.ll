; Intrinsics of another stage, or of OpenCL.
; patc: --emit asm

target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
  %size = call i32 @llvm.spv.global.size(i32 0)
  %id = call i32 @llvm.spv.thread.id(i32 3)
  %same = icmp eq i32 %size, %id
  br i1 %same, label %leave, label %done
leave:
  call void @llvm.spv.discard()
  br label %done
done:
  ret void
}

define void @shade() "hlsl.shader"="pixel" {
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  ret void
}
