; What is a conditional counter, and what are its steps and links.

; The plain pattern.
define void @one_step(ptr %in, ptr %out, i64 %n) {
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
; expect: monotonic(%k, %loop, 0)
; expect: monotonic_step(%k, %k.up, 1)
; expect: monotonic_chain(%k, %k.next)
; expect-not: monotonic_chain(%k, %k)
; expect-not: monotonic(%i, _, _)
; expect: phi_kind(%k, %loop, conditional_counter)

; The start and the amount are any invariants, even if computed in the loop.
define void @symbolic(ptr %in, ptr %out, i64 %n, i32 %from, i32 %by) {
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
  %twice = shl i32 %by, 1
  %k.up = sub i32 %k, %twice
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic(%k, %loop, %from)
; expect: monotonic_step(%k, %k.up, (-2 * %by))

; A pointer steps by bytes.
define void @pointer(ptr %in, ptr %out, i64 %n) {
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
  %k.up = getelementptr i32, ptr %k, i64 3
  br label %latch
latch:
  %k.next = phi ptr [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic(%k, %loop, %out)
; expect: monotonic_step(%k, %k.up, 12)

; C adds to a short as an int.
define void @promoted(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i16 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  br i1 %keep, label %take, label %latch
take:
  %wide = sext i16 %k to i32
  %sum = add nsw i32 %wide, 2
  %k.up = trunc i32 %sum to i16
  br label %latch
latch:
  %k.next = phi i16 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_step(%k, %sum, 2)
; expect: monotonic_edge(%k, %take, %latch)
; expect-not: monotonic_direction(%k, _, _)

; A select is a link.
define void @selected(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %k.up = add i32 %k, 1
  %k.next = select i1 %keep, i32 %k.up, i32 %k
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_chain(%k, %k.next)
; expect: monotonic_step(%k, %k.up, 1)
; expect-not: monotonic_edge(%k, _, _)

; k += cond
define void @adds_condition(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %one = zext i1 %keep to i32
  %k.next = add i32 %one, %k
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_step(%k, %k.next, 1)
; expect-not: monotonic_step(%k, _, 0)
; expect: monotonic_value(%k, %k, {0,+,1}<%loop>)
; expect-not: monotonic_edge(%k, _, _)

; k += x & 1
define void @adds_bit(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %bit = and i32 %x, 1
  %k.next = add i32 %k, %bit
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_step(%k, %k.next, 1)

; k -= x < 0
define void @adds_sign(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %bit = ashr i32 %x, 31
  %k.next = add i32 %k, %bit
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_step(%k, %k.next, -1)

; k += cond ? 2 : 3
define void @chooses_amount(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %by = select i1 %keep, i32 2, i32 3
  %k.next = add i32 %k, %by
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_step(%k, %k.next, 2)
; expect: monotonic_step(%k, %k.next, 3)
; expect-not: monotonic_value(_, %k, _)

; Steps may follow each other, and links may have other uses.
define void @two_steps(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  br i1 %keep, label %take, label %mid
take:
  %k.up = add i32 %k, 1
  br label %mid
mid:
  %k.mid = phi i32 [ %k, %loop ], [ %k.up, %take ]
  store i32 %k.mid, ptr %out
  %big = icmp sgt i32 %x, 99
  br i1 %big, label %again, label %latch
again:
  %k.more = add i32 %k.mid, 1
  br label %latch
latch:
  %k.next = phi i32 [ %k.mid, %mid ], [ %k.more, %again ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_step(%k, %k.up, 1)
; expect: monotonic_step(%k, %k.more, 1)
; expect: monotonic_chain(%k, %k.mid)
; expect-not: monotonic_edge(%k, _, _)
; expect-not: monotonic_value(_, %k, _)
; expect-not: impossible_edge(%mid, %again)

; An inner loop with no count advances it.
define void @inner_loop(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  br label %inner
inner:
  %k.in = phi i32 [ %k, %loop ], [ %k.next, %inner ]
  %k.next = add nuw i32 %k.in, 1
  %again = load volatile i1, ptr %in
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic(%k, %loop, 0)
; expect: monotonic_chain(%k, %k.in)
; expect: monotonic_direction(%k, up, unsigned)
; expect-not: monotonic(%k.in, _, _)
; expect-not: monotonic_value(_, %k, _)
; expect-not: monotonic_direction(%k, down, unsigned)

; if (p) p++, where null stands for p.
define void @disguised(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi ptr [ %out, %entry ], [ %k.next, %latch ]
  %some = icmp ne ptr %k, null
  br i1 %some, label %take, label %latch
take:
  %k.up = getelementptr i8, ptr %k, i64 1
  br label %latch
latch:
  %k.next = phi ptr [ null, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_edge(%k, %take, %latch)

; On the other edge, null is a fresh start.
define void @not_disguised(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi ptr [ %out, %entry ], [ %k.next, %latch ]
  %some = icmp eq ptr %k, null
  br i1 %some, label %take, label %latch
take:
  %k.up = getelementptr i8, ptr %k, i64 1
  br label %latch
latch:
  %k.next = phi ptr [ null, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic(%k, _, _)

; A conversion that loses bits is no link.
define void @narrowed(ptr %in, ptr %out, i64 %n) {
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
  %byte = trunc i32 %k to i8
  %sum = add i8 %byte, 2
  %k.up = sext i8 %sum to i32
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic(%k, _, _)

; An amount that varies makes a sum.
define void @varying_amount(ptr %in, ptr %out, i64 %n) {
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
  %k.up = add i32 %k, %x
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic(%k, _, _)

; So does one option that varies.
define void @varying_option(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %by = select i1 %keep, i32 %x, i32 1
  %k.next = add i32 %k, %by
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic(%k, _, _)

; Subtracting the counter is no step.
define void @reflected(ptr %in, ptr %out, i64 %n) {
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
  %k.up = sub i32 1, %k
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic(%k, _, _)

; Nor is a fresh start.
define void @reset(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %k.up = add i32 %k, 1
  %k.next = select i1 %keep, i32 %k.up, i32 0
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic(%k, _, _)

; One that advances on every path is a recurrence.
define void @always(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  br i1 %keep, label %yes, label %no
yes:
  %k.yes = add i32 %k, 1
  br label %latch
no:
  %k.no = add i32 %k, 1
  br label %latch
latch:
  %k.next = phi i32 [ %k.yes, %yes ], [ %k.no, %no ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic(%k, _, _)
; expect: phi_kind(%k, %loop, recurrence)
