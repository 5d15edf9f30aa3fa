; After https://github.com/llvm/llvm-project/issues/61191 (also 82367)
; ANSWER: the backedge is taken exactly %n / 4 times; main returns 11.
; WHY: no flag and no "mustprogress" stops %i from stepping over %n, but the assumption says
; that %n is a multiple of the stride.
declare void @llvm.assume(i1)
define i32 @quads(i32 %n) {
start:
  %spare = and i32 %n, 3
  %whole = icmp eq i32 %spare, 0
  call void @llvm.assume(i1 %whole)
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %i.up, %body ]
  %trips = phi i32 [ 0, %start ], [ %trips.up, %body ]
  %more = icmp ne i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %i.up = add i32 %i, 4
  %trips.up = add i32 %trips, 1
  br label %loop
done:
  ret i32 %trips
}
; expect: backedge_count(%loop, (%n /u 4))
define i32 @main() {
  %r = call i32 @quads(i32 44)
  ret i32 %r
}
