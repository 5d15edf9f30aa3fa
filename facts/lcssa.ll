; LCSSA needs, the latch split and interchange. In C:
;
;     int x;
;     for (long col = 0; col <= 63; col++)
;       for (long row = 0; row <= 63; row++) grid[row][col] = x = grid[row][col] + 1;
;     return x;
;
; %x leaves two loops without a phi. The inner comparison comes before the body, so
; cutting the latch at the increment would leave it behind: the split clones both.
@grid = global [64 x [64 x i32]] zeroinitializer

define i32 @bump() {
entry:
  br label %outer
outer:
  %col = phi i64 [ 0, %entry ], [ %col.next, %outer.end ]
  br label %inner
inner:
  %row = phi i64 [ 0, %outer ], [ %row.next, %inner ]
  %more.rows = icmp ne i64 %row, 63
  %cell = getelementptr inbounds [64 x [64 x i32]], ptr @grid, i64 0, i64 %row, i64 %col
  %old = load i32, ptr %cell
  %x = add i32 %old, 1
  store i32 %x, ptr %cell
  %row.next = add nuw nsw i64 %row, 1
  br i1 %more.rows, label %inner, label %outer.end
outer.end:
  %more.cols = icmp ne i64 %col, 63
  %col.next = add nuw nsw i64 %col, 1
  br i1 %more.cols, label %outer, label %done
done:
  ret i32 %x
}
; expect: needs_lcssa(%x, %inner, %done#0)
; expect: needs_lcssa(%x, %outer, %done#0)
; expect: latch_split(%inner, %inner)
; expect: latch_clone(%inner, %more.rows)
; expect: latch_clone(%inner, %row.next)
; expect: dependence(%outer, %inner#5, %old, =, =)
; expect: interchangeable(%outer, %inner)
; expect: interchange_profitable(%outer, %inner)
