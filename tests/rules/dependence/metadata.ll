; What metadata seems to say of two iterations, and does not.

; The scopes are those of an inner loop that was versioned and then unrolled away.
define void @scope_of_one_test(ptr %a, ptr %b) {
entry:
  br label %loop
loop:
  %j = phi i64 [0, %entry], [%j1, %latch]
  %p = getelementptr i32, ptr %a, i64 %j
  %q = getelementptr i32, ptr %b, i64 %j
  %same = icmp eq ptr %p, %q
  br i1 %same, label %latch, label %fast
fast:
  %v = load i32, ptr %q, !alias.scope !2
  store i32 %v, ptr %p, !noalias !2
  br label %latch
latch:
  %j1 = add i64 %j, 1
  %c = icmp ult i64 %j1, 100
  br i1 %c, label %loop, label %out
out:
  ret void
}
; expect-not: parallel(%loop)

; A store may put back the value that is there.
define void @same_value_stored(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %first = load i32, ptr %p, !invariant.load !{}
  %at = getelementptr i32, ptr %p, i64 %i
  store i32 %first, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: invariant(%first, %loop)
; expect-not: parallel(%loop)

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
