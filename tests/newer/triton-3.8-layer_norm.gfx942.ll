; ModuleID = 'LLVMDialectModule'
source_filename = "LLVMDialectModule"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16

; Function Attrs: mustprogress norecurse nounwind willreturn
define amdgpu_kernel void @layer_norm(ptr addrspace(1) inreg readonly captures(none) %0, ptr addrspace(1) inreg readonly captures(none) %1, ptr addrspace(1) inreg readonly captures(none) %2, ptr addrspace(1) inreg writeonly captures(none) %3, i32 inreg %4, i32 inreg %5, ptr addrspace(1) inreg readnone captures(none) %6, ptr addrspace(1) inreg readnone captures(none) %7) local_unnamed_addr #0 !dbg !4 {
  %9 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !12
  %10 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %9), !dbg !13
  %11 = and i32 %10, 192, !dbg !12
  %12 = and i32 %9, 63, !dbg !18
  %13 = or disjoint i32 %11, %12, !dbg !18
  %14 = shl nuw nsw i32 %13, 3, !dbg !18
  %15 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !19
  %16 = mul i32 %4, %15, !dbg !19
  %17 = icmp slt i32 %14, %5, !dbg !20
  %18 = add i32 %14, %16, !dbg !21
  %19 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744), !dbg !22
  %20 = shl i32 %18, 1, !dbg !22
  %21 = select i1 %17, i32 %20, i32 -2147483648, !dbg !22
  %22 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %19, i32 %21, i32 0, i32 0), !dbg !22
  %23 = bitcast <4 x i32> %22 to <8 x half>, !dbg !22
  %24 = shufflevector <8 x half> %23, <8 x half> poison, <2 x i32> <i32 0, i32 1>, !dbg !22
  %25 = fpext <2 x half> %24 to <2 x float>, !dbg !22
  %26 = shufflevector <8 x half> %23, <8 x half> poison, <2 x i32> <i32 2, i32 3>, !dbg !22
  %27 = fpext <2 x half> %26 to <2 x float>, !dbg !22
  %28 = shufflevector <8 x half> %23, <8 x half> poison, <2 x i32> <i32 4, i32 5>, !dbg !22
  %29 = fpext <2 x half> %28 to <2 x float>, !dbg !22
  %30 = shufflevector <8 x half> %23, <8 x half> poison, <2 x i32> <i32 6, i32 7>, !dbg !22
  %31 = fpext <2 x half> %30 to <2 x float>, !dbg !22
  %32 = fadd <2 x float> %25, %27, !dbg !23
  %33 = fadd <2 x float> %29, %31, !dbg !23
  %34 = fadd <2 x float> %32, %33, !dbg !23
  %35 = extractelement <2 x float> %34, i64 0, !dbg !23
  %36 = extractelement <2 x float> %34, i64 1, !dbg !23
  %37 = fadd float %35, %36, !dbg !25
  %38 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %37, i32 280, i32 15, i32 15, i1 true), !dbg !23
  %39 = fadd float %38, %37, !dbg !25
  %40 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %39, i32 276, i32 15, i32 15, i1 true), !dbg !23
  %41 = fadd float %40, %39, !dbg !25
  %42 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %41, i32 274, i32 15, i32 15, i1 true), !dbg !23
  %43 = fadd float %42, %41, !dbg !25
  %44 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %43, i32 273, i32 15, i32 15, i1 true), !dbg !23
  %45 = fadd float %44, %43, !dbg !25
  %46 = tail call float @llvm.amdgcn.update.dpp.f32(float %45, float %45, i32 322, i32 10, i32 15, i1 true), !dbg !23
  %47 = fadd float %46, %45, !dbg !25
  %48 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %47, i32 323, i32 15, i32 15, i1 true), !dbg !23
  %49 = fadd float %48, %47, !dbg !25
  %50 = tail call float @llvm.amdgcn.readlane.f32(float %49, i32 63), !dbg !23
  %51 = lshr exact i32 %11, 4, !dbg !23
  %52 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %51, !dbg !23
  %53 = insertelement <1 x float> poison, float %50, i64 0, !dbg !23
  store <1 x float> %53, ptr addrspace(3) %52, align 4, !dbg !23
  fence syncscope("workgroup") release, !dbg !23, !mmra !26
  tail call void @llvm.amdgcn.s.barrier(), !dbg !23
  fence syncscope("workgroup") acquire, !dbg !23, !mmra !26
  %54 = shl nuw nsw i32 %9, 2, !dbg !23
  %55 = and i32 %54, 12, !dbg !23
  %56 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %55, !dbg !23
  %57 = load <1 x float>, ptr addrspace(3) %56, align 4, !dbg !23
  %58 = extractelement <1 x float> %57, i64 0, !dbg !23
  %59 = bitcast float %58 to i32, !dbg !23
  %60 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %59, i32 78, i32 15, i32 15, i1 true), !dbg !23
  %61 = bitcast i32 %60 to float, !dbg !23
  %62 = fadd float %58, %61, !dbg !25
  %63 = bitcast float %62 to i32, !dbg !23
  %64 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %63, i32 177, i32 15, i32 15, i1 true), !dbg !23
  %65 = bitcast i32 %64 to float, !dbg !23
  %66 = fadd float %62, %65, !dbg !25
  %67 = sitofp i32 %5 to float, !dbg !27
  %68 = fdiv float %66, %67, !dbg !27
  %69 = extractelement <2 x float> %25, i64 0, !dbg !28
  %70 = extractelement <2 x float> %25, i64 1, !dbg !28
  %71 = extractelement <2 x float> %27, i64 0, !dbg !28
  %72 = extractelement <2 x float> %27, i64 1, !dbg !28
  %73 = extractelement <2 x float> %29, i64 0, !dbg !28
  %74 = extractelement <2 x float> %29, i64 1, !dbg !28
  %75 = extractelement <2 x float> %31, i64 0, !dbg !28
  %76 = extractelement <2 x float> %31, i64 1, !dbg !28
  fence syncscope("workgroup") release, !dbg !13, !mmra !26
  tail call void @llvm.amdgcn.s.barrier(), !dbg !13
  fence syncscope("workgroup") acquire, !dbg !13, !mmra !26
  %77 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 159744), !dbg !29
  %78 = shl nuw nsw i32 %13, 4, !dbg !29
  %79 = select i1 %17, i32 %78, i32 -2147483648, !dbg !29
  %80 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %2, i16 0, i64 2147483646, i32 159744), !dbg !30
  %81 = fsub float %70, %68, !dbg !28
  %82 = fsub float %69, %68, !dbg !28
  %83 = select i1 %17, float %81, float 0.000000e+00, !dbg !31
  %84 = select i1 %17, float %82, float 0.000000e+00, !dbg !31
  %85 = insertelement <2 x float> poison, float %84, i64 0, !dbg !32
  %86 = insertelement <2 x float> %85, float %83, i64 1, !dbg !32
  %87 = fmul <2 x float> %86, %86, !dbg !32
  %88 = fsub float %72, %68, !dbg !28
  %89 = fsub float %71, %68, !dbg !28
  %90 = select i1 %17, float %88, float 0.000000e+00, !dbg !31
  %91 = select i1 %17, float %89, float 0.000000e+00, !dbg !31
  %92 = insertelement <2 x float> poison, float %91, i64 0, !dbg !32
  %93 = insertelement <2 x float> %92, float %90, i64 1, !dbg !32
  %94 = fmul <2 x float> %93, %93, !dbg !32
  %95 = fadd <2 x float> %87, %94, !dbg !13
  %96 = fsub float %74, %68, !dbg !28
  %97 = fsub float %73, %68, !dbg !28
  %98 = select i1 %17, float %96, float 0.000000e+00, !dbg !31
  %99 = select i1 %17, float %97, float 0.000000e+00, !dbg !31
  %100 = insertelement <2 x float> poison, float %99, i64 0, !dbg !32
  %101 = insertelement <2 x float> %100, float %98, i64 1, !dbg !32
  %102 = fmul <2 x float> %101, %101, !dbg !32
  %103 = fsub float %76, %68, !dbg !28
  %104 = fsub float %75, %68, !dbg !28
  %105 = select i1 %17, float %103, float 0.000000e+00, !dbg !31
  %106 = select i1 %17, float %104, float 0.000000e+00, !dbg !31
  %107 = insertelement <2 x float> poison, float %106, i64 0, !dbg !32
  %108 = insertelement <2 x float> %107, float %105, i64 1, !dbg !32
  %109 = fmul <2 x float> %108, %108, !dbg !32
  %110 = fadd <2 x float> %102, %109, !dbg !13
  %111 = fadd <2 x float> %95, %110, !dbg !13
  %112 = extractelement <2 x float> %111, i64 0, !dbg !13
  %113 = extractelement <2 x float> %111, i64 1, !dbg !13
  %114 = fadd float %112, %113, !dbg !33
  %115 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %114, i32 280, i32 15, i32 15, i1 true), !dbg !13
  %116 = fadd float %115, %114, !dbg !33
  %117 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %116, i32 276, i32 15, i32 15, i1 true), !dbg !13
  %118 = fadd float %117, %116, !dbg !33
  %119 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %118, i32 274, i32 15, i32 15, i1 true), !dbg !13
  %120 = fadd float %119, %118, !dbg !33
  %121 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %120, i32 273, i32 15, i32 15, i1 true), !dbg !13
  %122 = fadd float %121, %120, !dbg !33
  %123 = tail call float @llvm.amdgcn.update.dpp.f32(float %122, float %122, i32 322, i32 10, i32 15, i1 true), !dbg !13
  %124 = fadd float %123, %122, !dbg !33
  %125 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %124, i32 323, i32 15, i32 15, i1 true), !dbg !13
  %126 = fadd float %125, %124, !dbg !33
  %127 = tail call float @llvm.amdgcn.readlane.f32(float %126, i32 63), !dbg !13
  %128 = insertelement <1 x float> poison, float %127, i64 0, !dbg !13
  store <1 x float> %128, ptr addrspace(3) %52, align 4, !dbg !13
  fence syncscope("workgroup") release, !dbg !13, !mmra !26
  tail call void @llvm.amdgcn.s.barrier(), !dbg !13
  fence syncscope("workgroup") acquire, !dbg !13, !mmra !26
  %129 = load <1 x float>, ptr addrspace(3) %56, align 4, !dbg !13
  %130 = extractelement <1 x float> %129, i64 0, !dbg !13
  %131 = bitcast float %130 to i32, !dbg !13
  %132 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %131, i32 78, i32 15, i32 15, i1 true), !dbg !13
  %133 = bitcast i32 %132 to float, !dbg !13
  %134 = fadd float %130, %133, !dbg !33
  %135 = bitcast float %134 to i32, !dbg !13
  %136 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %135, i32 177, i32 15, i32 15, i1 true), !dbg !13
  %137 = bitcast i32 %136 to float, !dbg !13
  %138 = fadd float %134, %137, !dbg !33
  %139 = fdiv float %138, %67, !dbg !34
  %140 = fadd float %139, f0x3727C5AC, !dbg !34
  %141 = tail call float @llvm.amdgcn.sqrt.f32(float %140), !dbg !35
  %142 = insertelement <2 x float> poison, float %141, i64 0, !dbg !36
  %143 = shufflevector <2 x float> %142, <2 x float> poison, <2 x i32> zeroinitializer, !dbg !36
  %144 = fdiv <2 x float> %86, %143, !dbg !36
  %145 = fdiv <2 x float> %93, %143, !dbg !36
  %146 = fdiv <2 x float> %101, %143, !dbg !36
  %147 = fdiv <2 x float> %108, %143, !dbg !36
  %148 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %77, i32 %79, i32 0, i32 0), !dbg !29
  %149 = bitcast <4 x i32> %148 to <8 x half>, !dbg !29
  %150 = shufflevector <8 x half> %149, <8 x half> poison, <2 x i32> <i32 0, i32 1>, !dbg !37
  %151 = fpext <2 x half> %150 to <2 x float>, !dbg !37
  %152 = shufflevector <8 x half> %149, <8 x half> poison, <2 x i32> <i32 2, i32 3>, !dbg !37
  %153 = fpext <2 x half> %152 to <2 x float>, !dbg !37
  %154 = shufflevector <8 x half> %149, <8 x half> poison, <2 x i32> <i32 4, i32 5>, !dbg !37
  %155 = fpext <2 x half> %154 to <2 x float>, !dbg !37
  %156 = shufflevector <8 x half> %149, <8 x half> poison, <2 x i32> <i32 6, i32 7>, !dbg !37
  %157 = fpext <2 x half> %156 to <2 x float>, !dbg !37
  %158 = fmul <2 x float> %144, %151, !dbg !37
  %159 = fmul <2 x float> %145, %153, !dbg !37
  %160 = fmul <2 x float> %146, %155, !dbg !37
  %161 = fmul <2 x float> %147, %157, !dbg !37
  %162 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %80, i32 %79, i32 0, i32 0), !dbg !30
  %163 = bitcast <4 x i32> %162 to <8 x half>, !dbg !30
  %164 = shufflevector <8 x half> %163, <8 x half> poison, <2 x i32> <i32 0, i32 1>, !dbg !37
  %165 = fpext <2 x half> %164 to <2 x float>, !dbg !37
  %166 = shufflevector <8 x half> %163, <8 x half> poison, <2 x i32> <i32 2, i32 3>, !dbg !37
  %167 = fpext <2 x half> %166 to <2 x float>, !dbg !37
  %168 = shufflevector <8 x half> %163, <8 x half> poison, <2 x i32> <i32 4, i32 5>, !dbg !37
  %169 = fpext <2 x half> %168 to <2 x float>, !dbg !37
  %170 = shufflevector <8 x half> %163, <8 x half> poison, <2 x i32> <i32 6, i32 7>, !dbg !37
  %171 = fpext <2 x half> %170 to <2 x float>, !dbg !37
  %172 = fadd <2 x float> %158, %165, !dbg !37
  %173 = fadd <2 x float> %159, %167, !dbg !37
  %174 = fadd <2 x float> %160, %169, !dbg !37
  %175 = fadd <2 x float> %161, %171, !dbg !37
  %176 = fptrunc <2 x float> %172 to <2 x half>, !dbg !38
  %177 = fptrunc <2 x float> %173 to <2 x half>, !dbg !38
  %178 = fptrunc <2 x float> %174 to <2 x half>, !dbg !38
  %179 = fptrunc <2 x float> %175 to <2 x half>, !dbg !38
  %180 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %3, i16 0, i64 2147483646, i32 159744), !dbg !12
  %181 = shufflevector <2 x half> %176, <2 x half> %177, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 poison, i32 poison, i32 poison, i32 poison>, !dbg !12
  %182 = shufflevector <2 x half> %178, <2 x half> poison, <8 x i32> <i32 0, i32 1, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>, !dbg !12
  %183 = shufflevector <8 x half> %181, <8 x half> %182, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 8, i32 9, i32 poison, i32 poison>, !dbg !12
  %184 = shufflevector <2 x half> %179, <2 x half> poison, <8 x i32> <i32 0, i32 1, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>, !dbg !12
  %185 = shufflevector <8 x half> %183, <8 x half> %184, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 8, i32 9>, !dbg !12
  %186 = bitcast <8 x half> %185 to <4 x i32>, !dbg !12
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32> %186, ptr addrspace(8) %180, i32 %21, i32 0, i32 0), !dbg !12
  ret void, !dbg !39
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
declare <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #6

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.amdgcn.sqrt.f32(float) #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write)
declare void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32>, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #7

; Function Attrs: convergent nocallback nofree nounwind willreturn memory(none)
declare float @llvm.amdgcn.readlane.f32(float, i32) #8

attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #5 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #6 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #7 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write) }
attributes #8 = { convergent nocallback nofree nounwind willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}

!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, producer: "triton", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "kernels.py", directory: "python/tests")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!4 = distinct !DISubprogram(name: "layer_norm", linkageName: "layer_norm", scope: !1, file: !1, line: 40, type: !5, scopeLine: 40, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!5 = !DISubroutineType(cc: DW_CC_normal, types: !6)
!6 = !{null, !7, !7, !7, !7, !9, !9, !10, !10}
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "pointer", baseType: !8, size: 64, dwarfAddressSpace: 1)
!8 = !DIBasicType(name: "half", size: 16, encoding: DW_ATE_float)
!9 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "pointer", baseType: !11, size: 64, dwarfAddressSpace: 1)
!11 = !DIBasicType(name: "unknown_type", encoding: DW_ATE_signed)
!12 = !DILocation(line: 47, column: 5, scope: !4)
!13 = !DILocation(line: 293, column: 12, scope: !14, inlinedAt: !16)
!14 = distinct !DILexicalBlockFile(scope: !4, file: !15, discriminator: 0)
!15 = !DIFile(filename: "standard.py", directory: "triton/language")
!16 = !DILocation(line: 45, column: 32, scope: !17)
!17 = distinct !DILexicalBlockFile(scope: !4, file: !1, discriminator: 0)
!18 = !DILocation(line: 41, column: 14, scope: !4)
!19 = !DILocation(line: 42, column: 18, scope: !4)
!20 = !DILocation(line: 42, column: 54, scope: !4)
!21 = !DILocation(line: 43, column: 19, scope: !4)
!22 = !DILocation(line: 43, column: 11, scope: !4)
!23 = !DILocation(line: 293, column: 12, scope: !14, inlinedAt: !24)
!24 = !DILocation(line: 44, column: 38, scope: !17)
!25 = !DILocation(line: 263, column: 12, scope: !14, inlinedAt: !23)
!26 = !{!"amdgpu-synchronize-as", !"local"}
!27 = !DILocation(line: 44, column: 38, scope: !4)
!28 = !DILocation(line: 44, column: 32, scope: !4)
!29 = !DILocation(line: 46, column: 23, scope: !4)
!30 = !DILocation(line: 46, column: 63, scope: !4)
!31 = !DILocation(line: 44, column: 15, scope: !4)
!32 = !DILocation(line: 45, column: 39, scope: !4)
!33 = !DILocation(line: 263, column: 12, scope: !14, inlinedAt: !13)
!34 = !DILocation(line: 45, column: 32, scope: !4)
!35 = !DILocation(line: 45, column: 24, scope: !4)
!36 = !DILocation(line: 45, column: 14, scope: !4)
!37 = !DILocation(line: 46, column: 14, scope: !4)
!38 = !DILocation(line: 47, column: 24, scope: !4)
!39 = !DILocation(line: 40, column: 1, scope: !4)
