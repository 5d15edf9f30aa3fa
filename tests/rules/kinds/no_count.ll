; Why a loop has no count.

declare i1 @test()

; A counted loop needs no reason.
define void @counted(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp ne i32 %i, %n
  br i1 %more, label %latch, label %done
latch:
  %i.next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect-not: no_count_reason(_, _)

; for (;;)
define void @no_exit(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  br label %latch
latch:
  br label %loop
done:
  ret void
}
; expect: no_count_reason(%loop, no_exit)

; i < *p
define void @bound_in_memory(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %bound = load i32, ptr %p
  %more = icmp slt i32 %i, %bound
  br i1 %more, label %latch, label %done
latch:
  store i32 %i, ptr %q
  %i.next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: no_count_reason(%loop, bound_in_memory)
; expect-not: no_count_reason(_, state_in_memory)

; while (*p)
define void @state_in_memory(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %more = load volatile i1, ptr %p
  br i1 %more, label %latch, label %done
latch:
  br label %loop
done:
  ret void
}
; expect: no_count_reason(%loop, state_in_memory)

; while (test())
define void @call_result(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %more = call i1 @test()
  br i1 %more, label %latch, label %done
latch:
  br label %loop
done:
  ret void
}
; expect: no_count_reason(%loop, call_result)

; p[i] != 0
define void @sentinel(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %at = getelementptr i32, ptr %p, i32 %i
  %x = load i32, ptr %at
  %more = icmp ne i32 %x, 0
  br i1 %more, label %latch, label %done
latch:
  %i.next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: no_count_reason(%loop, sentinel)
; expect-not: no_count_reason(_, data_dependent)

; node != null
define void @list(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %p, %entry ], [ %next, %latch ]
  %next = load ptr, ptr %node
  %more = icmp ne ptr %next, null
  br i1 %more, label %latch, label %done
latch:
  br label %loop
done:
  ret void
}
; expect: no_count_reason(%loop, sentinel)

; i != n && p[i] < n
define void @early_exit(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %within = icmp ne i32 %i, %n
  br i1 %within, label %body, label %done
body:
  %at = getelementptr i32, ptr %p, i32 %i
  %x = load i32, ptr %at
  %more = icmp slt i32 %x, %n
  br i1 %more, label %latch, label %done
latch:
  %i.next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: no_count_reason(%loop, early_exit)
; expect: no_count_reason(%loop, data_dependent)

; Only some iterations make the test.
define void @conditional_exit(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %skip = call i1 @test()
  br i1 %skip, label %latch, label %body
body:
  %more = icmp ne i32 %i, %n
  br i1 %more, label %latch, label %done
latch:
  %i.next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: no_count_reason(%loop, conditional_exit)

; k += test()
define void @conditional_counter(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %yes = call i1 @test()
  %one = zext i1 %yes to i32
  %k.next = add i32 %k, %one
  %more = icmp ne i32 %k, %n
  br i1 %more, label %latch, label %done
latch:
  br label %loop
done:
  ret void
}
; expect: no_count_reason(%loop, conditional_counter)

; v *= 3
define void @irregular_variable(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %v = phi i32 [ 1, %entry ], [ %v.next, %latch ]
  %v.next = mul i32 %v, 3
  %more = icmp ult i32 %v, %n
  br i1 %more, label %latch, label %done
latch:
  br label %loop
done:
  ret void
}
; expect: no_count_reason(%loop, irregular_variable)

; i <= n never fails for the greatest n.
define void @unsolved_test(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp ule i32 %i, %n
  br i1 %more, label %latch, label %done
latch:
  %i.next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: no_count_reason(%loop, unsolved_test)

; As at -O0.
define void @counter_in_memory(ptr %p, i32 %n) {
entry:
  %slot = alloca i32
  br label %loop
loop:
  %old = load i32, ptr %slot
  %new = add nsw i32 %old, 1
  store i32 %new, ptr %slot
  %more = icmp slt i32 %old, %n
  br i1 %more, label %latch, label %done
latch:
  br label %loop
done:
  ret void
}
; expect: no_count_reason(%loop, counter_in_memory)
; expect: memory_counter(%slot, %loop)

; A slot that is doubled is no counter.
define void @doubled_slot(ptr %p, i32 %n) {
entry:
  %slot = alloca i32
  br label %loop
loop:
  %old = load i32, ptr %slot
  %new = shl i32 %old, 1
  store i32 %new, ptr %slot
  %more = icmp slt i32 %old, %n
  br i1 %more, label %latch, label %done
latch:
  br label %loop
done:
  ret void
}
; expect: no_count_reason(%loop, state_in_memory)
; expect-not: memory_counter(_, _)
