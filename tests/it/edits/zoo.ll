; A little of everything that an edit could trip over.
@cell = global i32 0
@label = global ptr blockaddress(@zoo, %computed)

declare i32 @personality(...)
declare i32 @work(i32)
declare i32 @__CxxFrameHandler3(...)

define i32 @zoo(i32 %n, i1 %c, ptr %p, float %real) personality ptr @personality !dbg !3 {
entry:
  %slot = alloca { i32, i8 }
  call void @llvm.lifetime.start.p0(ptr %slot)
  %field = getelementptr inbounds { i32, i8 }, ptr %slot, i32 0, i32 1
  switch i32 %n, label %loop [ i32 1, label %done
                               i32 2, label %done ], !prof !8
loop:
  %i = phi i32 [ 0, %entry ], [ %i.up, %latch ]
  %sum = phi fast float [ 0.0, %entry ], [ %sum.up, %latch ]
    #dbg_value(i32 %i, !4, !DIExpression(), !5)
  %loaded = load i32, ptr %p, !range !9, !dbg !5
    #dbg_value(i32 %loaded, !4, !DIExpression(), !5)
    #dbg_value(!DIArgList(i32 %loaded, i32 %i), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !5)
  %got = invoke i32 @work(i32 %loaded) to label %latch unwind label %pad
latch:
  %sum.up = call fast float @llvm.fmuladd.f32(float %real, float %real, float %sum) [ "tag"(i32 %i) ]
  %size = call i32 @llvm.abs.i32(i32 %got, i1 false)
  store i32 %size, ptr @cell
  %i.up = add nsw i32 %i, 1
  %more = icmp slt i32 %i.up, %n
  br i1 %more, label %loop, label %jump, !llvm.loop !6
jump:
  %unused = select i1 %c, i32 1, i32 2
  indirectbr ptr %p, [label %computed, label %done]
computed:
  callbr void asm "", "!i"() to label %done [label %last]
last:
  %same = musttail call i32 @zoo(i32 %n, i1 %c, ptr %p, float %real), !dbg !5
  ret i32 %same
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  resume { ptr, i32 } %caught
dead:
  %own = add i32 %own, 1
  br label %done
done:
  %result = phi i32 [ 1, %entry ], [ 1, %entry ], [ %i.up, %jump ], [ %i, %computed ], [ %own, %dead ]
  ret i32 %result
}

define void @funclets(i32 %n) personality ptr @__CxxFrameHandler3 {
entry:
  %first = invoke i32 @work(i32 %n) to label %done unwind label %dispatch
dispatch:
  %seen = phi i32 [ %n, %entry ]
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null, i32 64, ptr null]
  %second = call i32 @work(i32 %seen) [ "funclet"(token %catch) ]
  catchret from %catch to label %done
cleanup:
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "zoo.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "zoo", file: !1, unit: !0, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "v", scope: !3)
!5 = !DILocation(line: 5, scope: !3)
!6 = distinct !{!6, !7}
!7 = !{!"llvm.loop.mustprogress"}
!8 = !{!"branch_weights", i32 1, i32 2, i32 3}
!9 = !{i32 0, i32 9}
