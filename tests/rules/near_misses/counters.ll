; Counters that lack just one of the things that a claim about them needs.

; The step runs whatever the comparison said.
define void @guard_is_elsewhere(i32 %n, ptr %flags, ptr %out) {
entry:
  br label %loop
loop:
  %k = phi i32 [ %n, %entry ], [ %kept, %latch ]
  %flag = load volatile i1, ptr %flags
  %room = icmp slt i32 %k, 100
  br i1 %room, label %guarded, label %fork
guarded:
  br label %fork
fork:
  br i1 %flag, label %step, label %latch
step:
  %up = add i32 %k, 1
  br label %latch
latch:
  %kept = phi i32 [ %k, %fork ], [ %up, %step ]
  %more = load volatile i1, ptr %flags
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic_direction(%k, ..)

; Each use of `undef` is another value.
define void @equal_to_undef(i32 %n, ptr %flags, ptr %out) {
entry:
  br label %loop
loop:
  %k = phi i32 [ %n, %entry ], [ %kept, %latch ]
  %flag = load volatile i1, ptr %flags
  br label %latch
latch:
  %up = add i32 %k, 1
  %same = icmp eq i32 %k, undef
  %kept = select i1 %same, i32 undef, i32 %up
  %more = load volatile i1, ptr %flags
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic(%k, ..)

; A vector store would not be atomic.
define void @atomic_store(i32 %n, ptr %flags, ptr %out) {
entry:
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %kept, %latch ]
  %flag = load volatile i1, ptr %flags
  br i1 %flag, label %step, label %latch
step:
  %at = getelementptr inbounds i32, ptr %out, i64 %k
  store atomic i32 1, ptr %at monotonic, align 4
  %up = add nsw i64 %k, 1
  br label %latch
latch:
  %kept = phi i64 [ %k, %loop ], [ %up, %step ]
  %more = load volatile i1, ptr %flags
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: compress_store(_, _)

; The iterations that store are not those that advance.
define void @stores_on_the_other_arm(i32 %n, ptr %flags, ptr %out) {
entry:
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %kept, %latch ]
  %flag = load volatile i1, ptr %flags
  br i1 %flag, label %step, label %other
step:
  %up = add nsw i64 %k, 1
  br label %latch
other:
  %at = getelementptr inbounds i32, ptr %out, i64 %k
  store i32 1, ptr %at
  br label %latch
latch:
  %kept = phi i64 [ %k, %other ], [ %up, %step ]
  %more = load volatile i1, ptr %flags
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: compress_store(_, _)

; One step would fit nine times, and the other would not.
define void @one_of_two_steps_fits(ptr %flags) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %k = phi i8 [ 0, %entry ], [ %kept, %loop ]
  %flag = load volatile i1, ptr %flags
  %little = add i8 %k, 1
  %much = add i8 %k, 100
  %kept = select i1 %flag, i8 %little, i8 %much
  %next = add i8 %i, 1
  %more = icmp ne i8 %i, 9
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: monotonic_direction(%k, ..)
