; ModuleID = 'LLVMDialectModule'
source_filename = "LLVMDialectModule"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"

@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16

; Function Attrs: norecurse nounwind
define amdgpu_kernel void @rms_norm(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree readonly captures(none) %1, ptr addrspace(1) inreg nofree writeonly captures(none) %2, i32 inreg %3, i32 inreg %4, ptr addrspace(1) inreg nofree readnone captures(none) %5, ptr addrspace(1) inreg nofree readnone captures(none) %6) local_unnamed_addr #0 !dbg !4 {
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !10
  %9 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %8), !dbg !11
  %10 = and i32 %9, 96, !dbg !10
  %11 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !16
  %12 = mul i32 %3, %11, !dbg !16
  %13 = and i32 %8, 31, !dbg !17
  %14 = or disjoint i32 %10, %13, !dbg !17
  %15 = shl nuw nsw i32 %14, 3, !dbg !17
  %invariant.op = add i32 %12, %15, !dbg !18
  %16 = icmp sgt i32 %4, 0, !dbg !18
  br i1 %16, label %.lr.ph, label %._crit_edge, !dbg !18

.lr.ph:                                           ; preds = %7
  %17 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  br label %18, !dbg !18

18:                                               ; preds = %.lr.ph, %18
  %19 = phi float [ 0.000000e+00, %.lr.ph ], [ %38, %18 ]
  %20 = phi float [ 0.000000e+00, %.lr.ph ], [ %40, %18 ]
  %21 = phi float [ 0.000000e+00, %.lr.ph ], [ %42, %18 ]
  %22 = phi float [ 0.000000e+00, %.lr.ph ], [ %44, %18 ]
  %23 = phi float [ 0.000000e+00, %.lr.ph ], [ %46, %18 ]
  %24 = phi float [ 0.000000e+00, %.lr.ph ], [ %48, %18 ]
  %25 = phi float [ 0.000000e+00, %.lr.ph ], [ %50, %18 ]
  %26 = phi float [ 0.000000e+00, %.lr.ph ], [ %52, %18 ]
  %27 = phi i32 [ 0, %.lr.ph ], [ %53, %18 ]
  %28 = or disjoint i32 %27, %15, !dbg !19
  %29 = icmp slt i32 %28, %4, !dbg !20
  %.reass = add i32 %27, %invariant.op
  %30 = shl i32 %.reass, 1, !dbg !21
  %31 = select i1 %29, i32 %30, i32 -2147483648, !dbg !21
  %32 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %17, i32 %31, i32 0, i32 0), !dbg !21
  %bc18 = bitcast <4 x i32> %32 to <8 x i16>, !dbg !21
  %33 = zext <8 x i16> %bc18 to <8 x i32>, !dbg !21
  %34 = shl nuw <8 x i32> %33, splat (i32 16), !dbg !21
  %35 = bitcast <8 x i32> %34 to <8 x float>, !dbg !21
  %36 = fmul <8 x float> %35, %35, !dbg !22
  %37 = extractelement <8 x float> %36, i64 0, !dbg !23
  %38 = fadd float %19, %37, !dbg !23
  %39 = extractelement <8 x float> %36, i64 1, !dbg !23
  %40 = fadd float %20, %39, !dbg !23
  %41 = extractelement <8 x float> %36, i64 2, !dbg !23
  %42 = fadd float %21, %41, !dbg !23
  %43 = extractelement <8 x float> %36, i64 3, !dbg !23
  %44 = fadd float %22, %43, !dbg !23
  %45 = extractelement <8 x float> %36, i64 4, !dbg !23
  %46 = fadd float %23, %45, !dbg !23
  %47 = extractelement <8 x float> %36, i64 5, !dbg !23
  %48 = fadd float %24, %47, !dbg !23
  %49 = extractelement <8 x float> %36, i64 6, !dbg !23
  %50 = fadd float %25, %49, !dbg !23
  %51 = extractelement <8 x float> %36, i64 7, !dbg !23
  %52 = fadd float %26, %51, !dbg !23
  %53 = add i32 %27, 1024, !dbg !18
  %54 = icmp slt i32 %53, %4, !dbg !18
  br i1 %54, label %18, label %._crit_edge.loopexit, !dbg !18

._crit_edge.loopexit:                             ; preds = %18
  %55 = fadd float %38, %40, !dbg !24
  %56 = fadd float %42, %44, !dbg !24
  %57 = fadd float %46, %48, !dbg !24
  %58 = fadd float %50, %52, !dbg !24
  %59 = fadd float %55, %56, !dbg !24
  %60 = fadd float %57, %58, !dbg !24
  %61 = fadd float %59, %60, !dbg !24
  br label %._crit_edge, !dbg !24

._crit_edge:                                      ; preds = %._crit_edge.loopexit, %7
  %62 = phi float [ 0.000000e+00, %7 ], [ %61, %._crit_edge.loopexit ], !dbg !24
  %63 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %62, i32 280, i32 15, i32 15, i1 true), !dbg !11
  %64 = fadd float %62, %63, !dbg !24
  %65 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %64, i32 276, i32 15, i32 15, i1 true), !dbg !11
  %66 = fadd float %64, %65, !dbg !24
  %67 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %66, i32 274, i32 15, i32 15, i1 true), !dbg !11
  %68 = fadd float %66, %67, !dbg !24
  %69 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %68, i32 273, i32 15, i32 15, i1 true), !dbg !11
  %70 = fadd float %68, %69, !dbg !24
  %71 = bitcast float %70 to i32, !dbg !11
  %72 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %71, i32 -1, i32 -1, i1 true, i1 false), !dbg !11
  %73 = bitcast i32 %72 to float, !dbg !11
  %74 = fadd float %70, %73, !dbg !24
  %75 = tail call float @llvm.amdgcn.readlane.f32(float %74, i32 31), !dbg !11
  %76 = lshr exact i32 %10, 3, !dbg !11
  %77 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %76, !dbg !11
  %78 = insertelement <1 x float> poison, float %75, i64 0, !dbg !11
  store <1 x float> %78, ptr addrspace(3) %77, align 4, !dbg !11
  fence syncscope("workgroup") release, !dbg !11
  tail call void @llvm.amdgcn.s.barrier(), !dbg !11
  fence syncscope("workgroup") acquire, !dbg !11
  %79 = shl nuw nsw i32 %8, 2, !dbg !11
  %80 = and i32 %79, 12, !dbg !11
  %81 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %80, !dbg !11
  %82 = load <1 x float>, ptr addrspace(3) %81, align 4, !dbg !11
  %83 = extractelement <1 x float> %82, i64 0, !dbg !11
  %84 = bitcast float %83 to i32, !dbg !11
  %85 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %84, i32 354, i32 15, i32 15, i1 true), !dbg !11
  %86 = bitcast i32 %85 to float, !dbg !11
  %87 = fadd float %83, %86, !dbg !24
  %88 = bitcast float %87 to i32, !dbg !11
  %89 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %88, i32 353, i32 15, i32 15, i1 true), !dbg !11
  br i1 %16, label %.lr.ph29, label %._crit_edge30, !dbg !25

.lr.ph29:                                         ; preds = %._crit_edge
  %90 = bitcast i32 %89 to float, !dbg !11
  %91 = fadd float %87, %90, !dbg !24
  %92 = sitofp i32 %4 to float, !dbg !26
  %93 = fdiv float %91, %92, !dbg !26
  %94 = fadd float %93, f0x358637BD, !dbg !26
  %95 = tail call float @llvm.amdgcn.rsq.f32(float %94), !dbg !27
  %96 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %97 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 822243328)
  %98 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %2, i16 0, i64 2147483646, i32 822243328)
  %99 = insertelement <2 x float> poison, float %95, i64 0, !dbg !28
  %100 = shufflevector <2 x float> %99, <2 x float> poison, <2 x i32> zeroinitializer, !dbg !28
  br label %101, !dbg !25

101:                                              ; preds = %.lr.ph29, %101
  %102 = phi i32 [ 0, %.lr.ph29 ], [ %197, %101 ]
  %103 = or disjoint i32 %102, %15, !dbg !29
  %104 = icmp slt i32 %103, %4, !dbg !30
  %.reass27 = add i32 %102, %invariant.op
  %105 = shl i32 %.reass27, 1, !dbg !31
  %106 = select i1 %104, i32 %105, i32 -2147483648, !dbg !31
  %107 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %96, i32 %106, i32 0, i32 0), !dbg !31
  %bc = bitcast <4 x i32> %107 to <8 x i16>, !dbg !31
  %108 = shl i32 %103, 1, !dbg !32
  %109 = select i1 %104, i32 %108, i32 -2147483648, !dbg !32
  %110 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %97, i32 %109, i32 0, i32 0), !dbg !32
  %bc10 = bitcast <4 x i32> %110 to <8 x i16>, !dbg !28
  %111 = shufflevector <8 x i16> %bc, <8 x i16> poison, <2 x i32> <i32 0, i32 1>, !dbg !31
  %112 = zext <2 x i16> %111 to <2 x i32>, !dbg !31
  %113 = shl nuw <2 x i32> %112, splat (i32 16), !dbg !31
  %114 = bitcast <2 x i32> %113 to <2 x float>, !dbg !31
  %115 = fmul <2 x float> %100, %114, !dbg !28
  %116 = shufflevector <8 x i16> %bc10, <8 x i16> poison, <2 x i32> <i32 0, i32 1>, !dbg !28
  %117 = zext <2 x i16> %116 to <2 x i32>, !dbg !28
  %118 = shl nuw <2 x i32> %117, splat (i32 16), !dbg !28
  %119 = bitcast <2 x i32> %118 to <2 x float>, !dbg !28
  %120 = fmul <2 x float> %115, %119, !dbg !28
  %121 = bitcast <2 x float> %120 to <2 x i32>, !dbg !33
  %122 = fcmp uno <2 x float> %120, zeroinitializer, !dbg !33
  %123 = lshr <2 x i32> %121, splat (i32 16), !dbg !33
  %124 = and <2 x i32> %123, splat (i32 1), !dbg !33
  %125 = add <2 x i32> %121, splat (i32 32767), !dbg !33
  %126 = add <2 x i32> %125, %124, !dbg !33
  %127 = lshr <2 x i32> %126, splat (i32 16), !dbg !33
  %128 = trunc nuw <2 x i32> %127 to <2 x i16>, !dbg !33
  %129 = bitcast <2 x i16> %128 to <2 x bfloat>, !dbg !33
  %130 = select <2 x i1> %122, <2 x bfloat> splat (bfloat +nan(0x3F)), <2 x bfloat> %129, !dbg !33
  %131 = shufflevector <8 x i16> %bc, <8 x i16> poison, <2 x i32> <i32 2, i32 3>, !dbg !31
  %132 = zext <2 x i16> %131 to <2 x i32>, !dbg !31
  %133 = shl nuw <2 x i32> %132, splat (i32 16), !dbg !31
  %134 = bitcast <2 x i32> %133 to <2 x float>, !dbg !31
  %135 = fmul <2 x float> %100, %134, !dbg !28
  %136 = shufflevector <8 x i16> %bc10, <8 x i16> poison, <2 x i32> <i32 2, i32 3>, !dbg !28
  %137 = zext <2 x i16> %136 to <2 x i32>, !dbg !28
  %138 = shl nuw <2 x i32> %137, splat (i32 16), !dbg !28
  %139 = bitcast <2 x i32> %138 to <2 x float>, !dbg !28
  %140 = fmul <2 x float> %135, %139, !dbg !28
  %141 = bitcast <2 x float> %140 to <2 x i32>, !dbg !33
  %142 = fcmp uno <2 x float> %140, zeroinitializer, !dbg !33
  %143 = lshr <2 x i32> %141, splat (i32 16), !dbg !33
  %144 = and <2 x i32> %143, splat (i32 1), !dbg !33
  %145 = add <2 x i32> %141, splat (i32 32767), !dbg !33
  %146 = add <2 x i32> %145, %144, !dbg !33
  %147 = lshr <2 x i32> %146, splat (i32 16), !dbg !33
  %148 = trunc nuw <2 x i32> %147 to <2 x i16>, !dbg !33
  %149 = bitcast <2 x i16> %148 to <2 x bfloat>, !dbg !33
  %150 = select <2 x i1> %142, <2 x bfloat> splat (bfloat +nan(0x3F)), <2 x bfloat> %149, !dbg !33
  %151 = shufflevector <8 x i16> %bc, <8 x i16> poison, <2 x i32> <i32 4, i32 5>, !dbg !31
  %152 = zext <2 x i16> %151 to <2 x i32>, !dbg !31
  %153 = shl nuw <2 x i32> %152, splat (i32 16), !dbg !31
  %154 = bitcast <2 x i32> %153 to <2 x float>, !dbg !31
  %155 = fmul <2 x float> %100, %154, !dbg !28
  %156 = shufflevector <8 x i16> %bc10, <8 x i16> poison, <2 x i32> <i32 4, i32 5>, !dbg !28
  %157 = zext <2 x i16> %156 to <2 x i32>, !dbg !28
  %158 = shl nuw <2 x i32> %157, splat (i32 16), !dbg !28
  %159 = bitcast <2 x i32> %158 to <2 x float>, !dbg !28
  %160 = fmul <2 x float> %155, %159, !dbg !28
  %161 = bitcast <2 x float> %160 to <2 x i32>, !dbg !33
  %162 = fcmp uno <2 x float> %160, zeroinitializer, !dbg !33
  %163 = lshr <2 x i32> %161, splat (i32 16), !dbg !33
  %164 = and <2 x i32> %163, splat (i32 1), !dbg !33
  %165 = add <2 x i32> %161, splat (i32 32767), !dbg !33
  %166 = add <2 x i32> %165, %164, !dbg !33
  %167 = lshr <2 x i32> %166, splat (i32 16), !dbg !33
  %168 = trunc nuw <2 x i32> %167 to <2 x i16>, !dbg !33
  %169 = bitcast <2 x i16> %168 to <2 x bfloat>, !dbg !33
  %170 = select <2 x i1> %162, <2 x bfloat> splat (bfloat +nan(0x3F)), <2 x bfloat> %169, !dbg !33
  %171 = shufflevector <8 x i16> %bc, <8 x i16> poison, <2 x i32> <i32 6, i32 7>, !dbg !31
  %172 = zext <2 x i16> %171 to <2 x i32>, !dbg !31
  %173 = shl nuw <2 x i32> %172, splat (i32 16), !dbg !31
  %174 = bitcast <2 x i32> %173 to <2 x float>, !dbg !31
  %175 = fmul <2 x float> %100, %174, !dbg !28
  %176 = shufflevector <8 x i16> %bc10, <8 x i16> poison, <2 x i32> <i32 6, i32 7>, !dbg !28
  %177 = zext <2 x i16> %176 to <2 x i32>, !dbg !28
  %178 = shl nuw <2 x i32> %177, splat (i32 16), !dbg !28
  %179 = bitcast <2 x i32> %178 to <2 x float>, !dbg !28
  %180 = fmul <2 x float> %175, %179, !dbg !28
  %181 = bitcast <2 x float> %180 to <2 x i32>, !dbg !33
  %182 = fcmp uno <2 x float> %180, zeroinitializer, !dbg !33
  %183 = lshr <2 x i32> %181, splat (i32 16), !dbg !33
  %184 = and <2 x i32> %183, splat (i32 1), !dbg !33
  %185 = add <2 x i32> %181, splat (i32 32767), !dbg !33
  %186 = add <2 x i32> %185, %184, !dbg !33
  %187 = lshr <2 x i32> %186, splat (i32 16), !dbg !33
  %188 = trunc nuw <2 x i32> %187 to <2 x i16>, !dbg !33
  %189 = bitcast <2 x i16> %188 to <2 x bfloat>, !dbg !33
  %190 = select <2 x i1> %182, <2 x bfloat> splat (bfloat +nan(0x3F)), <2 x bfloat> %189, !dbg !33
  %191 = shufflevector <2 x bfloat> %130, <2 x bfloat> %150, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 poison, i32 poison, i32 poison, i32 poison>, !dbg !10
  %192 = shufflevector <2 x bfloat> %170, <2 x bfloat> poison, <8 x i32> <i32 0, i32 1, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>, !dbg !10
  %193 = shufflevector <8 x bfloat> %191, <8 x bfloat> %192, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 8, i32 9, i32 poison, i32 poison>, !dbg !10
  %194 = shufflevector <2 x bfloat> %190, <2 x bfloat> poison, <8 x i32> <i32 0, i32 1, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>, !dbg !10
  %195 = shufflevector <8 x bfloat> %193, <8 x bfloat> %194, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 8, i32 9>, !dbg !10
  %196 = bitcast <8 x bfloat> %195 to <4 x i32>, !dbg !10
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32> %196, ptr addrspace(8) %98, i32 %106, i32 0, i32 0), !dbg !10
  %197 = add i32 %102, 1024, !dbg !25
  %198 = icmp slt i32 %197, %4, !dbg !25
  br i1 %198, label %101, label %._crit_edge30, !dbg !25

._crit_edge30:                                    ; preds = %101, %._crit_edge
  ret void, !dbg !34
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #3

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.permlanex16.i32(i32, i32, i32, i32, i1 immarg, i1 immarg) #3

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #4

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #3

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.amdgcn.rsq.f32(float) #5

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #6

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write)
declare void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32>, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #7

; Function Attrs: convergent nocallback nofree nounwind willreturn memory(none)
declare float @llvm.amdgcn.readlane.f32(float, i32) #8

attributes #0 = { norecurse nounwind "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,128" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #4 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #5 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #7 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write) }
attributes #8 = { convergent nocallback nofree nounwind willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}

!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, producer: "triton", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "kernels.py", directory: "python/tests")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!4 = distinct !DISubprogram(name: "rms_norm", linkageName: "rms_norm", scope: !1, file: !1, line: 51, type: !5, scopeLine: 51, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!5 = !DISubroutineType(cc: DW_CC_normal, types: !6)
!6 = !{null, !7, !7, !7, !9, !9, !7, !7}
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "pointer", baseType: !8, size: 64, dwarfAddressSpace: 1)
!8 = !DIBasicType(name: "unknown_type", encoding: DW_ATE_signed)
!9 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = !DILocation(line: 63, column: 9, scope: !4)
!11 = !DILocation(line: 314, column: 12, scope: !12, inlinedAt: !14)
!12 = distinct !DILexicalBlockFile(scope: !4, file: !13, discriminator: 0)
!13 = !DIFile(filename: "standard.py", directory: "triton/language")
!14 = !DILocation(line: 58, column: 23, scope: !15)
!15 = distinct !DILexicalBlockFile(scope: !4, file: !1, discriminator: 0)
!16 = !DILocation(line: 52, column: 13, scope: !4)
!17 = !DILocation(line: 55, column: 26, scope: !4)
!18 = !DILocation(line: 54, column: 5, scope: !4)
!19 = !DILocation(line: 55, column: 18, scope: !4)
!20 = !DILocation(line: 56, column: 49, scope: !4)
!21 = !DILocation(line: 56, column: 16, scope: !4)
!22 = !DILocation(line: 57, column: 20, scope: !4)
!23 = !DILocation(line: 57, column: 9, scope: !4)
!24 = !DILocation(line: 287, column: 12, scope: !12, inlinedAt: !11)
!25 = !DILocation(line: 59, column: 5, scope: !4)
!26 = !DILocation(line: 58, column: 23, scope: !4)
!27 = !DILocation(line: 58, column: 14, scope: !4)
!28 = !DILocation(line: 62, column: 18, scope: !4)
!29 = !DILocation(line: 60, column: 18, scope: !4)
!30 = !DILocation(line: 61, column: 49, scope: !4)
!31 = !DILocation(line: 61, column: 16, scope: !4)
!32 = !DILocation(line: 62, column: 34, scope: !4)
!33 = !DILocation(line: 63, column: 40, scope: !4)
!34 = !DILocation(line: 51, column: 1, scope: !4)
