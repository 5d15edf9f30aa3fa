; After https://github.com/llvm/llvm-project/issues/60899
; ANSWER: %at is a recurrence of %loop that starts at address %base and steps by 4 bytes;
; main returns 26.
; WHY: %address = {%base,+,4}, and an inttoptr of the pointer's own width changes no bit.
@words = global [4 x i32] [i32 3, i32 5, i32 7, i32 11]
define i32 @sum_at(i64 %base, i64 %n) {
start:
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %i.up, %loop ]
  %sum = phi i32 [ 0, %start ], [ %sum.up, %loop ]
  %offset = shl i64 %i, 2
  %address = add i64 %base, %offset
  %at = inttoptr i64 %address to ptr
  %word = load i32, ptr %at
  %sum.up = add i32 %sum, %word
  %i.up = add nuw i64 %i, 1
  %more = icmp ult i64 %i.up, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum.up
}
; expect: evolution(%at, %loop, {%base,+,4}<%loop>)
define i32 @main() {
  %base = ptrtoint ptr @words to i64
  %r = call i32 @sum_at(i64 %base, i64 4)
  ret i32 %r
}
