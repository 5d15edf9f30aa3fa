; After https://github.com/llvm/llvm-project/issues/112060
; ANSWER: the backedge is taken exactly %limit times; main returns 7.
; WHY: %limit is loaded in every iteration, but the only store goes through a "noalias"
; argument, so every load gives the same value.
@size = global i64 7
@slots = global [16 x i64] zeroinitializer
define i64 @number(ptr noalias %out, ptr %size.at) {
start:
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %i.up, %body ]
  %limit = load i64, ptr %size.at
  %below = icmp ult i64 %i, %limit
  br i1 %below, label %body, label %done
body:
  %slot = getelementptr inbounds i64, ptr %out, i64 %i
  store i64 %i, ptr %slot
  %i.up = add nuw i64 %i, 1
  br label %loop
done:
  ret i64 %i
}
; expect: backedge_count(%loop, %limit)
; expect: invariant(%limit, %loop)
define i32 @main() {
  %trips = call i64 @number(ptr @slots, ptr @size)
  %r = trunc i64 %trips to i32
  ret i32 %r
}
