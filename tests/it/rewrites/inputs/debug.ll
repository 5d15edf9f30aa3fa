declare i1 @test()
declare <2 x i32> @produce()

define i32 @traced(i1 %c, i32 %n) !dbg !3 {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %p = phi i32 [ 2, %entry ], [ %n, %other ]
    #dbg_value(i32 %p, !4, !DIExpression(), !5)
  %sum = add i32 %p, 1, !dbg !5
    #dbg_value(i32 %sum, !4, !DIExpression(), !5)
  br label %loop
loop:
  %v = call <2 x i32> @produce()
  %x = extractelement <2 x i32> %v, i32 1, !dbg !6
    #dbg_value(i32 %x, !4, !DIExpression(), !6)
  %again = call i1 @test()
  br i1 %again, label %loop, label %done
done:
  %x.out = phi i32 [ %x, %loop ]
    #dbg_value(i32 %x.out, !4, !DIExpression(), !6)
  %result = add i32 %x.out, %sum
  ret i32 %result
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "traced.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "traced", file: !1, unit: !0, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "v", scope: !3)
!5 = !DILocation(line: 5, scope: !3)
!6 = !DILocation(line: 6, scope: !3)
