; Edges that are never taken, and near misses.

define void @lagging(i32 %len, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %body ]
  %more = icmp ult i32 %i, %len
  br i1 %more, label %check, label %done
check:
  %ok = icmp ult i32 %k, %len
  br i1 %ok, label %body, label %done
body:
  %keep = load volatile i1, ptr %p
  %k.up = add i32 %k, 1
  %k.next = select i1 %keep, i32 %k.up, i32 %k
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: impossible_edge(%check, %done)
; expect-not: impossible_edge(%check, %body)
; expect-not: value_range(%k, signed, 0, 0)

define void @lagging_signed_byte(i8 %len, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %k = phi i8 [ 0, %entry ], [ %k.next, %body ]
  %more = icmp slt i8 %i, %len
  br i1 %more, label %check, label %done
check:
  %ok = icmp slt i8 %k, %len
  br i1 %ok, label %body, label %done
body:
  %keep = load volatile i1, ptr %p
  %k.up = add i8 %k, 1
  %k.next = select i1 %keep, i8 %k.up, i8 %k
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}
; expect: impossible_edge(%check, %done)
; expect-not: impossible_edge(%check, %body)

define void @lagging_downwards(i32 %top, i32 %len, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %top, %entry ], [ %next, %body ]
  %k = phi i32 [ %top, %entry ], [ %k.next, %body ]
  %more = icmp ugt i32 %i, %len
  br i1 %more, label %check, label %done
check:
  %ok = icmp ugt i32 %k, %len
  br i1 %ok, label %body, label %done
body:
  %keep = load volatile i1, ptr %p
  %k.up = add i32 %k, -1
  %k.next = select i1 %keep, i32 %k.up, i32 %k
  %next = add i32 %i, -1
  br label %loop
done:
  ret void
}
; expect: impossible_edge(%check, %done)
; expect-not: impossible_edge(%check, %body)

define void @lagging_by_strides(i32 %len, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %body ]
  %more = icmp ult i32 %i, %len
  br i1 %more, label %check, label %done
check:
  %ok = icmp ult i32 %k, %len
  br i1 %ok, label %body, label %done
body:
  %keep = load volatile i1, ptr %p
  %k.up = add i32 %k, 2
  %k.next = select i1 %keep, i32 %k.up, i32 %k
  %next = add nuw i32 %i, 3
  br label %loop
done:
  ret void
}
; expect: impossible_edge(%check, %done)
; expect-not: impossible_edge(%check, %body)

define void @starts_ahead(i32 %len, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %k = phi i32 [ 1, %entry ], [ %k.next, %body ]
  %more = icmp ult i32 %i, %len
  br i1 %more, label %check, label %done
check:
  %ok = icmp ult i32 %k, %len
  br i1 %ok, label %body, label %done
body:
  %keep = load volatile i1, ptr %p
  %k.up = add i32 %k, 1
  %k.next = select i1 %keep, i32 %k.up, i32 %k
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: impossible_edge(_, _)

define void @may_overtake(i32 %len, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %body ]
  %more = icmp ult i32 %i, %len
  br i1 %more, label %check, label %done
check:
  %ok = icmp ult i32 %k, %len
  br i1 %ok, label %body, label %done
body:
  %keep = load volatile i1, ptr %p
  %k.up = add i32 %k, 2
  %k.next = select i1 %keep, i32 %k.up, i32 %k
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: impossible_edge(_, _)

define void @leader_may_wrap(i8 %len, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %k = phi i8 [ 0, %entry ], [ %k.next, %body ]
  %more = icmp ult i8 %i, %len
  br i1 %more, label %check, label %done
check:
  %ok = icmp ult i8 %k, %len
  br i1 %ok, label %body, label %done
body:
  %keep = load volatile i1, ptr %p
  %k.up = add i8 %k, 2
  %k.next = select i1 %keep, i8 %k.up, i8 %k
  %next = add i8 %i, 3
  br label %loop
done:
  ret void
}
; expect-not: impossible_edge(_, _)
; expect-not: monotonic_direction(%k, up, unsigned)

define void @thirds(i16 %len) {
entry:
  %groups = udiv i16 %len, 3
  br label %loop
loop:
  %g = phi i16 [ 0, %entry ], [ %g.up, %body ]
  %more = icmp ult i16 %g, %groups
  br i1 %more, label %check, label %done
check:
  %first = mul i16 %g, 3
  %index = add i16 %first, 2
  %ok = icmp ult i16 %index, %len
  br i1 %ok, label %body, label %done
body:
  %g.up = add i16 %g, 1
  br label %loop
done:
  ret void
}
; expect: impossible_edge(%check, %done)
; expect-not: impossible_edge(%check, %body)

define void @one_past_the_group(i16 %len) {
entry:
  %groups = udiv i16 %len, 3
  br label %loop
loop:
  %g = phi i16 [ 0, %entry ], [ %g.up, %body ]
  %more = icmp ult i16 %g, %groups
  br i1 %more, label %check, label %done
check:
  %first = mul i16 %g, 3
  %index = add i16 %first, 3
  %ok = icmp ult i16 %index, %len
  br i1 %ok, label %body, label %done
body:
  %g.up = add i16 %g, 1
  br label %loop
done:
  ret void
}
; expect-not: impossible_edge(_, _)

define void @one_group_too_many(i64 %len) {
entry:
  %groups = lshr i64 %len, 2
  br label %loop
loop:
  %g = phi i64 [ 0, %entry ], [ %g.up, %body ]
  %more = icmp ule i64 %g, %groups
  br i1 %more, label %check, label %done
check:
  %index = shl i64 %g, 2
  %ok = icmp ult i64 %index, %len
  br i1 %ok, label %body, label %done
body:
  %g.up = add i64 %g, 1
  br label %loop
done:
  ret void
}
; expect-not: impossible_edge(_, _)

define void @index_of_its_own(i64 %len) {
entry:
  %groups = lshr i64 %len, 2
  br label %loop
loop:
  %g = phi i64 [ 0, %entry ], [ %g.up, %body ]
  %index = phi i64 [ 0, %entry ], [ %index.up, %body ]
  %more = icmp ult i64 %g, %groups
  br i1 %more, label %check, label %done
check:
  %ok = icmp ult i64 %index, %len
  br i1 %ok, label %body, label %done
body:
  %g.up = add i64 %g, 1
  %index.up = add i64 %index, 4
  br label %loop
done:
  ret void
}
; expect: impossible_edge(%check, %done)
; expect-not: impossible_edge(%check, %body)

define void @index_of_its_own_too_fast(i64 %len) {
entry:
  %groups = lshr i64 %len, 2
  br label %loop
loop:
  %g = phi i64 [ 0, %entry ], [ %g.up, %body ]
  %index = phi i64 [ 0, %entry ], [ %index.up, %body ]
  %more = icmp ult i64 %g, %groups
  br i1 %more, label %check, label %done
check:
  %ok = icmp ult i64 %index, %len
  br i1 %ok, label %body, label %done
body:
  %g.up = add i64 %g, 1
  %index.up = add i64 %index, 5
  br label %loop
done:
  ret void
}
; expect-not: impossible_edge(_, _)

define void @rotated(i64 %len) {
entry:
  %any = icmp ne i64 %len, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  br label %check
check:
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %body, label %done
body:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %len
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: impossible_edge(%check, %done)

define void @rotated_until_equal(i64 %len) {
entry:
  %any = icmp ne i64 %len, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  br label %check
check:
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %body, label %done
body:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %len
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: impossible_edge(%check, %done)

define void @rotated_unguarded(i64 %len) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  br label %check
check:
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %body, label %done
body:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %len
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: impossible_edge(%check, _)

define void @counting_down(i64 %len) {
entry:
  %top = add i64 %len, 0
  br label %loop
loop:
  %i = phi i64 [ %top, %entry ], [ %index, %body ]
  %more = icmp ne i64 %i, 0
  br i1 %more, label %check, label %done
check:
  %index = add i64 %i, -1
  %ok = icmp ult i64 %index, %len
  br i1 %ok, label %body, label %done
body:
  br label %loop
done:
  ret void
}
; expect: impossible_edge(%check, %done)
; expect-not: impossible_edge(%check, %body)

define void @counting_down_from_too_far(i64 %len) {
entry:
  %top = add i64 %len, 1
  br label %loop
loop:
  %i = phi i64 [ %top, %entry ], [ %index, %body ]
  %more = icmp ne i64 %i, 0
  br i1 %more, label %check, label %done
check:
  %index = add i64 %i, -1
  %ok = icmp ult i64 %index, %len
  br i1 %ok, label %body, label %done
body:
  br label %loop
done:
  ret void
}
; expect-not: impossible_edge(_, _)

define void @byte_into_table(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %check, label %done
check:
  %byte = load volatile i8, ptr %p
  %index = zext i8 %byte to i32
  %ok = icmp ult i32 %index, 256
  br i1 %ok, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: impossible_edge(%check, %done)
; expect-not: impossible_edge(%check, %body)

define void @byte_into_short_table(i32 %n, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %check, label %done
check:
  %byte = load volatile i8, ptr %p
  %index = zext i8 %byte to i32
  %ok = icmp ult i32 %index, 255
  br i1 %ok, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: impossible_edge(_, _)

define void @switch_on_two_bits(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %low = and i32 %i, 3
  switch i32 %low, label %other [ i32 0, label %body i32 1, label %body i32 2, label %body i32 3, label %done i32 4, label %four ]
other:
  br label %body
four:
  br label %body
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: impossible_edge(%loop, %other)
; expect: impossible_edge(%loop, %four)
; expect-not: impossible_edge(%loop, %body)
; expect-not: impossible_edge(%loop, %done)

define void @switch_with_a_gap(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %low = and i32 %i, 3
  switch i32 %low, label %other [ i32 0, label %body i32 1, label %body i32 3, label %done i32 4, label %body ]
other:
  br label %body
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: impossible_edge(_, _)

; %ok still holds in the iteration that leaves at the latch.
define i32 @implied_test_comes_first(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %latch]
  %lt = icmp ult i32 %i, %n
  %z = zext i1 %lt to i32
  %s = add i32 %i, %z
  %ok = icmp ule i32 %s, %n
  br i1 %ok, label %body, label %out
body:
  %in = icmp ult i32 %i, %n
  br i1 %in, label %latch, label %fail
latch:
  %i1 = add i32 %i, 1
  br i1 %lt, label %loop, label %out
fail:
  ret i32 1
out:
  ret i32 0
}
; expect-not: impossible_edge(%body, _)

; The phi is no `and`, since %second is entered from %join too.
define i32 @short_circuit_entered_twice(i32 %x, i1 %r) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %latch]
  %small = icmp ult i32 %x, 10
  br i1 %small, label %second, label %join
second:
  br label %join
join:
  %both = phi i1 [false, %loop], [%r, %second]
  br i1 %both, label %body, label %second
body:
  %big = icmp ugt i32 %x, 20
  br i1 %big, label %fail, label %latch
latch:
  %i1 = add i32 %i, 1
  %c = icmp ult i32 %i1, 3
  br i1 %c, label %loop, label %out
fail:
  ret i32 1
out:
  ret i32 0
}
; expect-not: impossible_edge(%body, _)
