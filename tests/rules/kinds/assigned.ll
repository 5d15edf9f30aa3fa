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

; Nothing is assigned to the first three, and %prev is not %i once that is 256.
define void @lossy_casts(i32 %s, double %d, ptr %p, i1 %more) {
entry:
  br label %loop
loop:
  %kept = phi i32 [ %s, %entry ], [ %kept1, %loop ]
  %rounded = phi double [ %d, %entry ], [ %r2, %loop ]
  %low = phi ptr [ %p, %entry ], [ %low2, %loop ]
  %i = phi i32 [ 250, %entry ], [ %i1, %loop ]
  %prev = phi i32 [ 0, %entry ], [ %iz, %loop ]
  %kw = zext i32 %kept to i64
  %kept1 = trunc i64 %kw to i32
  %r1 = fptrunc double %rounded to float
  %r2 = fpext float %r1 to double
  %low1 = ptrtoint ptr %low to i8
  %low2 = inttoptr i8 %low1 to ptr
  %i1 = add i32 %i, 1
  %it = trunc i32 %i to i8
  %iz = zext i8 %it to i32
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
; expect: phi_kind(%kept, _, unknown)
; expect: phi_kind(%rounded, _, unknown)
; expect: phi_kind(%low, _, unknown)
; expect: phi_kind(%prev, _, recomputed)
