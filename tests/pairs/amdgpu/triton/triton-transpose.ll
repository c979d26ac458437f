; patc: --cpu gfx942 -p std.amdgpu.soffset --assume buffer-offsets-non-negative --assume buffer-in-bounds
; patc: --stats -o /dev/null
; A kernel written for this project and compiled by Triton 3.6.0 for gfx942.
; SAVES: 5 vector instructions at least
source_filename = "LLVMDialectModule"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16

; Function Attrs: mustprogress nofree norecurse nounwind willreturn
define amdgpu_kernel void @transpose(ptr addrspace(1) inreg readonly captures(none) %0, ptr addrspace(1) inreg writeonly captures(none) %1, i32 inreg %2, i32 inreg %3, ptr addrspace(1) inreg readnone captures(none) %4, ptr addrspace(1) inreg readnone captures(none) %5) local_unnamed_addr #0 {
  %7 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %8 = shl i32 %7, 6
  %9 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %10 = lshr i32 %9, 4
  %11 = and i32 %10, 15
  %12 = or disjoint i32 %11, 16
  %13 = or disjoint i32 %11, 32
  %14 = or i32 %10, 48
  %15 = shl nuw nsw i32 %9, 2
  %16 = and i32 %15, 60
  %17 = or disjoint i32 %11, %8
  %18 = or disjoint i32 %12, %8
  %19 = or disjoint i32 %13, %8
  %20 = or disjoint i32 %14, %8
  %21 = or disjoint i32 %16, %8
  %22 = tail call i32 @llvm.amdgcn.workgroup.id.y()
  %23 = shl i32 %22, 6
  %24 = or disjoint i32 %16, %23
  %25 = or disjoint i32 %11, %23
  %26 = or disjoint i32 %12, %23
  %27 = or disjoint i32 %13, %23
  %28 = or disjoint i32 %14, %23
  %29 = icmp slt i32 %17, %2
  %30 = icmp slt i32 %18, %2
  %31 = icmp slt i32 %19, %2
  %32 = icmp slt i32 %20, %2
  %33 = icmp slt i32 %24, %3
  %34 = and i1 %29, %33
  %35 = and i1 %30, %33
  %36 = and i1 %31, %33
  %37 = and i1 %32, %33
  %38 = mul i32 %3, %8
  %39 = mul i32 %3, %11
  %40 = mul i32 %3, %12
  %41 = mul i32 %3, %13
  %42 = mul i32 %3, %14
  %43 = add i32 %38, %23
  %44 = or disjoint i32 %43, %16
  %45 = add i32 %44, %39
  %46 = add i32 %44, %40
  %47 = add i32 %44, %41
  %48 = add i32 %44, %42
  %49 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744)
  %50 = shl i32 %45, 2
  %51 = select i1 %34, i32 %50, i32 -2147483648
  %52 = tail call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %49, i32 %51, i32 0, i32 0)
  %53 = shl i32 %46, 2
  %54 = select i1 %35, i32 %53, i32 -2147483648
  %55 = tail call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %49, i32 %54, i32 0, i32 0)
  %56 = shl i32 %47, 2
  %57 = select i1 %36, i32 %56, i32 -2147483648
  %58 = tail call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %49, i32 %57, i32 0, i32 0)
  %59 = shl i32 %48, 2
  %60 = select i1 %37, i32 %59, i32 -2147483648
  %61 = tail call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %49, i32 %60, i32 0, i32 0)
  %62 = icmp slt i32 %25, %3
  %63 = icmp slt i32 %26, %3
  %64 = icmp slt i32 %27, %3
  %65 = icmp slt i32 %28, %3
  %66 = icmp slt i32 %21, %2
  %67 = and i1 %66, %62
  %68 = and i1 %66, %63
  %69 = and i1 %66, %64
  %70 = and i1 %66, %65
  %71 = mul i32 %2, %23
  %72 = mul i32 %2, %11
  %73 = mul i32 %2, %12
  %74 = mul i32 %2, %13
  %75 = mul i32 %2, %14
  %76 = add i32 %71, %8
  %77 = or disjoint i32 %76, %16
  %78 = add i32 %77, %72
  %79 = add i32 %77, %73
  %80 = add i32 %77, %74
  %81 = add i32 %77, %75
  %82 = shl nuw nsw i32 %9, 6
  %83 = and i32 %82, 3840
  %84 = shl nuw nsw i32 %9, 3
  %85 = and i32 %84, 112
  %86 = lshr i32 %9, 1
  %87 = and i32 %86, 96
  %88 = lshr i32 %9, 2
  %89 = and i32 %88, 12
  %90 = shl nuw nsw i32 %9, 12
  %91 = and i32 %90, 4096
  %92 = or disjoint i32 %83, %85
  %93 = or disjoint i32 %87, %89
  %94 = xor i32 %92, %93
  %95 = or disjoint i32 %94, %91
  %96 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %95
  %97 = shufflevector <4 x float> %52, <4 x float> poison, <1 x i32> zeroinitializer
  store <1 x float> %97, ptr addrspace(3) %96, align 4
  %98 = getelementptr inbounds nuw i8, ptr addrspace(3) %96, i32 8192
  %99 = shufflevector <4 x float> %52, <4 x float> poison, <1 x i32> <i32 1>
  store <1 x float> %99, ptr addrspace(3) %98, align 4
  %100 = xor i32 %95, 144
  %101 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %100
  %102 = shufflevector <4 x float> %52, <4 x float> poison, <1 x i32> <i32 2>
  store <1 x float> %102, ptr addrspace(3) %101, align 4
  %103 = getelementptr inbounds nuw i8, ptr addrspace(3) %101, i32 8192
  %104 = shufflevector <4 x float> %52, <4 x float> poison, <1 x i32> <i32 3>
  store <1 x float> %104, ptr addrspace(3) %103, align 4
  %105 = xor i32 %95, 4
  %106 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %105
  %107 = shufflevector <4 x float> %55, <4 x float> poison, <1 x i32> zeroinitializer
  store <1 x float> %107, ptr addrspace(3) %106, align 4
  %108 = getelementptr inbounds nuw i8, ptr addrspace(3) %106, i32 8192
  %109 = shufflevector <4 x float> %55, <4 x float> poison, <1 x i32> <i32 1>
  store <1 x float> %109, ptr addrspace(3) %108, align 4
  %110 = xor i32 %95, 148
  %111 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %110
  %112 = shufflevector <4 x float> %55, <4 x float> poison, <1 x i32> <i32 2>
  store <1 x float> %112, ptr addrspace(3) %111, align 4
  %113 = getelementptr inbounds nuw i8, ptr addrspace(3) %111, i32 8192
  %114 = shufflevector <4 x float> %55, <4 x float> poison, <1 x i32> <i32 3>
  store <1 x float> %114, ptr addrspace(3) %113, align 4
  %115 = xor i32 %95, 8
  %116 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %115
  %117 = shufflevector <4 x float> %58, <4 x float> poison, <1 x i32> zeroinitializer
  store <1 x float> %117, ptr addrspace(3) %116, align 4
  %118 = getelementptr inbounds nuw i8, ptr addrspace(3) %116, i32 8192
  %119 = shufflevector <4 x float> %58, <4 x float> poison, <1 x i32> <i32 1>
  store <1 x float> %119, ptr addrspace(3) %118, align 4
  %120 = xor i32 %95, 152
  %121 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %120
  %122 = shufflevector <4 x float> %58, <4 x float> poison, <1 x i32> <i32 2>
  store <1 x float> %122, ptr addrspace(3) %121, align 4
  %123 = getelementptr inbounds nuw i8, ptr addrspace(3) %121, i32 8192
  %124 = shufflevector <4 x float> %58, <4 x float> poison, <1 x i32> <i32 3>
  store <1 x float> %124, ptr addrspace(3) %123, align 4
  %125 = xor i32 %95, 12
  %126 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %125
  %127 = shufflevector <4 x float> %61, <4 x float> poison, <1 x i32> zeroinitializer
  store <1 x float> %127, ptr addrspace(3) %126, align 4
  %128 = getelementptr inbounds nuw i8, ptr addrspace(3) %126, i32 8192
  %129 = shufflevector <4 x float> %61, <4 x float> poison, <1 x i32> <i32 1>
  store <1 x float> %129, ptr addrspace(3) %128, align 4
  %130 = xor i32 %95, 156
  %131 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %130
  %132 = shufflevector <4 x float> %61, <4 x float> poison, <1 x i32> <i32 2>
  store <1 x float> %132, ptr addrspace(3) %131, align 4
  %133 = getelementptr inbounds nuw i8, ptr addrspace(3) %131, i32 8192
  %134 = shufflevector <4 x float> %61, <4 x float> poison, <1 x i32> <i32 3>
  store <1 x float> %134, ptr addrspace(3) %133, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %135 = shl nuw nsw i32 %9, 5
  %136 = and i32 %135, 96
  %137 = and i32 %9, 12
  %138 = shl nuw nsw i32 %9, 9
  %139 = and i32 %138, 8192
  %140 = and i32 %9, 32
  %141 = icmp eq i32 %140, 0
  %142 = select i1 %141, i32 0, i32 144
  %143 = and i32 %82, 4096
  %144 = lshr i32 %9, 3
  %145 = and i32 %144, 16
  %146 = xor i32 %142, %145
  %147 = or disjoint i32 %143, %137
  %148 = or disjoint i32 %147, %139
  %149 = or disjoint i32 %148, %136
  %150 = or disjoint i32 %149, %146
  %151 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %150
  %152 = load <1 x float>, ptr addrspace(3) %151, align 4
  %153 = xor i32 %150, 1028
  %154 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %153
  %155 = load <1 x float>, ptr addrspace(3) %154, align 4
  %156 = xor i32 %150, 2056
  %157 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %156
  %158 = load <1 x float>, ptr addrspace(3) %157, align 4
  %159 = shufflevector <1 x float> %158, <1 x float> poison, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %160 = xor i32 %150, 3084
  %161 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %160
  %162 = load <1 x float>, ptr addrspace(3) %161, align 4
  %163 = shufflevector <1 x float> %162, <1 x float> poison, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %164 = xor i32 %150, 288
  %165 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %164
  %166 = load <1 x float>, ptr addrspace(3) %165, align 4
  %167 = xor i32 %150, 1316
  %168 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %167
  %169 = load <1 x float>, ptr addrspace(3) %168, align 4
  %170 = xor i32 %150, 2344
  %171 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %170
  %172 = load <1 x float>, ptr addrspace(3) %171, align 4
  %173 = shufflevector <1 x float> %172, <1 x float> poison, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %174 = xor i32 %150, 3372
  %175 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %174
  %176 = load <1 x float>, ptr addrspace(3) %175, align 4
  %177 = shufflevector <1 x float> %176, <1 x float> poison, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %178 = xor i32 %150, 576
  %179 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %178
  %180 = load <1 x float>, ptr addrspace(3) %179, align 4
  %181 = xor i32 %150, 1604
  %182 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %181
  %183 = load <1 x float>, ptr addrspace(3) %182, align 4
  %184 = xor i32 %150, 2632
  %185 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %184
  %186 = load <1 x float>, ptr addrspace(3) %185, align 4
  %187 = shufflevector <1 x float> %186, <1 x float> poison, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %188 = xor i32 %150, 3660
  %189 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %188
  %190 = load <1 x float>, ptr addrspace(3) %189, align 4
  %191 = shufflevector <1 x float> %190, <1 x float> poison, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %192 = xor i32 %150, 864
  %193 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %192
  %194 = load <1 x float>, ptr addrspace(3) %193, align 4
  %195 = xor i32 %150, 1892
  %196 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %195
  %197 = load <1 x float>, ptr addrspace(3) %196, align 4
  %198 = xor i32 %150, 2920
  %199 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %198
  %200 = load <1 x float>, ptr addrspace(3) %199, align 4
  %201 = shufflevector <1 x float> %200, <1 x float> poison, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %202 = xor i32 %150, 3948
  %203 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %202
  %204 = load <1 x float>, ptr addrspace(3) %203, align 4
  %205 = shufflevector <1 x float> %204, <1 x float> poison, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %206 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 159744)
  %207 = shufflevector <1 x float> %152, <1 x float> %155, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %208 = shufflevector <4 x float> %207, <4 x float> %159, <4 x i32> <i32 0, i32 1, i32 4, i32 poison>
  %209 = shufflevector <4 x float> %208, <4 x float> %163, <4 x i32> <i32 0, i32 1, i32 2, i32 4>
  %210 = shl i32 %78, 2
  %211 = select i1 %67, i32 %210, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %209, ptr addrspace(8) %206, i32 %211, i32 0, i32 0)
  %212 = shufflevector <1 x float> %166, <1 x float> %169, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %213 = shufflevector <4 x float> %212, <4 x float> %173, <4 x i32> <i32 0, i32 1, i32 4, i32 poison>
  %214 = shufflevector <4 x float> %213, <4 x float> %177, <4 x i32> <i32 0, i32 1, i32 2, i32 4>
  %215 = shl i32 %79, 2
  %216 = select i1 %68, i32 %215, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %214, ptr addrspace(8) %206, i32 %216, i32 0, i32 0)
  %217 = shufflevector <1 x float> %180, <1 x float> %183, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %218 = shufflevector <4 x float> %217, <4 x float> %187, <4 x i32> <i32 0, i32 1, i32 4, i32 poison>
  %219 = shufflevector <4 x float> %218, <4 x float> %191, <4 x i32> <i32 0, i32 1, i32 2, i32 4>
  %220 = shl i32 %80, 2
  %221 = select i1 %69, i32 %220, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %219, ptr addrspace(8) %206, i32 %221, i32 0, i32 0)
  %222 = shufflevector <1 x float> %194, <1 x float> %197, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %223 = shufflevector <4 x float> %222, <4 x float> %201, <4 x i32> <i32 0, i32 1, i32 4, i32 poison>
  %224 = shufflevector <4 x float> %223, <4 x float> %205, <4 x i32> <i32 0, i32 1, i32 2, i32 4>
  %225 = shl i32 %81, 2
  %226 = select i1 %70, i32 %225, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %224, ptr addrspace(8) %206, i32 %226, i32 0, i32 0)
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.y() #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #3

; Function Attrs: convergent nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: write)
declare void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float>, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #5

attributes #0 = { mustprogress nofree norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-waves-per-eu"="0, 0" "denormal-fp-math-f32"="ieee" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #4 = { convergent nocallback nofree nounwind willreturn }
attributes #5 = { nocallback nofree nosync nounwind willreturn memory(argmem: write) }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
