; After https://discourse.llvm.org/t/51523
; ANSWER: the backedge is taken at most 12 times; main returns 12.
; WHY: whatever %n is, the mask leaves 0, 4, 8 or 12, and %i climbs to that by ones.
define i32 @leftovers(i32 %n) {
start:
  %limit = and i32 %n, 12
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %i.up, %body ]
  %below = icmp ult i32 %i, %limit
  br i1 %below, label %body, label %done
body:
  %i.up = add i32 %i, 1
  br label %loop
done:
  ret i32 %i
}
; expect: backedge_max(%loop, 12)
define i32 @main() {
  %r = call i32 @leftovers(i32 1007)
  ret i32 %r
}
; expect: value_range(%r, signed, 0, 12)
