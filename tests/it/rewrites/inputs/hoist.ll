@limit = global i32 4, align 4
declare void @may_exit() memory(none)

define void @sure_to_run(ptr noalias %out, ptr %p, i32 %by, i1 %c) {
entry:
  br i1 %c, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %read = load i32, ptr %p, !range !0
  %share = udiv i32 %read, %by
  %next = add i32 %i, %share
  store i32 %next, ptr %out
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @guarded(ptr noalias %out, ptr %p, i32 %by, i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %body, label %done
body:
  %may_fault = load i32, ptr %p
  %safe = load i32, ptr @limit, !range !0, !noundef !1
  %may_trap = udiv i32 %safe, %by
  %may_overflow = sdiv i32 %safe, -1
  %third = udiv i32 %safe, 3
  %past_end = load i64, ptr @limit, align 4
  %a = add i32 %may_fault, %may_trap
  %b = add i32 %may_overflow, %third
  %sum = add i32 %a, %b
  store i32 %sum, ptr %out
  store i64 %past_end, ptr %out
  br label %loop
done:
  ret void
}

define void @after_a_call(ptr noalias %out, ptr %p) {
entry:
  br label %loop
loop:
  call void @may_exit()
  %late = load i32, ptr %p
  store i32 %late, ptr %out
  br label %loop
}

define void @written(ptr %out, ptr %p) {
entry:
  br label %loop
loop:
  %changed = load i32, ptr %p
  %more = add i32 %changed, 1
  store i32 %more, ptr %out
  br label %loop
}

!0 = !{i32 0, i32 9}
!1 = !{}
