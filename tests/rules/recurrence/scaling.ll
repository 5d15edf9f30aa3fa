; Counts of values that are divided, multiplied, or move away from their limit, and near misses.

define void @decimal_digits(i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = udiv i32 %x, 10
  %more = icmp ne i32 %x, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, (%n digits 10))
; expect: backedge_max(%loop, 10)

define void @signed_digits(i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = sdiv i32 %x, 10
  %more = icmp sgt i32 %x, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, ((0 smax %n) digits 10))

define void @halved_to_a_threshold(i64 %n) {
entry:
  br label %loop
loop:
  %x = phi i64 [ %n, %entry ], [ %next, %loop ]
  %next = lshr i64 %x, 1
  %more = icmp ugt i64 %next, 7
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, ((%n /u 16) digits 2))

; A negative number shifts to -1, and stays there.
define void @shifted_with_its_sign(i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = ashr i32 %x, 1
  %more = icmp ne i32 %x, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

; The limit may be 0.
define void @halved_to_any_limit(i32 %n, i32 %m) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = lshr i32 %x, 1
  %more = icmp uge i32 %x, %m
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

define void @doubled(i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = shl nsw i32 %x, 1
  %more = icmp slt i32 %x, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, ((-1 + (1 smax %n)) digits 2))

; It may pass the limit only by wrapping to 0.
define void @doubled_round_the_end(i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = shl i32 %x, 1
  %more = icmp ult i32 %x, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

define void @doubled_from_anything(i32 %n, i32 %m) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %m, %entry ], [ %next, %loop ]
  %next = shl nuw i32 %x, 1
  %more = icmp ult i32 %x, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

define void @down_past_zero(i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = add i32 %x, -1
  %more = icmp ult i32 %x, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, _)
; expect: backedge_max(%loop, 3)

; Every number may pass.
define void @down_within_any_limit(i32 %n, i32 %m) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %n, %entry ], [ %next, %loop ]
  %next = add i32 %x, -1
  %more = icmp ule i32 %x, %m
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

define void @cleared_at_once(ptr %p) {
entry:
  br label %loop
loop:
  %x = phi ptr [ %p, %entry ], [ null, %loop ]
  %more = icmp ne ptr %x, null
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, (1 umin (ptrtoint ptr %p to i64)))

define void @set_to_another_number(i32 %n) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %n, %entry ], [ 1, %loop ]
  %more = icmp ne i32 %x, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)
