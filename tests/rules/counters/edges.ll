; The edges that decide whether a counter advances.

; The edge on which the stepped value enters, wherever the step is computed.
define void @one_edge(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %k.up = add i32 %k, 1
  br i1 %keep, label %latch, label %skip
skip:
  br label %latch
latch:
  %k.next = phi i32 [ %k.up, %loop ], [ %k, %skip ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_edge(%k, %loop, %latch)
; expect-not: monotonic_edge(%k, %skip, _)

; A later link that cannot drop the value adds no edge.
define void @nested_ifs(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  br i1 %keep, label %outer, label %latch
outer:
  %big = icmp sgt i32 %x, 99
  br i1 %big, label %take, label %mid
take:
  %k.up = add i32 %k, 1
  br label %mid
mid:
  %k.mid = phi i32 [ %k, %outer ], [ %k.up, %take ]
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.mid, %mid ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_edge(%k, %take, %mid)
; expect-not: monotonic_edge(%k, %mid, _)
; expect-not: monotonic_edge(%k, %latch, _)

; The value enters by two edges, and the one before them decides.
define void @enters_twice(ptr %in, ptr %out, i64 %n) {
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
  %big = icmp sgt i32 %x, 99
  br i1 %big, label %detour, label %latch
detour:
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ], [ %k.up, %detour ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_edge(%k, %loop, %take)
; expect-not: monotonic_edge(%k, _, %latch)

; It advances on one edge or another, which no set of edges says.
define void @either_edge(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %k.up = add i32 %k, 1
  switch i32 %x, label %latch [ i32 1, label %one  i32 2, label %two ]
one:
  br label %latch
two:
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %one ], [ %k.up, %two ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic(%k, %loop, 0)
; expect-not: monotonic_edge(%k, _, _)

; A phi that only copies the step decides nothing.
define void @copied_first(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %k.up = add i32 %k, 1
  br label %copy
copy:
  %k.copy = phi i32 [ %k.up, %loop ]
  br i1 %keep, label %take, label %latch
take:
  br label %latch
latch:
  %k.next = phi i32 [ %k, %copy ], [ %k.copy, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_edge(%k, %take, %latch)
; expect-not: monotonic_edge(%k, %loop, _)
; expect-not: monotonic_value(%k.copy, %k, {1,+,1}<%loop>)

; In a cycle, the edge can run and then be overruled.
define void @irreducible(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %k.up = add i32 %k, 1
  br i1 %keep, label %mid, label %other
other:
  br label %mid
mid:
  %k.next = phi i32 [ %k.up, %loop ], [ %k, %other ]
  %again = load volatile i1, ptr %in
  br i1 %again, label %other, label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic(%k, %loop, 0)
; expect-not: monotonic_edge(%k, _, _)

; With two latches, a backedge decides.
define void @two_latches(ptr %in) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k, %loop ], [ %k.up, %take ]
  %keep = load volatile i1, ptr %in
  br i1 %keep, label %take, label %loop
take:
  %k.up = add i32 %k, 1
  br label %loop
}
; expect: monotonic_edge(%k, %take, %loop)
; expect-not: monotonic_edge(%k, %loop, _)

define i32 @step_entered_by_two_edges_and_dropped(ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k3, %latch ]
  %keep = trunc i32 %i to i1
  br i1 %keep, label %step, label %second
second:
  %also = icmp eq i32 %i, 6
  br i1 %also, label %step, label %join
step:
  %p = getelementptr i8, ptr %out, i32 %k
  store i8 1, ptr %p
  %k1 = add i32 %k, 1
  %more = icmp eq i32 %i, 5
  br i1 %more, label %extra, label %join
extra:
  br label %join
join:
  %k2 = phi i32 [ %k, %second ], [ %k1, %step ], [ %k1, %extra ]
  %undo = icmp eq i32 %i, 3
  br i1 %undo, label %drop, label %latch
drop:
  br label %latch
latch:
  %k3 = phi i32 [ %k2, %join ], [ %k, %drop ]
  %i.next = add i32 %i, 1
  %go = icmp ult i32 %i.next, 8
  br i1 %go, label %loop, label %exit
exit:
  ret i32 %k3
}
; expect: monotonic(%k, _, _)
; expect-not: monotonic_edge(_, _, _)
; expect-not: compress_store(_, _)
