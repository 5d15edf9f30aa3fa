; Exits that some iterations skip, or that never change.

define void @copy_of_the_test(i32 %n, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %latch ]
  %next = add nsw i32 %i, -1
  br i1 %c, label %side, label %latch
side:
  %out = icmp eq i32 %next, 0
  br i1 %out, label %done, label %latch
latch:
  %more = icmp ugt i32 %i, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, ((-1 * (1 umin %n)) + %n))

define void @one_iteration_sooner(i32 %n, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %latch ]
  %next = add nsw i32 %i, -1
  br i1 %c, label %side, label %latch
side:
  %out = icmp eq i32 %next, 1
  br i1 %out, label %done, label %latch
latch:
  %more = icmp ugt i32 %i, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_count(%loop, _)

define void @fixed_exit(i32 %n, i1 %stay) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %stay, label %latch, label %done
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, ((sext i1 %stay to i32) umin %n))
; expect-not: backedge_bound(%loop, %n)
