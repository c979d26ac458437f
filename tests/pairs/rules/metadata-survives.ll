; A changed function is verified with its metadata put aside. All of it comes back, and the records of a run of erased
; instructions stay in their order.
define i32 @f(ptr %p, i32 %x) !dbg !3 !prof !9 !type !10 !type !11 {
entry:
  %slot = alloca i32, !DIAssignID !14
    #dbg_assign(i32 poison, !4, !DIExpression(), !14, ptr %slot, !DIExpression(), !5)
  br label %loop

loop:
    #dbg_value(i32 1, !4, !DIExpression(), !5)
  %a = add i32 %x, 0, !dbg !5
    #dbg_value(i32 2, !4, !DIExpression(), !5)
  %b = add i32 %a, 0, !dbg !5
    #dbg_value(i32 %b, !4, !DIExpression(), !5)
  %c = add i32 %b, 0, !dbg !5
    #dbg_value(i32 4, !4, !DIExpression(), !5)
  %l = load volatile i32, ptr %p, !dbg !5, !range !12, !noundef !13
  %again = icmp eq i32 %l, %c, !dbg !5
  br i1 %again, label %loop, label %exit, !dbg !5, !llvm.loop !7

exit:
  ret i32 %l
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !13), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "v", scope: !3, file: !1, type: !6)
!5 = !DILocation(line: 2, scope: !3)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = distinct !{!7, !5, !8}
!8 = !{!"llvm.loop.mustprogress"}
!9 = !{!"function_entry_count", i64 3}
!10 = !{i64 0, !"second"}
!11 = !{i64 0, !"first"}
!12 = !{i32 0, i32 9}
!13 = !{}
!14 = distinct !DIAssignID()
