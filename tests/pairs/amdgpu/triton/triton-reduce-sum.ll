; patc: --cpu gfx942 -p std.amdgpu.soffset --assume buffer-offsets-non-negative --assume buffer-in-bounds
; A kernel written for this project and compiled by Triton 3.6.0 for gfx942.
; SAVES: 0 vector instructions at least
source_filename = "LLVMDialectModule"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16

; Function Attrs: nofree norecurse nounwind
define amdgpu_kernel void @reduce_sum(ptr addrspace(1) inreg readonly captures(none) %0, ptr addrspace(1) inreg writeonly captures(none) %1, i32 inreg %2, ptr addrspace(1) inreg readnone captures(none) %3, ptr addrspace(1) inreg readnone captures(none) %4) local_unnamed_addr #0 {
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %7 = shl i32 %6, 11
  %8 = tail call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %9 = load i32, ptr addrspace(4) %8, align 4, !tbaa !4
  %10 = shl i32 %9, 11
  %11 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %12 = and i32 %11, 255
  %13 = and i32 %11, 63
  %14 = lshr i32 %12, 6
  %15 = shl nuw nsw i32 %11, 2
  %16 = and i32 %15, 1020
  %17 = icmp slt i32 %7, %2
  br i1 %17, label %.lr.ph, label %._crit_edge

.lr.ph:                                           ; preds = %5
  %18 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744)
  br label %19

19:                                               ; preds = %19, %.lr.ph
  %20 = phi i32 [ %7, %.lr.ph ], [ %43, %19 ]
  %21 = phi <2 x float> [ zeroinitializer, %.lr.ph ], [ %36, %19 ]
  %22 = phi <2 x float> [ zeroinitializer, %.lr.ph ], [ %38, %19 ]
  %23 = phi <2 x float> [ zeroinitializer, %.lr.ph ], [ %40, %19 ]
  %24 = phi <2 x float> [ zeroinitializer, %.lr.ph ], [ %42, %19 ]
  %25 = or disjoint i32 %20, %16
  %26 = or disjoint i32 %25, 1024
  %27 = icmp slt i32 %25, %2
  %28 = icmp slt i32 %26, %2
  %29 = shl i32 %25, 2
  %30 = select i1 %27, i32 %29, i32 -2147483648
  %31 = tail call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %18, i32 %30, i32 0, i32 0)
  %32 = shl i32 %26, 2
  %33 = select i1 %28, i32 %32, i32 -2147483648
  %34 = tail call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %18, i32 %33, i32 0, i32 0)
  %35 = shufflevector <4 x float> %31, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %36 = fadd <2 x float> %21, %35
  %37 = shufflevector <4 x float> %31, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  %38 = fadd <2 x float> %22, %37
  %39 = shufflevector <4 x float> %34, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %40 = fadd <2 x float> %23, %39
  %41 = shufflevector <4 x float> %34, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  %42 = fadd <2 x float> %24, %41
  %43 = add i32 %20, %10
  %44 = icmp slt i32 %43, %2
  br i1 %44, label %19, label %._crit_edge.loopexit

._crit_edge.loopexit:                             ; preds = %19
  %shift = shufflevector <2 x float> %36, <2 x float> poison, <2 x i32> <i32 1, i32 poison>
  %foldExtExtBinop = fadd <2 x float> %36, %shift
  %foldExtExtBinop13 = fadd <2 x float> %38, %foldExtExtBinop
  %shift15 = shufflevector <2 x float> %38, <2 x float> poison, <2 x i32> <i32 1, i32 poison>
  %foldExtExtBinop16 = fadd <2 x float> %shift15, %foldExtExtBinop13
  %foldExtExtBinop18 = fadd <2 x float> %40, %foldExtExtBinop16
  %shift20 = shufflevector <2 x float> %40, <2 x float> poison, <2 x i32> <i32 1, i32 poison>
  %foldExtExtBinop21 = fadd <2 x float> %shift20, %foldExtExtBinop18
  %foldExtExtBinop23 = fadd <2 x float> %42, %foldExtExtBinop21
  %shift25 = shufflevector <2 x float> %42, <2 x float> poison, <2 x i32> <i32 1, i32 poison>
  %foldExtExtBinop26 = fadd <2 x float> %shift25, %foldExtExtBinop23
  %45 = extractelement <2 x float> %foldExtExtBinop26, i64 0
  br label %._crit_edge

._crit_edge:                                      ; preds = %._crit_edge.loopexit, %5
  %46 = phi float [ 0.000000e+00, %5 ], [ %45, %._crit_edge.loopexit ]
  %47 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %46, i32 280, i32 15, i32 15, i1 true)
  %48 = fadd float %46, %47
  %49 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %48, i32 276, i32 15, i32 15, i1 true)
  %50 = fadd float %48, %49
  %51 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %50, i32 274, i32 15, i32 15, i1 true)
  %52 = fadd float %50, %51
  %53 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %52, i32 273, i32 15, i32 15, i1 true)
  %54 = fadd float %52, %53
  %55 = tail call float @llvm.amdgcn.update.dpp.f32(float %54, float %54, i32 322, i32 10, i32 15, i1 true)
  %56 = fadd float %54, %55
  %57 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %56, i32 323, i32 15, i32 15, i1 true)
  %58 = fadd float %56, %57
  %59 = tail call float @llvm.amdgcn.readlane.f32(float %58, i32 63)
  %60 = icmp eq i32 %13, 0
  br i1 %60, label %61, label %63

61:                                               ; preds = %._crit_edge
  %62 = getelementptr float, ptr addrspace(3) @global_smem, i32 %14
  store float %59, ptr addrspace(3) %62, align 4
  br label %63

63:                                               ; preds = %61, %._crit_edge
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %64 = icmp samesign ult i32 %12, 4
  %65 = getelementptr float, ptr addrspace(3) @global_smem, i32 %12
  br i1 %64, label %66, label %68

66:                                               ; preds = %63
  %67 = load float, ptr addrspace(3) %65, align 4
  br label %68

68:                                               ; preds = %66, %63
  %69 = phi float [ %67, %66 ], [ 0.000000e+00, %63 ]
  %70 = bitcast float %69 to i32
  %71 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 %70, i32 %70, i32 78, i32 15, i32 15, i1 false)
  %72 = bitcast i32 %71 to float
  %73 = fadd float %69, %72
  %74 = bitcast float %73 to i32
  %75 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 %74, i32 %74, i32 177, i32 15, i32 15, i1 false)
  %76 = and i32 %11, 3
  %77 = icmp eq i32 %76, 0
  %78 = and i1 %64, %77
  br i1 %78, label %79, label %82

79:                                               ; preds = %68
  %80 = bitcast i32 %75 to float
  %81 = fadd float %73, %80
  store float %81, ptr addrspace(3) %65, align 4
  br label %82

82:                                               ; preds = %79, %68
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %83 = icmp samesign ult i32 %12, 64
  %84 = and i1 %60, %83
  br i1 %84, label %85, label %90

85:                                               ; preds = %82
  %86 = sext i32 %6 to i64
  %87 = getelementptr float, ptr addrspace(1) %1, i64 %86
  %88 = load float, ptr addrspace(3) @global_smem, align 16
  %89 = insertelement <1 x float> poison, float %88, i64 0
  store <1 x float> %89, ptr addrspace(1) %87, align 4
  br label %90

90:                                               ; preds = %85, %82
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: convergent nocallback nofree nounwind willreturn memory(none)
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #2

; Function Attrs: convergent nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #3

; Function Attrs: convergent nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #5

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #1

; Function Attrs: convergent nocallback nofree nounwind willreturn memory(none)
declare float @llvm.amdgcn.readlane.f32(float, i32) #2

attributes #0 = { nofree norecurse nounwind "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-waves-per-eu"="0, 0" "denormal-fp-math-f32"="ieee" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent nocallback nofree nounwind willreturn memory(none) }
attributes #3 = { convergent nocallback nofree nounwind willreturn }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 0}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
