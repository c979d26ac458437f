; ModuleID = 'LLVMDialectModule'
source_filename = "LLVMDialectModule"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define amdgpu_kernel void @rotary(ptr addrspace(1) inreg readonly captures(none) %0, ptr addrspace(1) inreg readonly captures(none) %1, ptr addrspace(1) inreg readonly captures(none) %2, ptr addrspace(1) inreg writeonly captures(none) %3, i32 inreg %4, ptr addrspace(1) inreg readnone captures(none) %5, ptr addrspace(1) inreg readnone captures(none) %6) local_unnamed_addr #0 !dbg !4 {
  %8 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !7
  %9 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !8
  %10 = shl nuw nsw i32 %9, 3, !dbg !8
  %11 = and i32 %10, 56, !dbg !8
  %12 = mul i32 %4, %8, !dbg !9
  %13 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 159744), !dbg !10
  %14 = shl i32 %8, 7, !dbg !10
  %15 = shl nuw nsw i32 %11, 1, !dbg !10
  %16 = or disjoint i32 %15, %14, !dbg !10
  %17 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %13, i32 %16, i32 0, i32 0), !dbg !10
  %18 = bitcast <4 x i32> %17 to <8 x half>, !dbg !10
  %19 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %2, i16 0, i64 2147483646, i32 159744), !dbg !11
  %20 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %19, i32 %16, i32 0, i32 0), !dbg !11
  %21 = bitcast <4 x i32> %20 to <8 x half>, !dbg !11
  %22 = shl nuw nsw i32 %9, 4, !dbg !12
  %23 = and i32 %22, 3968, !dbg !12
  %24 = or disjoint i32 %23, %11, !dbg !12
  %25 = add i32 %12, %24, !dbg !12
  %26 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744), !dbg !13
  %27 = shl i32 %25, 1, !dbg !13
  %28 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %26, i32 %27, i32 0, i32 0), !dbg !13
  %29 = bitcast <4 x i32> %28 to <8 x half>, !dbg !13
  %30 = or disjoint i32 %24, 64, !dbg !14
  %31 = add i32 %30, %12, !dbg !14
  %32 = shl i32 %31, 1, !dbg !15
  %33 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %26, i32 %32, i32 0, i32 0), !dbg !15
  %34 = bitcast <4 x i32> %33 to <8 x half>, !dbg !15
  %35 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %3, i16 0, i64 2147483646, i32 159744), !dbg !16
  %36 = fmul <8 x half> %18, %29, !dbg !16
  %37 = fmul <8 x half> %21, %34, !dbg !16
  %38 = fsub <8 x half> %36, %37, !dbg !16
  %39 = bitcast <8 x half> %38 to <4 x i32>, !dbg !16
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32> %39, ptr addrspace(8) %35, i32 %27, i32 0, i32 0), !dbg !16
  %40 = fmul <8 x half> %21, %29, !dbg !17
  %41 = fmul <8 x half> %18, %34, !dbg !17
  %42 = fadd <8 x half> %40, %41, !dbg !17
  %43 = bitcast <8 x half> %42 to <4 x i32>, !dbg !17
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32> %43, ptr addrspace(8) %35, i32 %32, i32 0, i32 0), !dbg !17
  ret void, !dbg !18
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write)
declare void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32>, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #3

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-waves-per-eu"="0, 0" "denormal-fp-math-f32"="ieee" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}

!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, producer: "triton", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "kernels.py", directory: "python/tests")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!4 = distinct !DISubprogram(name: "rotary", linkageName: "rotary", scope: !1, file: !1, line: 76, type: !5, scopeLine: 76, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!5 = !DISubroutineType(cc: DW_CC_normal, types: !6)
!6 = !{}
!7 = !DILocation(line: 77, column: 32, scope: !4)
!8 = !DILocation(line: 77, column: 55, scope: !4)
!9 = !DILocation(line: 78, column: 17, scope: !4)
!10 = !DILocation(line: 79, column: 27, scope: !4)
!11 = !DILocation(line: 79, column: 67, scope: !4)
!12 = !DILocation(line: 80, column: 32, scope: !4)
!13 = !DILocation(line: 80, column: 28, scope: !4)
!14 = !DILocation(line: 80, column: 54, scope: !4)
!15 = !DILocation(line: 80, column: 45, scope: !4)
!16 = !DILocation(line: 81, column: 23, scope: !4)
!17 = !DILocation(line: 82, column: 30, scope: !4)
!18 = !DILocation(line: 82, column: 4, scope: !4)
