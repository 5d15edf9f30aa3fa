; The two branches have opposite senses, and each has metadata of its own.
define i32 @sum(ptr %grid) {
entry:
  br label %outer
outer:
  %col = phi i64 [ 0, %entry ], [ %col.up, %outer.end ]
  %total = phi i32 [ 0, %entry ], [ %sum.up, %outer.end ]
  br label %inner
inner:
  %row = phi i64 [ 0, %outer ], [ %row.up, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.up, %inner ]
  %cell = getelementptr inbounds [8 x i32], ptr %grid, i64 %row, i64 %col
  %x = load i32, ptr %cell, !llvm.access.group !0
  %sum.up = add nsw i32 %sum, %x
  %row.up = add nuw nsw i64 %row, 1
  %more = icmp ne i64 %row.up, 100
  br i1 %more, label %inner, label %outer.end, !llvm.loop !1
outer.end:
  %col.up = add nuw nsw i64 %col, 1
  %last = icmp eq i64 %col.up, 8
  br i1 %last, label %done, label %outer, !prof !3, !llvm.loop !4
done:
  ret i32 %sum.up
}

; With no column, %first is never computed, and %from may be poison.
define void @gated(ptr %grid, i64 %columns, i64 %from) {
entry:
  br label %outer
outer:
  %col = phi i64 [ 0, %entry ], [ %col.up, %outer.end ]
  %some = icmp slt i64 %col, %columns
  br i1 %some, label %before, label %done
before:
  %first = call noundef i64 @llvm.smax.i64(i64 noundef %from, i64 0)
  br label %inner
inner:
  %row = phi i64 [ %first, %before ], [ %row.up, %inner ]
  %cell = getelementptr inbounds [8 x i32], ptr %grid, i64 %row, i64 %col
  %x = load i32, ptr %cell
  %row.up = add nuw nsw i64 %row, 1
  %more = icmp slt i64 %row.up, 100
  br i1 %more, label %inner, label %outer.end
outer.end:
  %col.up = add nuw nsw i64 %col, 1
  br label %outer
done:
  ret void
}

!0 = distinct !{}
!1 = distinct !{!1, !2, !6}
!2 = !{!"llvm.loop.parallel_accesses", !0}
!3 = !{!"branch_weights", i32 1, i32 7}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = !{!"llvm.loop.mustprogress"}
