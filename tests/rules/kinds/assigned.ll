; Phis that are never computed from their own value.

declare i32 @read()

; It is given its start again.
define void @invariant(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 7, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %v.next = select i1 %keep, i32 7, i32 %v
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, invariant)

; found = true
define void @flag(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 0, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %v.next = select i1 %keep, i32 1, i32 %v
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, flag)

; first = false
define void @first_iteration(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i1 [ true, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %v.next = select i1 %keep, i1 false, i1 false
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, flag)

; Its start is a third constant.
define void @finite_state(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 0, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %v.next = select i1 %keep, i32 1, i32 2
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, finite_state)

; previous = current
define void @previous_value(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 0, %entry ], [ %current, %latch ]
  %current = phi i32 [ 5, %entry ], [ %x, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, previous_value)
; expect: phi_kind(%current, %loop, reloaded)

; v = read()
define void @call_result(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 0, %entry ], [ %v.next, %latch ]
  %v.next = call i32 @read()
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, call_result)

; v = x * x
define void @recomputed(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 0, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %v.next = mul i32 %x, %x
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, recomputed)

; if (x > 0) v = x
define void @last_assigned(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 0, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %v.next = select i1 %keep, i32 %x, i32 %v
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, last_assigned)

; It is kept in a wider type.
define void @kept_wide(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i8 [ 0, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %wide = sext i8 %v to i32
  %chosen = select i1 %keep, i32 %x, i32 %wide
  %v.next = trunc i32 %chosen to i8
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, last_assigned)
