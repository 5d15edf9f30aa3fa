; Values that follow a counter, and the accesses through them.

; if (x > 0) out[k++] = x
define void @compress(ptr %in, ptr %out, i64 %n) {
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
  %index = sext i32 %k to i64
  %to = getelementptr i32, ptr %out, i64 %index
  store i32 %x, ptr %to
  %mixed = add i32 %k, %x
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
; expect: monotonic_value(%k, %k, {0,+,1}<%loop>)
; expect: monotonic_value(%index, %k, {0,+,1}<%loop>)
; expect: monotonic_value(%to, %k, {%out,+,4}<%loop>)
; expect-not: monotonic_value(%mixed, _, _)
; expect: compress_store(%take#2, %k)
; expect-not: expand_load(_, _)

; if (x > 0) y = *p++
define void @expand(ptr %in, ptr %out, i64 %n) {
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
  %y = load double, ptr %k
  %k.up = getelementptr i8, ptr %k, i64 8
  br label %latch
latch:
  %k.next = phi ptr [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: expand_load(%y, %k)
; expect-not: compress_store(%y, %k)

; An index that may wrap does not move by a stride.
define void @index_wraps(ptr %in, ptr %out, i64 %n) {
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
  %index = sext i32 %k to i64
  %to = getelementptr i32, ptr %out, i64 %index
  store i32 %x, ptr %to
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
; expect-not: monotonic_value(%index, %k, {0,+,1}<%loop>)
; expect-not: compress_store(_, _)

; The stride is not the element's.
define void @leaves_gaps(ptr %in, ptr %out, i64 %n) {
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
  %index = sext i32 %k to i64
  %to = getelementptr i32, ptr %out, i64 %index
  store i32 %x, ptr %to
  %k.up = add nsw i32 %k, 2
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_value(%to, %k, {%out,+,8}<%loop>)
; expect-not: compress_store(_, _)

; The store runs in iterations that do not advance.
define void @stores_always(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %index = sext i32 %k to i64
  %to = getelementptr i32, ptr %out, i64 %index
  store i32 %x, ptr %to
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
; expect-not: compress_store(_, _)

; A volatile store cannot be packed.
define void @volatile(ptr %in, ptr %out, i64 %n) {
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
  %index = sext i32 %k to i64
  %to = getelementptr i32, ptr %out, i64 %index
  store volatile i32 %x, ptr %to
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
; expect-not: compress_store(_, _)

; A branch lies between the store and the step. The second store is skipped at times.
define void @stores_earlier(ptr %in, ptr %out, i64 %n) {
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
  %index = sext i32 %k to i64
  %to = getelementptr i32, ptr %out, i64 %index
  store i32 %x, ptr %to
  %big = icmp sgt i32 %x, 99
  br i1 %big, label %clamp, label %step
clamp:
  store i32 99, ptr %to
  br label %step
step:
  %k.up = add nsw i32 %k, 1
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %step ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: compress_store(%take#2, %k)
; expect-not: compress_store(%clamp#0, _)

; The branch and the amount share a condition.
define void @same_condition(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %index = sext i32 %k to i64
  %to = getelementptr i32, ptr %out, i64 %index
  br i1 %keep, label %take, label %skip
take:
  store i32 %x, ptr %to
  br label %join
skip:
  store i32 0, ptr %to
  br label %join
join:
  %one = zext i1 %keep to i32
  %k.next = add nsw i32 %k, %one
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: compress_store(%take#0, %k)
; expect-not: compress_store(%skip#0, _)

; The step's flags say nothing of an ordinary counter with the same start and step.
define void @twin(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i8 [ 120, %entry ], [ %k.next, %latch ]
  %plain = phi i8 [ 120, %entry ], [ %plain.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %wide = sext i8 %plain to i64
  %plain.next = add i8 %plain, 1
  br i1 %keep, label %take, label %latch
take:
  %index = sext i8 %k to i64
  %k.up = add nsw i8 %k, 1
  br label %latch
latch:
  %k.next = phi i8 [ %k, %loop ], [ %k.up, %take ]
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: monotonic_value(%index, %k, {120,+,1}<%loop>)
; expect-not: addrec_nowrap(%plain, nsw)
; expect-not: evolution(%wide, _, {120,+,1}<%loop>)

define i32 @step_leaves_by_two_edges_and_is_dropped(ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k3, %latch ]
  %keep = trunc i32 %i to i1
  br i1 %keep, label %step, label %join
step:
  %p = getelementptr i8, ptr %out, i32 %k
  store i8 1, ptr %p
  %k1 = add i32 %k, 1
  %more = icmp eq i32 %i, 5
  br i1 %more, label %extra, label %join
extra:
  br label %join
join:
  %k2 = phi i32 [ %k, %loop ], [ %k1, %step ], [ %k1, %extra ]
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
; expect: monotonic_edge(%k, %loop, %step)
; expect: monotonic_edge(%k, %join, %latch)
; expect-not: compress_store(_, _)

define i32 @times_a_varying_value(ptr %in) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %p = getelementptr i8, ptr %in, i32 %i
  %b = load i8, ptr %p
  %x = zext i8 %b to i32
  %v = mul i32 %k, %x
  %c = icmp ne i8 %b, 3
  %k1 = add i32 %k, 1
  %k.next = select i1 %c, i32 %k1, i32 %k
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}
; expect: monotonic_value(%k1, %k, _)
; expect-not: monotonic_value(%v, _, _)

; The last store is followed by no step.
define i64 @exit_before_the_edge(ptr %out) {
entry:
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %k2, %latch ]
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %keep, label %latch
keep:
  %p = getelementptr i32, ptr %out, i64 %k
  store i32 %i, ptr %p
  %stop = icmp eq i32 %i, 5
  br i1 %stop, label %exit, label %step
step:
  %k1 = add i64 %k, 1
  %one = icmp eq i32 %i, 1
  br i1 %one, label %side, label %latch
side:
  br label %latch
latch:
  %k2 = phi i64 [ %k, %loop ], [ %k1, %step ], [ %k1, %side ]
  %i1 = add i32 %i, 1
  br label %loop
exit:
  ret i64 %k
}
; expect: monotonic(%k, _, _)
; expect-not: compress_store(_, _)

define i64 @exit_before_the_choice(ptr %out) {
entry:
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %k2, %latch ]
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  %low = and i32 %i, 1
  %odd = icmp ne i32 %low, 0
  br i1 %odd, label %keep, label %latch
keep:
  %p = getelementptr i32, ptr %out, i64 %k
  store i32 %i, ptr %p
  %stop = icmp eq i32 %i, 5
  br i1 %stop, label %exit, label %latch
latch:
  %by = zext i1 %odd to i64
  %k2 = add i64 %k, %by
  %i1 = add i32 %i, 1
  br label %loop
exit:
  ret i64 %k
}
; expect: monotonic(%k, _, _)
; expect-not: compress_store(_, _)

; The last iteration takes the step, and leaves before the store.
define i64 @exit_between_step_and_store(ptr %out) {
entry:
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %k2, %latch ]
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  %low = and i32 %i, 1
  %odd = icmp ne i32 %low, 0
  %by = zext i1 %odd to i64
  %k2 = add i64 %k, %by
  %stop = icmp eq i32 %i, 5
  br i1 %stop, label %exit, label %fork
fork:
  br i1 %odd, label %keep, label %latch
keep:
  %p = getelementptr i32, ptr %out, i64 %k
  store i32 %i, ptr %p
  br label %latch
latch:
  %i1 = add i32 %i, 1
  br label %loop
exit:
  ret i64 %k2
}
; expect: monotonic(%k, _, _)
; expect-not: compress_store(_, _)
; expect-not: exit_value(%i1, %loop, 6)

; The sum is made in every iteration, and only the select makes it a step.
define i64 @exit_before_the_select(ptr %out) {
entry:
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %k2, %latch ]
  %i = phi i32 [ 0, %entry ], [ %i1, %latch ]
  %k1 = add i64 %k, 1
  %odd = trunc i32 %i to i1
  br i1 %odd, label %keep, label %latch
keep:
  %p = getelementptr i32, ptr %out, i64 %k
  store i32 %i, ptr %p
  %stop = icmp eq i32 %i, 5
  br i1 %stop, label %exit, label %latch
latch:
  %k2 = select i1 %odd, i64 %k1, i64 %k
  %i1 = add i32 %i, 1
  br label %loop
exit:
  ret i64 %k
}
; expect: monotonic(%k, _, _)
; expect-not: compress_store(_, _)
