; After https://github.com/llvm/llvm-project/issues/70521 (also 101404)
; ANSWER: the backedge is taken exactly %n times; main returns 200.
; WHY: for %n above 255 the byte would wrap and the loop would never end. It has no effect, so
; "mustprogress" rules that out.
define i32 @bytes_below(i32 %n) mustprogress {
start:
  br label %loop
loop:
  %i = phi i8 [ 0, %start ], [ %i.up, %body ]
  %trips = phi i32 [ 0, %start ], [ %trips.up, %body ]
  %wide = zext i8 %i to i32
  %below = icmp ult i32 %wide, %n
  br i1 %below, label %body, label %done
body:
  %i.up = add i8 %i, 1
  %trips.up = add i32 %trips, 1
  br label %loop
done:
  ret i32 %trips
}
; expect: backedge_count(%loop, %n)
define i32 @main() {
  %r = call i32 @bytes_below(i32 200)
  ret i32 %r
}
