; What the rewrite leaves dead goes, the counter's cycle too. What was dead already, or has an effect, stays.
declare i32 @effect()

define i32 @f(i32 %x, ptr %p, i1 %c) !dbg !3 {
entry:
  %dead.already = add i32 %x, 1
  %called = call i32 @effect()
  %loaded = load i32, ptr %p
  %salvaged = add i32 %x, 5
    #dbg_value(i32 %salvaged, !5, !DIExpression(), !4)
  br label %loop
loop:
  %i = phi i32 [ %loaded, %entry ], [ %next, %loop ]
  %next = add i32 %i, %called
  br i1 %c, label %loop, label %done
done:
  %sum = add i32 %next, %salvaged
  %r = mul i32 %sum, 0, !dbg !4
    #dbg_value(i32 %r, !5, !DIExpression(), !4)
  ret i32 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "kernel.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 7, column: 12, scope: !3)
!5 = !DILocalVariable(name: "v", scope: !3)
