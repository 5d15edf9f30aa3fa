; Counts that rest on what is known of a limit or a step, and near misses.
declare void @llvm.assume(i1)
declare void @effect() willreturn nounwind
declare i64 @llvm.vscale.i64()

define void @multiple_by_remainder(i16 %n) {
entry:
  %rest = urem i16 %n, 8
  %whole = icmp eq i16 %rest, 0
  call void @llvm.assume(i1 %whole)
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i16 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i16 %i, 8
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, (%n /u 8))

define void @multiple_by_signed_remainder(i32 %n) {
entry:
  %rest = srem i32 %n, 4
  %whole = icmp eq i32 %rest, 0
  call void @llvm.assume(i1 %whole)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 4
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, (%n /u 4))

define void @multiple_counting_down(i64 %n) {
entry:
  %rest = and i64 %n, 15
  %whole = icmp eq i64 %rest, 0
  call void @llvm.assume(i1 %whole)
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %body ]
  %more = icmp ne i64 %i, 0
  br i1 %more, label %body, label %done
body:
  %next = add i64 %i, -4
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, (%n /u 4))

define void @multiple_of_too_little(i32 %n) {
entry:
  %rest = and i32 %n, 1
  %whole = icmp eq i32 %rest, 0
  call void @llvm.assume(i1 %whole)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 4
  br label %loop
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

define void @other_bits_clear(i32 %n) {
entry:
  %rest = and i32 %n, 6
  %whole = icmp eq i32 %rest, 0
  call void @llvm.assume(i1 %whole)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 4
  br label %loop
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

define void @aligned_backwards(ptr align 4 %first, ptr align 16 %end) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %end, %entry ], [ %back, %body ]
  %more = icmp ne ptr %at, %first
  br i1 %more, label %body, label %done
body:
  %back = getelementptr i8, ptr %at, i64 -4
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, _)

define void @one_end_less_aligned(ptr align 4 %first, ptr align 2 %end) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %end, %entry ], [ %back, %body ]
  %more = icmp ne ptr %at, %first
  br i1 %more, label %body, label %done
body:
  %back = getelementptr i8, ptr %at, i64 -4
  br label %loop
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

define void @narrow_signed_down(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 100, %entry ], [ %next, %body ]
  %wide = sext i8 %i to i32
  %more = icmp sgt i32 %wide, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, -1
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, (100 + (-1 * (100 smin %n))))

define void @narrow_until_equal(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %wide = zext i8 %i to i32
  %more = icmp ne i32 %wide, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, (trunc i32 %n to i8))

define void @narrow_may_run_for_ever(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %wide = zext i8 %i to i32
  %more = icmp ult i32 %wide, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

define void @narrow_with_effect(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %wide = zext i8 %i to i32
  %more = icmp ult i32 %wide, %n
  br i1 %more, label %body, label %done
body:
  call void @effect()
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

define void @narrow_takes_other_values_next_lap(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %wide = zext i8 %i to i32
  %more = icmp ult i32 %wide, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 3
  br label %loop
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

define void @any_power_of_two(i64 %n, i64 range(i64 0, 8) %bits) mustprogress {
entry:
  %scale = call i64 @llvm.vscale.i64()
  %step = shl i64 1, %bits
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i64 %i, %step
  br label %loop
done:
  ret void
}
; expect: backedge_count(%loop, _)

define void @thrice_vscale(i64 %n, i64 range(i64 0, 8) %bits) mustprogress vscale_range(1,16) {
entry:
  %scale = call i64 @llvm.vscale.i64()
  %step = mul i64 %scale, 3
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i64 %i, %step
  br label %loop
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

define void @vscale_of_no_range(i64 %n, i64 range(i64 0, 8) %bits) mustprogress {
entry:
  %scale = call i64 @llvm.vscale.i64()
  %step = shl i64 %scale, 2
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i64 %i, %step
  br label %loop
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

define void @vscale_may_run_for_ever(i64 %n, i64 range(i64 0, 8) %bits) vscale_range(1,16) {
entry:
  %scale = call i64 @llvm.vscale.i64()
  %step = shl i64 %scale, 2
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i64 %i, %step
  br label %loop
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

define void @inclusive_down(i16 %first, i16 %last) {
entry:
  %empty = icmp slt i16 %first, %last
  br i1 %empty, label %done, label %loop
loop:
  %i = phi i16 [ %first, %entry ], [ %next, %loop ]
  %short = icmp sgt i16 %i, %last
  %step = sext i1 %short to i16
  %next = add i16 %i, %step
  %within = icmp sge i16 %next, %last
  %more = and i1 %short, %within
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, ((-1 * %last) + %first))

define void @inclusive_by_select(i16 %first, i16 %last) {
entry:
  %empty = icmp slt i16 %first, %last
  br i1 %empty, label %done, label %loop
loop:
  %i = phi i16 [ %first, %entry ], [ %next, %loop ]
  %short = icmp sgt i16 %i, %last
  %less = add i16 %i, -1
  %next = select i1 %short, i16 %less, i16 %i
  %more = and i1 %short, true
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, ((-1 * %last) + %first))

define void @inclusive_stays_at_the_end(i16 %first, i16 %last) {
entry:
  %empty = icmp slt i16 %first, %last
  br i1 %empty, label %done, label %loop
loop:
  %i = phi i16 [ %first, %entry ], [ %next, %loop ]
  %short = icmp sgt i16 %i, %last
  %step = sext i1 %short to i16
  %next = add i16 %i, %step
  %more = icmp sge i16 %next, %last
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)
; expect-not: addrec(%i, _, _, _, _)

define void @masked_counter(i32 range(i32 1, 255) %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %sum = add i32 %i, 1
  %next = and i32 %sum, 255
  %more = icmp ule i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_max(%loop, 253)
; expect: backedge_count(%loop, _)
; expect-not: value_range(%i, signed, 1, 254)

define void @masked_counter_may_wrap(i32 range(i32 1, 256) %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %sum = add i32 %i, 1
  %next = and i32 %sum, 255
  %more = icmp ule i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)

; The integer may wrap before it is extended.
define void @narrow_address(i32 %base) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, 9
  br i1 %more, label %body, label %done
body:
  %address = add i32 %base, %i
  %at = inttoptr i32 %address to ptr
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: evolution(%at, _, _)

define void @short_circuit(i1 %c, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %flag = load volatile i1, ptr %p
  br i1 %flag, label %second, label %both
second:
  %below = icmp slt i32 %i, 12
  br label %both
both:
  %more = phi i1 [ false, %loop ], [ %below, %second ]
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 12)

define void @short_circuit_or(i1 %c, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %flag = load volatile i1, ptr %p
  br i1 %flag, label %second, label %both
second:
  %below = icmp slt i32 %i, 12
  br label %both
both:
  %more = phi i1 [ true, %loop ], [ %below, %second ]
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: backedge_bound(%loop, _)
