; Constant bounds. Each kind is followed by a near miss.
declare void @llvm.assume(i1)
declare void @unknown()
declare range(i32 0, 10) i32 @digit()

define void @remainder(i32 %n) {
entry:
  %r = srem i32 %n, 7
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %r
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 6)

define void @negative_remainder_read_unsigned(i32 %n) {
entry:
  %r = srem i32 %n, 7
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %r
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 4294967295)

define void @mask_counting_down(i64 %n) {
entry:
  %r = and i64 %n, 20
  br label %loop
loop:
  %i = phi i64 [ %r, %entry ], [ %next, %body ]
  %more = icmp ne i64 %i, 0
  br i1 %more, label %body, label %done
body:
  %next = add i64 %i, -1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 20)

define void @wide_shift(i128 %n) {
entry:
  %r = lshr i128 %n, 125
  br label %loop
loop:
  %i = phi i128 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i128 %i, %r
  br i1 %more, label %body, label %done
body:
  %next = add i128 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 7)

define void @range_attribute(i32 range(i32 3, 41) %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 40)

define void @range_that_wraps(i8 range(i8 -3, 41) %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 255)

define void @range_metadata(ptr %p) {
entry:
  %n = load i32, ptr %p, !range !0
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 29)
; expect-not: backedge_bound(%loop, 29)

define void @range_of_result() {
entry:
  %n = call i32 @digit()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 9)

define void @assumed(i32 %n) {
entry:
  %small = icmp ult i32 %n, 100
  call void @llvm.assume(i1 %small)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 99)

define void @frozen_poison_has_no_range(i32 range(i32 0, 4) %n) {
entry:
  %f = freeze i32 %n
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %f
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 4294967295)

; Whatever the call does to the limit, that is a byte.
define void @changing_limit(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %byte = load i8, ptr %p
  %limit = zext i8 %byte to i32
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @unknown()
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 255)
; expect-not: backedge_count(%loop, _)

define void @changing_limit_never_passed(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %limit = load i8, ptr %p
  %more = icmp ule i8 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @unknown()
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

define void @changing_limit_stepped_over(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %limit = load i8, ptr %p
  %more = icmp ult i8 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @unknown()
  %next = add i8 %i, 2
  br label %loop
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

define void @changing_limit_with_flag(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %limit = load i8, ptr %p
  %more = icmp ult i8 %i, %limit
  br i1 %more, label %body, label %done
body:
  call void @unknown()
  %next = add nuw i8 %i, 2
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 128)

define void @shifted_before_test(i16 %x) {
entry:
  br label %loop
loop:
  %v = phi i16 [ %x, %entry ], [ %w, %loop ]
  %w = lshr i16 %v, 1
  %more = icmp ne i16 %v, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_max(%loop, 16)

define void @shifted_by_three(i64 %x) {
entry:
  br label %loop
loop:
  %v = phi i64 [ %x, %entry ], [ %w, %loop ]
  %w = lshr i64 %v, 3
  %more = icmp ne i64 %w, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_max(%loop, 21)

define void @shifted_left(i32 %x) {
entry:
  br label %loop
loop:
  %v = phi i32 [ %x, %entry ], [ %w, %loop ]
  %w = shl i32 %v, 1
  %more = icmp ne i32 %w, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_max(%loop, 31)

define void @divided(i32 %x) {
entry:
  br label %loop
loop:
  %v = phi i32 [ %x, %entry ], [ %w, %loop ]
  %w = sdiv i32 %v, 10
  %more = icmp ne i32 %w, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_max(%loop, 9)

define void @signed_shift_of_positive(i32 %x) {
entry:
  br label %loop
loop:
  %v = phi i32 [ %x, %entry ], [ %w, %loop ]
  %w = ashr i32 %v, 1
  %more = icmp sgt i32 %w, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_max(%loop, 30)

define void @signed_shift_stays_negative(i32 %x) {
entry:
  br label %loop
loop:
  %v = phi i32 [ %x, %entry ], [ %w, %loop ]
  %w = ashr i32 %v, 1
  %more = icmp ne i32 %w, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

define void @shift_may_be_zero(i32 %x, i32 %by) {
entry:
  br label %loop
loop:
  %v = phi i32 [ %x, %entry ], [ %w, %loop ]
  %w = lshr i32 %v, %by
  %more = icmp ne i32 %w, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

define void @doubled(i32 range(i32 0, 1000) %n) {
entry:
  br label %loop
loop:
  %v = phi i32 [ 1, %entry ], [ %w, %loop ]
  %w = mul i32 %v, 2
  %more = icmp ult i32 %w, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_max(%loop, 9)

define void @doubled_round_to_zero(i32 %n) {
entry:
  br label %loop
loop:
  %v = phi i32 [ 1, %entry ], [ %w, %loop ]
  %w = mul i32 %v, 2
  %more = icmp ult i32 %w, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

define void @lowest_bit_cleared(i32 %x) {
entry:
  br label %loop
loop:
  %v = phi i32 [ %x, %entry ], [ %w, %loop ]
  %less = add i32 %v, -1
  %w = and i32 %v, %less
  %more = icmp ne i32 %w, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_max(%loop, 31)

define void @other_bits_cleared(i32 %x) {
entry:
  br label %loop
loop:
  %v = phi i32 [ %x, %entry ], [ %w, %loop ]
  %less = add i32 %v, 1
  %w = and i32 %v, %less
  %more = icmp ne i32 %w, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

@ten = global [10 x i32] zeroinitializer
@replaceable = weak global [10 x i32] zeroinitializer
@declared = external global [1 x i32]

define void @within_its_array() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr @ten, i64 %i
  %x = load i32, ptr %at
  %next = add i64 %i, 1
  %more = icmp ne i32 %x, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_max(%loop, 10)

define void @array_may_be_longer() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr @replaceable, i64 %i
  %x = load i32, ptr %at
  %next = add i64 %i, 1
  %more = icmp ne i32 %x, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

define void @array_is_elsewhere() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr @declared, i64 %i
  %x = load i32, ptr %at
  %next = add i64 %i, 1
  %more = icmp ne i32 %x, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

!0 = !{i32 0, i32 5, i32 20, i32 30}
