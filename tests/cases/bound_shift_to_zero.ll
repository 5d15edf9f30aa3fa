; After https://github.com/llvm/llvm-project/issues/197292 (also 202113)
; ANSWER: the backedge is taken at most 31 times; main returns 31.
; WHY: each trip drops one bit of %bits, and the test is of the shifted value, so the 32nd
; shift gives zero at the latest.
define i32 @top_bit(i32 %word) {
start:
  br label %loop
loop:
  %bits = phi i32 [ %word, %start ], [ %rest, %loop ]
  %place = phi i32 [ 0, %start ], [ %place.up, %loop ]
  %rest = lshr i32 %bits, 1
  %place.up = add i32 %place, 1
  %any = icmp ne i32 %rest, 0
  br i1 %any, label %loop, label %done
done:
  ret i32 %place
}
; expect: backedge_max(%loop, 31)
define i32 @main() {
  %r = call i32 @top_bit(i32 -2147483643)
  ret i32 %r
}
