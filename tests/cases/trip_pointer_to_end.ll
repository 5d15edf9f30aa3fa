; A variation on https://github.com/llvm/llvm-project/issues/204070
; ANSWER: the backedge is taken exactly (%end - %first) / 8 times; main returns 5.
; WHY: both pointers are aligned to the element's size, so %at meets %end and cannot step over
; it. The step has no flag and the loop no "mustprogress": alignment is the only proof.
@words = global [8 x i64] zeroinitializer, align 8
define i32 @clear(ptr noundef align 8 %first, ptr noundef align 8 %end) {
start:
  br label %loop
loop:
  %at = phi ptr [ %first, %start ], [ %next, %body ]
  %trips = phi i32 [ 0, %start ], [ %trips.up, %body ]
  %more = icmp ne ptr %at, %end
  br i1 %more, label %body, label %done
body:
  store i64 0, ptr %at, align 8
  %next = getelementptr i8, ptr %at, i64 8
  %trips.up = add i32 %trips, 1
  br label %loop
done:
  ret i32 %trips
}
; expect: backedge_count(%loop, (((-1 * (ptrtoint ptr %first to i64)) + (ptrtoint ptr %end to i64)) /u 8))
define i32 @main() {
  %end = getelementptr inbounds i64, ptr @words, i64 5
  %r = call i32 @clear(ptr @words, ptr %end)
  ret i32 %r
}
