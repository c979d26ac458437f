; patc: --cpu gfx942 -p std.amdgpu.soffset --assume buffer-offsets-non-negative --assume buffer-in-bounds
; patc: --stats -o /dev/null
; A kernel written for this project and compiled by Triton 3.6.0 for gfx942.
; SAVES: 0 vector instructions at least
source_filename = "LLVMDialectModule"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.exp2.f32(float) #0

; Function Attrs: mustprogress nofree norecurse nounwind willreturn
define amdgpu_kernel void @softmax(ptr addrspace(1) inreg readonly captures(none) %0, ptr addrspace(1) inreg writeonly captures(none) %1, i32 inreg %2, i32 inreg %3, ptr addrspace(1) inreg readnone captures(none) %4, ptr addrspace(1) inreg readnone captures(none) %5) local_unnamed_addr #1 {
  %7 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %9 = and i32 %8, 255
  %10 = and i32 %8, 63
  %11 = lshr i32 %9, 6
  %12 = shl nuw nsw i32 %8, 2
  %13 = and i32 %12, 1020
  %14 = or disjoint i32 %13, 1024
  %15 = or disjoint i32 %13, 2048
  %16 = or i32 %12, 3072
  %17 = icmp slt i32 %13, %3
  %18 = icmp slt i32 %14, %3
  %19 = icmp slt i32 %15, %3
  %20 = icmp slt i32 %16, %3
  %21 = mul i32 %2, %7
  %22 = add i32 %21, %13
  %23 = add i32 %21, %14
  %24 = add i32 %21, %15
  %25 = add i32 %21, %16
  %26 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744)
  %27 = shl i32 %22, 2
  %28 = select i1 %17, i32 %27, i32 -2147483648
  %29 = tail call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %26, i32 %28, i32 0, i32 0)
  %30 = select i1 %17, <4 x float> %29, <4 x float> splat (float 0xFFF0000000000000)
  %31 = extractelement <4 x float> %30, i64 0
  %32 = extractelement <4 x float> %30, i64 1
  %33 = extractelement <4 x float> %30, i64 2
  %34 = extractelement <4 x float> %30, i64 3
  %35 = shl i32 %23, 2
  %36 = select i1 %18, i32 %35, i32 -2147483648
  %37 = tail call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %26, i32 %36, i32 0, i32 0)
  %38 = select i1 %18, <4 x float> %37, <4 x float> splat (float 0xFFF0000000000000)
  %39 = extractelement <4 x float> %38, i64 0
  %40 = extractelement <4 x float> %38, i64 1
  %41 = extractelement <4 x float> %38, i64 2
  %42 = extractelement <4 x float> %38, i64 3
  %43 = shl i32 %24, 2
  %44 = select i1 %19, i32 %43, i32 -2147483648
  %45 = tail call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %26, i32 %44, i32 0, i32 0)
  %46 = select i1 %19, <4 x float> %45, <4 x float> splat (float 0xFFF0000000000000)
  %47 = extractelement <4 x float> %46, i64 0
  %48 = extractelement <4 x float> %46, i64 1
  %49 = extractelement <4 x float> %46, i64 2
  %50 = extractelement <4 x float> %46, i64 3
  %51 = shl i32 %25, 2
  %52 = select i1 %20, i32 %51, i32 -2147483648
  %53 = tail call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %26, i32 %52, i32 0, i32 0)
  %54 = select i1 %20, <4 x float> %53, <4 x float> splat (float 0xFFF0000000000000)
  %55 = extractelement <4 x float> %54, i64 0
  %56 = extractelement <4 x float> %54, i64 1
  %57 = extractelement <4 x float> %54, i64 2
  %58 = extractelement <4 x float> %54, i64 3
  %59 = tail call float @llvm.maxnum.f32(float %31, float %32)
  %60 = tail call float @llvm.maxnum.f32(float %59, float %33)
  %61 = tail call float @llvm.maxnum.f32(float %60, float %34)
  %62 = tail call float @llvm.maxnum.f32(float %61, float %39)
  %63 = tail call float @llvm.maxnum.f32(float %62, float %40)
  %64 = tail call float @llvm.maxnum.f32(float %63, float %41)
  %65 = tail call float @llvm.maxnum.f32(float %64, float %42)
  %66 = tail call float @llvm.maxnum.f32(float %65, float %47)
  %67 = tail call float @llvm.maxnum.f32(float %66, float %48)
  %68 = tail call float @llvm.maxnum.f32(float %67, float %49)
  %69 = tail call float @llvm.maxnum.f32(float %68, float %50)
  %70 = tail call float @llvm.maxnum.f32(float %69, float %55)
  %71 = tail call float @llvm.maxnum.f32(float %70, float %56)
  %72 = tail call float @llvm.maxnum.f32(float %71, float %57)
  %73 = tail call float @llvm.maxnum.f32(float %72, float %58)
  %74 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %73, i32 280, i32 15, i32 15, i1 true)
  %75 = tail call float @llvm.maxnum.f32(float %73, float %74)
  %76 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %75, i32 276, i32 15, i32 15, i1 true)
  %77 = tail call float @llvm.maxnum.f32(float %75, float %76)
  %78 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %77, i32 274, i32 15, i32 15, i1 true)
  %79 = tail call float @llvm.maxnum.f32(float %77, float %78)
  %80 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %79, i32 273, i32 15, i32 15, i1 true)
  %81 = tail call float @llvm.maxnum.f32(float %79, float %80)
  %82 = tail call float @llvm.amdgcn.update.dpp.f32(float %81, float %81, i32 322, i32 10, i32 15, i1 true)
  %83 = tail call float @llvm.maxnum.f32(float %81, float %82)
  %84 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %83, i32 323, i32 15, i32 15, i1 true)
  %85 = tail call float @llvm.maxnum.f32(float %83, float %84)
  %86 = tail call float @llvm.amdgcn.readlane.f32(float %85, i32 63)
  %87 = icmp eq i32 %10, 0
  %88 = getelementptr float, ptr addrspace(3) @global_smem, i32 %11
  br i1 %87, label %89, label %90

89:                                               ; preds = %6
  store float %86, ptr addrspace(3) %88, align 4
  br label %90

90:                                               ; preds = %89, %6
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %91 = icmp samesign ult i32 %9, 4
  %92 = getelementptr float, ptr addrspace(3) @global_smem, i32 %9
  br i1 %91, label %93, label %95

93:                                               ; preds = %90
  %94 = load float, ptr addrspace(3) %92, align 4
  br label %95

95:                                               ; preds = %93, %90
  %96 = phi float [ %94, %93 ], [ 0.000000e+00, %90 ]
  %97 = bitcast float %96 to i32
  %98 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 %97, i32 %97, i32 78, i32 15, i32 15, i1 false)
  %99 = bitcast i32 %98 to float
  %100 = tail call float @llvm.maxnum.f32(float %96, float %99)
  %101 = bitcast float %100 to i32
  %102 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 %101, i32 %101, i32 177, i32 15, i32 15, i1 false)
  %103 = and i32 %8, 3
  %104 = icmp eq i32 %103, 0
  %105 = and i1 %91, %104
  br i1 %105, label %106, label %109

106:                                              ; preds = %95
  %107 = bitcast i32 %102 to float
  %108 = tail call float @llvm.maxnum.f32(float %100, float %107)
  store float %108, ptr addrspace(3) %92, align 4
  br label %109

109:                                              ; preds = %106, %95
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %110 = load float, ptr addrspace(3) @global_smem, align 16
  %111 = fsub float %31, %110
  %112 = fsub float %32, %110
  %113 = fsub float %33, %110
  %114 = fsub float %34, %110
  %115 = fsub float %39, %110
  %116 = fsub float %40, %110
  %117 = fsub float %41, %110
  %118 = fsub float %42, %110
  %119 = fsub float %47, %110
  %120 = fsub float %48, %110
  %121 = fsub float %49, %110
  %122 = fsub float %50, %110
  %123 = fsub float %55, %110
  %124 = fsub float %56, %110
  %125 = fsub float %57, %110
  %126 = fsub float %58, %110
  %127 = fmul float %111, 0x3FF7154760000000
  %128 = tail call float @llvm.exp2.f32(float %127)
  %129 = fmul float %112, 0x3FF7154760000000
  %130 = tail call float @llvm.exp2.f32(float %129)
  %131 = fmul float %113, 0x3FF7154760000000
  %132 = tail call float @llvm.exp2.f32(float %131)
  %133 = fmul float %114, 0x3FF7154760000000
  %134 = tail call float @llvm.exp2.f32(float %133)
  %135 = fmul float %115, 0x3FF7154760000000
  %136 = tail call float @llvm.exp2.f32(float %135)
  %137 = fmul float %116, 0x3FF7154760000000
  %138 = tail call float @llvm.exp2.f32(float %137)
  %139 = fmul float %117, 0x3FF7154760000000
  %140 = tail call float @llvm.exp2.f32(float %139)
  %141 = fmul float %118, 0x3FF7154760000000
  %142 = tail call float @llvm.exp2.f32(float %141)
  %143 = fmul float %119, 0x3FF7154760000000
  %144 = tail call float @llvm.exp2.f32(float %143)
  %145 = fmul float %120, 0x3FF7154760000000
  %146 = tail call float @llvm.exp2.f32(float %145)
  %147 = fmul float %121, 0x3FF7154760000000
  %148 = tail call float @llvm.exp2.f32(float %147)
  %149 = fmul float %122, 0x3FF7154760000000
  %150 = tail call float @llvm.exp2.f32(float %149)
  %151 = fmul float %123, 0x3FF7154760000000
  %152 = tail call float @llvm.exp2.f32(float %151)
  %153 = fmul float %124, 0x3FF7154760000000
  %154 = tail call float @llvm.exp2.f32(float %153)
  %155 = fmul float %125, 0x3FF7154760000000
  %156 = tail call float @llvm.exp2.f32(float %155)
  %157 = fmul float %126, 0x3FF7154760000000
  %158 = tail call float @llvm.exp2.f32(float %157)
  tail call void @llvm.amdgcn.s.waitcnt(i32 49279)
  tail call void @llvm.amdgcn.s.barrier()
  %159 = fadd float %128, %130
  %160 = fadd float %132, %159
  %161 = fadd float %134, %160
  %162 = fadd float %136, %161
  %163 = fadd float %138, %162
  %164 = fadd float %140, %163
  %165 = fadd float %142, %164
  %166 = fadd float %144, %165
  %167 = fadd float %146, %166
  %168 = fadd float %148, %167
  %169 = fadd float %150, %168
  %170 = fadd float %152, %169
  %171 = fadd float %154, %170
  %172 = fadd float %156, %171
  %173 = fadd float %158, %172
  %174 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %173, i32 280, i32 15, i32 15, i1 true)
  %175 = fadd float %174, %173
  %176 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %175, i32 276, i32 15, i32 15, i1 true)
  %177 = fadd float %176, %175
  %178 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %177, i32 274, i32 15, i32 15, i1 true)
  %179 = fadd float %178, %177
  %180 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %179, i32 273, i32 15, i32 15, i1 true)
  %181 = fadd float %180, %179
  %182 = tail call float @llvm.amdgcn.update.dpp.f32(float %181, float %181, i32 322, i32 10, i32 15, i1 true)
  %183 = fadd float %182, %181
  %184 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %183, i32 323, i32 15, i32 15, i1 true)
  %185 = fadd float %184, %183
  %186 = tail call float @llvm.amdgcn.readlane.f32(float %185, i32 63)
  br i1 %87, label %187, label %188

187:                                              ; preds = %109
  store float %186, ptr addrspace(3) %88, align 4
  br label %188

188:                                              ; preds = %187, %109
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %91, label %189, label %191

189:                                              ; preds = %188
  %190 = load float, ptr addrspace(3) %92, align 4
  br label %191

191:                                              ; preds = %189, %188
  %192 = phi float [ %190, %189 ], [ 0.000000e+00, %188 ]
  %193 = bitcast float %192 to i32
  %194 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 %193, i32 %193, i32 78, i32 15, i32 15, i1 false)
  %195 = bitcast i32 %194 to float
  %196 = fadd float %192, %195
  %197 = bitcast float %196 to i32
  %198 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 %197, i32 %197, i32 177, i32 15, i32 15, i1 false)
  br i1 %105, label %199, label %202

199:                                              ; preds = %191
  %200 = bitcast i32 %198 to float
  %201 = fadd float %196, %200
  store float %201, ptr addrspace(3) %92, align 4
  br label %202

202:                                              ; preds = %199, %191
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %203 = load float, ptr addrspace(3) @global_smem, align 16
  %204 = fdiv float %128, %203
  %205 = fdiv float %130, %203
  %206 = fdiv float %132, %203
  %207 = fdiv float %134, %203
  %208 = fdiv float %136, %203
  %209 = fdiv float %138, %203
  %210 = fdiv float %140, %203
  %211 = fdiv float %142, %203
  %212 = fdiv float %144, %203
  %213 = fdiv float %146, %203
  %214 = fdiv float %148, %203
  %215 = fdiv float %150, %203
  %216 = fdiv float %152, %203
  %217 = fdiv float %154, %203
  %218 = fdiv float %156, %203
  %219 = fdiv float %158, %203
  %220 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 159744)
  %221 = insertelement <4 x float> poison, float %204, i64 0
  %222 = insertelement <4 x float> %221, float %205, i64 1
  %223 = insertelement <4 x float> %222, float %206, i64 2
  %224 = insertelement <4 x float> %223, float %207, i64 3
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %224, ptr addrspace(8) %220, i32 %28, i32 0, i32 0)
  %225 = insertelement <4 x float> poison, float %208, i64 0
  %226 = insertelement <4 x float> %225, float %209, i64 1
  %227 = insertelement <4 x float> %226, float %210, i64 2
  %228 = insertelement <4 x float> %227, float %211, i64 3
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %228, ptr addrspace(8) %220, i32 %36, i32 0, i32 0)
  %229 = insertelement <4 x float> poison, float %212, i64 0
  %230 = insertelement <4 x float> %229, float %213, i64 1
  %231 = insertelement <4 x float> %230, float %214, i64 2
  %232 = insertelement <4 x float> %231, float %215, i64 3
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %232, ptr addrspace(8) %220, i32 %44, i32 0, i32 0)
  %233 = insertelement <4 x float> poison, float %216, i64 0
  %234 = insertelement <4 x float> %233, float %217, i64 1
  %235 = insertelement <4 x float> %234, float %218, i64 2
  %236 = insertelement <4 x float> %235, float %219, i64 3
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %236, ptr addrspace(8) %220, i32 %52, i32 0, i32 0)
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #0

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #3

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.maxnum.f32(float, float) #0

; Function Attrs: convergent nocallback nofree nounwind willreturn memory(none)
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #4

; Function Attrs: convergent nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #5

; Function Attrs: convergent nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #4

; Function Attrs: nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.waitcnt(i32 immarg) #6

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: write)
declare void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float>, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #7

; Function Attrs: convergent nocallback nofree nounwind willreturn memory(none)
declare float @llvm.amdgcn.readlane.f32(float, i32) #4

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { mustprogress nofree norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-waves-per-eu"="0, 0" "denormal-fp-math-f32"="ieee" "uniform-work-group-size"="true" }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #4 = { convergent nocallback nofree nounwind willreturn memory(none) }
attributes #5 = { convergent nocallback nofree nounwind willreturn }
attributes #6 = { nocallback nofree nounwind willreturn }
attributes #7 = { nocallback nofree nosync nounwind willreturn memory(argmem: write) }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
