; ModuleID = 'LLVMDialectModule'
source_filename = "LLVMDialectModule"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu9.42-amd-amdhsa"

@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16

; Function Attrs: mustprogress norecurse nounwind willreturn
define amdgpu_kernel void @softmax(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, i32 inreg %2, i32 inreg %3, ptr addrspace(1) inreg nofree readnone captures(none) %4, ptr addrspace(1) inreg nofree readnone captures(none) %5) local_unnamed_addr #0 !dbg !4 {
  %7 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !12
  %8 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %7), !dbg !13
  %9 = and i32 %8, 192, !dbg !12
  %10 = and i32 %7, 63, !dbg !18
  %11 = or disjoint i32 %9, %10, !dbg !18
  %12 = shl nuw nsw i32 %11, 2, !dbg !18
  %13 = or disjoint i32 %12, 1024, !dbg !18
  %14 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !19
  %15 = mul i32 %2, %14, !dbg !19
  %16 = icmp slt i32 %12, %3, !dbg !20
  %17 = icmp slt i32 %13, %3, !dbg !20
  %18 = add i32 %12, %15, !dbg !21
  %19 = add i32 %13, %15, !dbg !21
  %20 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744), !dbg !22
  %21 = shl i32 %18, 2, !dbg !22
  %22 = select i1 %16, i32 %21, i32 -2147483648, !dbg !22
  %23 = tail call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %20, i32 %22, i32 0, i32 0), !dbg !22
  %24 = select i1 %16, <4 x float> %23, <4 x float> splat (float -inf), !dbg !22
  %25 = extractelement <4 x float> %24, i64 0, !dbg !22
  %26 = extractelement <4 x float> %24, i64 1, !dbg !22
  %27 = extractelement <4 x float> %24, i64 2, !dbg !22
  %28 = extractelement <4 x float> %24, i64 3, !dbg !22
  %29 = shl i32 %19, 2, !dbg !22
  %30 = select i1 %17, i32 %29, i32 -2147483648, !dbg !22
  %31 = tail call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %20, i32 %30, i32 0, i32 0), !dbg !22
  %32 = select i1 %17, <4 x float> %31, <4 x float> splat (float -inf), !dbg !22
  %33 = extractelement <4 x float> %32, i64 0, !dbg !22
  %34 = extractelement <4 x float> %32, i64 1, !dbg !22
  %35 = extractelement <4 x float> %32, i64 2, !dbg !22
  %36 = extractelement <4 x float> %32, i64 3, !dbg !22
  %37 = tail call float @llvm.maxnum.f32(float %25, float %26), !dbg !23
  %38 = tail call float @llvm.maxnum.f32(float %37, float %27), !dbg !23
  %39 = tail call float @llvm.maxnum.f32(float %28, float %33), !dbg !23
  %40 = tail call float @llvm.maxnum.f32(float %39, float %34), !dbg !23
  %41 = tail call float @llvm.maxnum.f32(float %35, float %36), !dbg !23
  %42 = tail call float @llvm.maxnum.f32(float %38, float %40), !dbg !23
  %43 = tail call float @llvm.maxnum.f32(float %42, float %41), !dbg !23
  %44 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %43, i32 280, i32 15, i32 15, i1 true), !dbg !24
  %45 = tail call float @llvm.maxnum.f32(float %43, float %44), !dbg !23
  %46 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %45, i32 276, i32 15, i32 15, i1 true), !dbg !24
  %47 = tail call float @llvm.maxnum.f32(float %45, float %46), !dbg !23
  %48 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %47, i32 274, i32 15, i32 15, i1 true), !dbg !24
  %49 = tail call float @llvm.maxnum.f32(float %47, float %48), !dbg !23
  %50 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %49, i32 273, i32 15, i32 15, i1 true), !dbg !24
  %51 = tail call float @llvm.maxnum.f32(float %49, float %50), !dbg !23
  %52 = tail call float @llvm.amdgcn.update.dpp.f32(float %51, float %51, i32 322, i32 10, i32 15, i1 true), !dbg !24
  %53 = tail call float @llvm.maxnum.f32(float %51, float %52), !dbg !23
  %54 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %53, i32 323, i32 15, i32 15, i1 true), !dbg !24
  %55 = tail call float @llvm.maxnum.f32(float %53, float %54), !dbg !23
  %56 = tail call float @llvm.amdgcn.readlane.f32(float %55, i32 63), !dbg !24
  %57 = lshr exact i32 %9, 4, !dbg !24
  %58 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %57, !dbg !24
  %59 = insertelement <1 x float> poison, float %56, i64 0, !dbg !24
  store <1 x float> %59, ptr addrspace(3) %58, align 4, !dbg !24
  fence syncscope("workgroup") release, !dbg !24, !mmra !26
  tail call void @llvm.amdgcn.s.barrier(), !dbg !24
  fence syncscope("workgroup") acquire, !dbg !24, !mmra !26
  %60 = shl nuw nsw i32 %7, 2, !dbg !24
  %61 = and i32 %60, 12, !dbg !24
  %62 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %61, !dbg !24
  %63 = load <1 x float>, ptr addrspace(3) %62, align 4, !dbg !24
  %64 = extractelement <1 x float> %63, i64 0, !dbg !24
  %65 = bitcast float %64 to i32, !dbg !24
  %66 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %65, i32 78, i32 15, i32 15, i1 true), !dbg !24
  %67 = bitcast i32 %66 to float, !dbg !24
  %68 = tail call float @llvm.maxnum.f32(float %64, float %67), !dbg !23
  %69 = bitcast float %68 to i32, !dbg !24
  %70 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %69, i32 177, i32 15, i32 15, i1 true), !dbg !24
  %71 = bitcast i32 %70 to float, !dbg !24
  %72 = tail call float @llvm.maxnum.f32(float %68, float %71), !dbg !23
  %73 = shufflevector <4 x float> %24, <4 x float> poison, <2 x i32> <i32 0, i32 1>, !dbg !27
  %74 = insertelement <2 x float> poison, float %72, i64 0, !dbg !27
  %75 = shufflevector <2 x float> %74, <2 x float> poison, <2 x i32> zeroinitializer, !dbg !27
  %76 = fsub <2 x float> %73, %75, !dbg !27
  %77 = fmul <2 x float> %76, splat (float f0x3FB8AA3B), !dbg !28
  %78 = tail call <2 x float> @llvm.exp2.v2f32(<2 x float> %77), !dbg !28
  %79 = shufflevector <4 x float> %24, <4 x float> poison, <2 x i32> <i32 2, i32 3>, !dbg !27
  %80 = fsub <2 x float> %79, %75, !dbg !27
  %81 = fmul <2 x float> %80, splat (float f0x3FB8AA3B), !dbg !28
  %82 = tail call <2 x float> @llvm.exp2.v2f32(<2 x float> %81), !dbg !28
  %83 = shufflevector <4 x float> %32, <4 x float> poison, <2 x i32> <i32 0, i32 1>, !dbg !27
  %84 = fsub <2 x float> %83, %75, !dbg !27
  %85 = fmul <2 x float> %84, splat (float f0x3FB8AA3B), !dbg !28
  %86 = tail call <2 x float> @llvm.exp2.v2f32(<2 x float> %85), !dbg !28
  %87 = shufflevector <4 x float> %32, <4 x float> poison, <2 x i32> <i32 2, i32 3>, !dbg !27
  %88 = fsub <2 x float> %87, %75, !dbg !27
  %89 = fmul <2 x float> %88, splat (float f0x3FB8AA3B), !dbg !28
  %90 = tail call <2 x float> @llvm.exp2.v2f32(<2 x float> %89), !dbg !28
  fence syncscope("workgroup") release, !dbg !13, !mmra !26
  tail call void @llvm.amdgcn.s.barrier(), !dbg !13
  fence syncscope("workgroup") acquire, !dbg !13, !mmra !26
  %91 = fadd <2 x float> %78, %82, !dbg !13
  %92 = fadd <2 x float> %86, %90, !dbg !13
  %93 = fadd <2 x float> %91, %92, !dbg !13
  %94 = extractelement <2 x float> %93, i64 0, !dbg !13
  %95 = extractelement <2 x float> %93, i64 1, !dbg !13
  %96 = fadd float %94, %95, !dbg !29
  %97 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %96, i32 280, i32 15, i32 15, i1 true), !dbg !13
  %98 = fadd float %97, %96, !dbg !29
  %99 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %98, i32 276, i32 15, i32 15, i1 true), !dbg !13
  %100 = fadd float %99, %98, !dbg !29
  %101 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %100, i32 274, i32 15, i32 15, i1 true), !dbg !13
  %102 = fadd float %101, %100, !dbg !29
  %103 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %102, i32 273, i32 15, i32 15, i1 true), !dbg !13
  %104 = fadd float %103, %102, !dbg !29
  %105 = tail call float @llvm.amdgcn.update.dpp.f32(float %104, float %104, i32 322, i32 10, i32 15, i1 true), !dbg !13
  %106 = fadd float %105, %104, !dbg !29
  %107 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %106, i32 323, i32 15, i32 15, i1 true), !dbg !13
  %108 = fadd float %107, %106, !dbg !29
  %109 = tail call float @llvm.amdgcn.readlane.f32(float %108, i32 63), !dbg !13
  %110 = insertelement <1 x float> poison, float %109, i64 0, !dbg !13
  store <1 x float> %110, ptr addrspace(3) %58, align 4, !dbg !13
  fence syncscope("workgroup") release, !dbg !13, !mmra !26
  tail call void @llvm.amdgcn.s.barrier(), !dbg !13
  fence syncscope("workgroup") acquire, !dbg !13, !mmra !26
  %111 = load <1 x float>, ptr addrspace(3) %62, align 4, !dbg !13
  %112 = extractelement <1 x float> %111, i64 0, !dbg !13
  %113 = bitcast float %112 to i32, !dbg !13
  %114 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %113, i32 78, i32 15, i32 15, i1 true), !dbg !13
  %115 = bitcast i32 %114 to float, !dbg !13
  %116 = fadd float %112, %115, !dbg !29
  %117 = bitcast float %116 to i32, !dbg !13
  %118 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %117, i32 177, i32 15, i32 15, i1 true), !dbg !13
  %119 = bitcast i32 %118 to float, !dbg !13
  %120 = fadd float %116, %119, !dbg !29
  %121 = extractelement <2 x float> %78, i64 0, !dbg !30
  %122 = fdiv float %121, %120, !dbg !30
  %123 = extractelement <2 x float> %78, i64 1, !dbg !30
  %124 = fdiv float %123, %120, !dbg !30
  %125 = extractelement <2 x float> %82, i64 0, !dbg !30
  %126 = fdiv float %125, %120, !dbg !30
  %127 = extractelement <2 x float> %82, i64 1, !dbg !30
  %128 = fdiv float %127, %120, !dbg !30
  %129 = extractelement <2 x float> %86, i64 0, !dbg !30
  %130 = fdiv float %129, %120, !dbg !30
  %131 = extractelement <2 x float> %86, i64 1, !dbg !30
  %132 = fdiv float %131, %120, !dbg !30
  %133 = extractelement <2 x float> %90, i64 0, !dbg !30
  %134 = fdiv float %133, %120, !dbg !30
  %135 = extractelement <2 x float> %90, i64 1, !dbg !30
  %136 = fdiv float %135, %120, !dbg !30
  %137 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 159744), !dbg !12
  %138 = insertelement <4 x float> poison, float %122, i64 0, !dbg !12
  %139 = insertelement <4 x float> %138, float %124, i64 1, !dbg !12
  %140 = insertelement <4 x float> %139, float %126, i64 2, !dbg !12
  %141 = insertelement <4 x float> %140, float %128, i64 3, !dbg !12
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %141, ptr addrspace(8) %137, i32 %22, i32 0, i32 0), !dbg !12
  %142 = insertelement <4 x float> poison, float %130, i64 0, !dbg !12
  %143 = insertelement <4 x float> %142, float %132, i64 1, !dbg !12
  %144 = insertelement <4 x float> %143, float %134, i64 2, !dbg !12
  %145 = insertelement <4 x float> %144, float %136, i64 3, !dbg !12
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %145, ptr addrspace(8) %137, i32 %30, i32 0, i32 0), !dbg !12
  ret void, !dbg !31
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.maxnum.f32(float, float) #3

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #6

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write)
declare void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float>, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #7

; Function Attrs: convergent nocallback nofree nounwind willreturn memory(none)
declare float @llvm.amdgcn.readlane.f32(float, i32) #8

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x float> @llvm.exp2.v2f32(<2 x float>) #9

attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #5 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #6 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #7 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write) }
attributes #8 = { convergent nocallback nofree nounwind willreturn memory(none) }
attributes #9 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}

!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, producer: "triton", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "kernels.py", directory: "python/tests")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!4 = distinct !DISubprogram(name: "softmax", linkageName: "softmax", scope: !1, file: !1, line: 31, type: !5, scopeLine: 31, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!5 = !DISubroutineType(cc: DW_CC_normal, types: !6)
!6 = !{null, !7, !7, !9, !9, !10, !10}
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "pointer", baseType: !8, size: 64, dwarfAddressSpace: 1)
!8 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!9 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "pointer", baseType: !11, size: 64, dwarfAddressSpace: 1)
!11 = !DIBasicType(name: "unknown_type", encoding: DW_ATE_signed)
!12 = !DILocation(line: 36, column: 5, scope: !4)
!13 = !DILocation(line: 314, column: 12, scope: !14, inlinedAt: !16)
!14 = distinct !DILexicalBlockFile(scope: !4, file: !15, discriminator: 0)
!15 = !DIFile(filename: "standard.py", directory: "triton/language")
!16 = !DILocation(line: 36, column: 33, scope: !17)
!17 = distinct !DILexicalBlockFile(scope: !4, file: !1, discriminator: 0)
!18 = !DILocation(line: 32, column: 14, scope: !4)
!19 = !DILocation(line: 33, column: 10, scope: !4)
!20 = !DILocation(line: 34, column: 32, scope: !4)
!21 = !DILocation(line: 34, column: 19, scope: !4)
!22 = !DILocation(line: 34, column: 11, scope: !4)
!23 = !DILocation(line: 196, column: 12, scope: !14, inlinedAt: !24)
!24 = !DILocation(line: 216, column: 16, scope: !14, inlinedAt: !25)
!25 = !DILocation(line: 35, column: 27, scope: !17)
!26 = !{!"amdgpu-synchronize-as", !"local"}
!27 = !DILocation(line: 35, column: 21, scope: !4)
!28 = !DILocation(line: 35, column: 14, scope: !4)
!29 = !DILocation(line: 287, column: 12, scope: !14, inlinedAt: !13)
!30 = !DILocation(line: 36, column: 24, scope: !4)
!31 = !DILocation(line: 31, column: 1, scope: !4)
