; After https://github.com/rust-lang/rust/issues/45222 (also 75035)
; ANSWER: the backedge is taken exactly %last - %first times; main returns 9.
; WHY: the step is 0 only when %i has reached %last, and that iteration leaves. On every
; backedge it is 1, even if %last is the largest value.
define i32 @through(i32 %first, i32 %last) {
start:
  %empty = icmp ugt i32 %first, %last
  br i1 %empty, label %skip, label %loop
loop:
  %i = phi i32 [ %first, %start ], [ %i.up, %loop ]
  %trips = phi i32 [ 0, %start ], [ %trips.up, %loop ]
  %short = icmp ult i32 %i, %last
  %step = zext i1 %short to i32
  %i.up = add nuw i32 %i, %step
  %trips.up = add i32 %trips, 1
  %within = icmp ule i32 %i.up, %last
  %more = select i1 %short, i1 %within, i1 false
  br i1 %more, label %loop, label %done
done:
  ret i32 %trips
skip:
  ret i32 -1
}
; expect: backedge_count(%loop, ((-1 * %first) + %last))
define i32 @main() {
  %r = call i32 @through(i32 -10, i32 -1)
  ret i32 %r
}
