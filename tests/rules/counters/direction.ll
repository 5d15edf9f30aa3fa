; A counter has a direction only where it cannot wrap.

; No flag, and the loop may run for long enough.
define void @no_proof(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  br i1 %keep, label %take, label %latch
take:
  %k.up = add i32 %k, 1
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic_direction(%k, _, _)

; From an unknown start, nsw says nothing of the unsigned order.
define void @nsw(ptr %in, ptr %out, i64 %n, i32 %from) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ %from, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  br i1 %keep, label %take, label %latch
take:
  %k.up = add nsw i32 %k, 1
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_direction(%k, up, signed)
; expect-not: monotonic_direction(%k, _, unsigned)
; expect-not: monotonic_direction(%k, down, _)

; From zero it does.
define void @nsw_from_zero(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  br i1 %keep, label %take, label %latch
take:
  %k.up = add nsw i32 %k, 1
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_direction(%k, up, unsigned)

; The amount may be negative.
define void @nsw_unknown_sign(ptr %in, ptr %out, i64 %n, i32 %from) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  br i1 %keep, label %take, label %latch
take:
  %k.up = add nsw i32 %k, %from
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic_direction(%k, _, _)

; Without unsigned wrap, any amount will do.
define void @sub_nuw(ptr %in, ptr %out, i64 %n, i32 %from) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ %from, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  br i1 %keep, label %take, label %latch
take:
  %k.up = sub nuw i32 %k, %from
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_direction(%k, down, unsigned)
; expect-not: monotonic_direction(%k, up, _)

; Subtracting the least number moves up, though the amount reads as negative.
define void @sub_least(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i8 [ -1, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  br i1 %keep, label %take, label %latch
take:
  %k.up = sub nsw i8 %k, -128
  br label %latch
latch:
  %k.next = phi i8 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic_direction(%k, down, _)

; An inbounds pointer.
define void @inbounds(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi ptr [ %out, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  br i1 %keep, label %take, label %latch
take:
  %k.up = getelementptr inbounds i32, ptr %k, i64 -1
  br label %latch
latch:
  %k.next = phi ptr [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_direction(%k, down, unsigned)

; Every step needs its own proof.
define void @one_step_unflagged(ptr %in, ptr %out, i64 %n, i32 %from) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ %from, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %a = add nsw i32 %k, 1
  %b = add i32 %k, 2
  %k.next = select i1 %keep, i32 %a, i32 %b
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic_direction(%k, _, _)

; Five backedges take 100 no further than 200.
define void @short_loop(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i8 [ 100, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  br i1 %keep, label %take, label %latch
take:
  %k.up = add i8 %k, 20
  br label %latch
latch:
  %k.next = phi i8 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, 6
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_direction(%k, up, unsigned)
; expect-not: monotonic_direction(%k, _, signed)

; It cannot overtake the count of iterations.
define void @as_wide_as_the_count(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i64 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  br i1 %keep, label %take, label %latch
take:
  %k.up = add i64 %k, 1
  br label %latch
latch:
  %k.next = phi i64 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_direction(%k, up, unsigned)
; expect-not: monotonic_direction(%k, _, signed)

; What is less than something has room for one more.
define void @guarded(ptr %in, ptr %out, i64 %n, i32 %from) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ %from, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %room = icmp slt i32 %k, %x
  br i1 %room, label %take, label %latch
take:
  %k.up = add i32 %k, 1
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_direction(%k, up, signed)
; expect-not: monotonic_direction(%k, _, unsigned)

; What is at most something has not.
define void @guarded_loosely(ptr %in, ptr %out, i64 %n, i32 %from) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ %from, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %room = icmp sle i32 %k, %x
  br i1 %room, label %take, label %latch
take:
  %k.up = add i32 %k, 1
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic_direction(%k, _, _)
