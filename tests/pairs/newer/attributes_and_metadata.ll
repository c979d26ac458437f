; Groups, nodes and globals keep their numbers, and a new intrinsic is declared at the end.
target triple = "amdgpu9.42-amd-amdhsa"

@5 = addrspace(1) global i32 0

define float @f(i32 %3, i32 %7, ptr dead_on_return(8) %p) #9 !dbg !40 {
  %m = mul i32 %3, 8, !dbg !50
  %less = icmp ult i32 %m, %7, !dbg !51
  %least = select i1 %less, i32 %m, i32 %7, !dbg !51
  store i32 %least, ptr addrspace(1) @5, align 4, !dbg !52, !mem.cache_hint !3
  call void @g(ptr dead_on_return(8) nofreeobj %p) #4, !dbg !52
  call void @g(ptr %p) cold, !dbg !52
  %r = uitofp nneg nsz i32 %least to float, !dbg !52
  ret float %r, !dbg !52
}

declare void @g(ptr) #2

attributes #2 = { noipa nooutline }
attributes #4 = { memory(readwrite, target_mem: none) "uniform-work-group-size" }
attributes #9 = { flatten denormal_fpenv(dynamic, float: preservesign|ieee) }

!llvm.dbg.cu = !{!20}
!llvm.module.flags = !{!1}

!1 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !{!"level", !"l2"}}
!20 = distinct !DICompileUnit(language: DW_LANG_C, file: !21, someday: true, emissionKind: FullDebug)
!21 = !DIFile(filename: "f.c", directory: "")
!22 = !DISomeday(name: "n")
!40 = distinct !DISubprogram(name: "f", file: !21, spFlags: DISPFlagDefinition, unit: !20, retainedNodes: !{!22})
!50 = !DILocation(line: 2, scope: !40)
!51 = !DILocation(line: 3, scope: !40, someday: 1)
!52 = !DILocation(line: 3, scope: !40, someday: 2)
