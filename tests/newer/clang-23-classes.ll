; ModuleID = 'clang-23-classes.cpp'
source_filename = "clang-23-classes.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Base = type <{ ptr, i32, [4 x i8] }>

@ratio = dso_local local_unnamed_addr global x86_fp80 1.100000e+00, align 16, !dbg !0
@_ZZ6scalediE5calls = internal unnamed_addr global i32 0, align 4, !dbg !11
@_ZTIi = external constant ptr
@_ZTV4Base = external constant { [4 x ptr] }, align 8, !dbg !5

; Function Attrs: mustprogress uwtable
define dso_local noundef nofpclass(nan inf) float @_Z6scaledi(i32 noundef %0) local_unnamed_addr #0 personality ptr @__gxx_personality_v0 !dbg !13 {
  %2 = alloca %struct.Base, align 8, !DIAssignID !38
    #dbg_assign(i1 poison, !24, !DIExpression(), !38, ptr %2, !DIExpression(), !39)
    #dbg_value(i32 %0, !19, !DIExpression(), !39)
    #dbg_value(i32 %0, !23, !DIExpression(DW_OP_constu, 8, DW_OP_mul, DW_OP_stack_value), !39)
  call void @llvm.lifetime.start.p0(ptr nonnull %2) #7, !dbg !40
    #dbg_value(ptr %2, !41, !DIExpression(), !49)
  store ptr getelementptr inbounds nuw inrange(-16, 16) (i8, ptr @_ZTV4Base, i64 16), ptr %2, align 8, !dbg !51, !tbaa !52, !DIAssignID !54
    #dbg_assign(ptr getelementptr inbounds nuw inrange(-16, 16) (i8, ptr @_ZTV4Base, i64 16), !24, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !54, ptr %2, !DIExpression(), !39)
  invoke void @_Z9may_throwv()
          to label %11 unwind label %3, !dbg !55

3:                                                ; preds = %1
  %4 = landingpad { ptr, i32 }
          cleanup
          catch ptr @_ZTIi, !dbg !57
  %5 = extractvalue { ptr, i32 } %4, 1, !dbg !57
  %6 = tail call i32 @llvm.eh.typeid.for.p0(ptr nonnull @_ZTIi) #7, !dbg !58
  %7 = icmp eq i32 %5, %6, !dbg !58
  br i1 %7, label %8, label %19, !dbg !58

8:                                                ; preds = %3
  %9 = extractvalue { ptr, i32 } %4, 0, !dbg !57
  %10 = tail call ptr @__cxa_begin_catch(ptr %9) #7, !dbg !58
    #dbg_value(i32 poison, !25, !DIExpression(), !39)
  tail call void @__cxa_end_catch() #7, !dbg !59
  br label %17

11:                                               ; preds = %1
  %12 = shl nsw i32 %0, 3, !dbg !61
    #dbg_value(i32 %12, !23, !DIExpression(), !39)
  %13 = load i32, ptr @_ZZ6scalediE5calls, align 4, !dbg !62, !tbaa !63
  %14 = add nsw i32 %13, %12, !dbg !64
  store i32 %14, ptr @_ZZ6scalediE5calls, align 4, !dbg !65, !tbaa !63
  %15 = sitofp fast i32 %14 to float, !dbg !66
  %16 = fmul fast float %15, 1.000000e-01, !dbg !67
  br label %17, !dbg !68

17:                                               ; preds = %11, %8
  %18 = phi nsz float [ %16, %11 ], [ -3.000000e-01, %8 ], !dbg !39
  call void @_ZN4BaseD1Ev(ptr noundef nonnull align 8 dead_on_return(12) dereferenceable(12) %2) #7, !dbg !69
  call void @llvm.lifetime.end.p0(ptr nonnull %2) #7, !dbg !69
  ret float %18, !dbg !70

19:                                               ; preds = %3
  call void @_ZN4BaseD1Ev(ptr noundef nonnull align 8 dead_on_return(12) dereferenceable(12) %2) #7, !dbg !69
  call void @llvm.lifetime.end.p0(ptr nonnull %2) #7, !dbg !69
  resume { ptr, i32 } %4, !dbg !69
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare !dbg !71 void @_Z9may_throwv() local_unnamed_addr #2

declare i32 @__gxx_personality_v0(...)

; Function Attrs: nofree nosync nounwind memory(none)
declare i32 @llvm.eh.typeid.for.p0(ptr) #3

declare ptr @__cxa_begin_catch(ptr) local_unnamed_addr

declare void @__cxa_end_catch() local_unnamed_addr

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind
declare !dbg !74 void @_ZN4BaseD1Ev(ptr noundef nonnull align 8 dead_on_return(12) dereferenceable(12)) unnamed_addr #4

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none) uwtable
define dso_local void @_Z4sinePPd(ptr nofree noundef readonly captures(none) %0) local_unnamed_addr #5 !dbg !75 {
    #dbg_value(ptr %0, !82, !DIExpression(), !83)
  %2 = load ptr, ptr %0, align 8, !dbg !84, !tbaa !85
  %3 = load double, ptr %2, align 8, !dbg !88, !tbaa !89
  %4 = tail call fast double @llvm.sin.f64(double %3), !dbg !91
  store double %4, ptr %2, align 8, !dbg !92, !tbaa !89
  ret void, !dbg !93
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.sin.f64(double) #6

attributes #0 = { mustprogress uwtable "min-legal-vector-width"="0" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nofree nosync nounwind memory(none) }
attributes #4 = { nounwind "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { mustprogress nofree norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem: none) uwtable "min-legal-vector-width"="0" "no-signed-zeros-fp-math"="true" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!26, !27, !28, !29, !30, !31}
!llvm.ident = !{!32}
!llvm.errno.tbaa = !{!33}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "ratio", scope: !2, file: !3, line: 8, type: !10, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, producer: "clang version 23.1.3", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "clang-23-classes.cpp", directory: ".", checksumkind: CSK_MD5, checksum: "b94f0c6c5ee6ce4ef389f9346e8f5ff4")
!4 = !{!0, !5}
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(name: "__clang_vtable", linkageName: "_ZTV4Base", scope: !2, file: !3, type: !7, isLocal: false, isDefinition: true, declaration: !8, align: 64)
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!8 = !DIDerivedType(tag: DW_TAG_variable, name: "__clang_vtable", scope: !9, file: !3, baseType: !7, flags: DIFlagPrivate | DIFlagArtificial | DIFlagStaticMember)
!9 = !DICompositeType(tag: DW_TAG_structure_type, name: "Base", file: !3, line: 2, size: 128, flags: DIFlagFwdDecl | DIFlagNonTrivial, identifier: "_ZTS4Base")
!10 = !DIBasicType(name: "long double", size: 128, encoding: DW_ATE_float)
!11 = !DIGlobalVariableExpression(var: !12, expr: !DIExpression())
!12 = distinct !DIGlobalVariable(name: "calls", scope: !13, file: !3, line: 11, type: !17, isLocal: true, isDefinition: true)
!13 = distinct !DISubprogram(name: "scaled", linkageName: "_Z6scaledi", scope: !3, file: !3, line: 10, type: !14, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !18, keyInstructions: true)
!14 = !DISubroutineType(types: !15)
!15 = !{!16, !17}
!16 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!17 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!18 = !{!19, !11, !20, !23, !24, !25}
!19 = !DILocalVariable(name: "n", arg: 1, scope: !13, file: !3, line: 10, type: !17)
!20 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Local", scope: !13, file: !3, line: 12, size: 32, flags: DIFlagTypePassByValue, elements: !21)
!21 = !{!22}
!22 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !20, file: !3, line: 12, baseType: !17, size: 32)
!23 = !DILocalVariable(name: "local", scope: !13, file: !3, line: 12, type: !20)
!24 = !DILocalVariable(name: "base", scope: !13, file: !3, line: 13, type: !9)
!25 = !DILocalVariable(scope: !13, file: !3, line: 16, type: !17)
!26 = !{i32 7, !"Dwarf Version", i32 5}
!27 = !{i32 2, !"Debug Info Version", i32 3}
!28 = !{i32 8, !"PIC Level", i32 2}
!29 = !{i32 7, !"PIE Level", i32 2}
!30 = !{i32 7, !"uwtable", i32 2}
!31 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!32 = !{!"clang version 23.1.3"}
!33 = !{!34, !35, i64 0}
!34 = !{!"__libc_errno", !35, i64 0}
!35 = !{!"int", !36, i64 0}
!36 = !{!"omnipotent char", !37, i64 0}
!37 = !{!"Simple C++ TBAA"}
!38 = distinct !DIAssignID()
!39 = !DILocation(line: 0, scope: !13)
!40 = !DILocation(line: 13, column: 3, scope: !13)
!41 = !DILocalVariable(name: "this", arg: 1, scope: !42, type: !48, flags: DIFlagArtificial | DIFlagObjectPointer)
!42 = distinct !DISubprogram(name: "Base", linkageName: "_ZN4BaseC2Ev", scope: !9, file: !3, line: 2, type: !43, scopeLine: 2, flags: DIFlagArtificial | DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, declaration: !46, retainedNodes: !47, keyInstructions: true)
!43 = !DISubroutineType(types: !44)
!44 = !{null, !45}
!45 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !9, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!46 = !DISubprogram(name: "Base", linkageName: "_ZN4BaseC4Ev", scope: !9, type: !43, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized)
!47 = !{!41}
!48 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !9, size: 64)
!49 = !DILocation(line: 0, scope: !42, inlinedAt: !50)
!50 = distinct !DILocation(line: 13, column: 8, scope: !13)
!51 = !DILocation(line: 2, column: 8, scope: !42, inlinedAt: !50)
!52 = !{!53, !53, i64 0}
!53 = !{!"vtable pointer", !37, i64 0}
!54 = distinct !DIAssignID()
!55 = !DILocation(line: 15, column: 5, scope: !56)
!56 = distinct !DILexicalBlock(scope: !13, file: !3, line: 14, column: 7)
!57 = !DILocation(line: 20, column: 1, scope: !56)
!58 = !DILocation(line: 16, column: 3, scope: !56)
!59 = !DILocation(line: 18, column: 3, scope: !60)
!60 = distinct !DILexicalBlock(scope: !13, file: !3, line: 16, column: 17)
!61 = !DILocation(line: 12, column: 39, scope: !13, atomGroup: 1, atomRank: 2)
!62 = !DILocation(line: 19, column: 17, scope: !13)
!63 = !{!35, !35, i64 0}
!64 = !DILocation(line: 19, column: 17, scope: !13, atomGroup: 5, atomRank: 2)
!65 = !DILocation(line: 19, column: 17, scope: !13, atomGroup: 5, atomRank: 1)
!66 = !DILocation(line: 19, column: 10, scope: !13)
!67 = !DILocation(line: 19, column: 33, scope: !13, atomGroup: 4, atomRank: 2)
!68 = !DILocation(line: 19, column: 3, scope: !13, atomGroup: 4, atomRank: 1)
!69 = !DILocation(line: 20, column: 1, scope: !13)
!70 = !DILocation(line: 20, column: 1, scope: !13, atomGroup: 6, atomRank: 1)
!71 = !DISubprogram(name: "may_throw", linkageName: "_Z9may_throwv", scope: !3, file: !3, line: 7, type: !72, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!72 = !DISubroutineType(types: !73)
!73 = !{null}
!74 = !DISubprogram(name: "~Base", linkageName: "_ZN4BaseD1Ev", scope: !9, file: !3, line: 3, type: !43, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!75 = distinct !DISubprogram(name: "sine", linkageName: "_Z4sinePPd", scope: !3, file: !3, line: 22, type: !76, scopeLine: 22, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !81, keyInstructions: true)
!76 = !DISubroutineType(types: !77)
!77 = !{null, !78}
!78 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !79, size: 64)
!79 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !80, size: 64)
!80 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!81 = !{!82}
!82 = !DILocalVariable(name: "p", arg: 1, scope: !75, file: !3, line: 22, type: !78)
!83 = !DILocation(line: 0, scope: !75)
!84 = !DILocation(line: 22, column: 46, scope: !75)
!85 = !{!86, !86, i64 0}
!86 = !{!"p1 double", !87, i64 0}
!87 = !{!"any pointer", !36, i64 0}
!88 = !DILocation(line: 22, column: 45, scope: !75)
!89 = !{!90, !90, i64 0}
!90 = !{!"double", !36, i64 0}
!91 = !DILocation(line: 22, column: 31, scope: !75, atomGroup: 1, atomRank: 2)
!92 = !DILocation(line: 22, column: 29, scope: !75, atomGroup: 1, atomRank: 1)
!93 = !DILocation(line: 22, column: 51, scope: !75, atomGroup: 2, atomRank: 1)
