; What the new latch gets, and when a loop needs none.
declare i32 @work(i1)

define i32 @test_used_in_the_body(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.up, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.up, %loop ]
  %more = icmp ult i32 %i, %n
  %x = call i32 @work(i1 %more)
  %i.up = add nuw i32 %i, 1
  %sum.up = add i32 %sum, %x
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret i32 %x
}
; expect: latch_split(%loop, %loop)
; expect: latch_clone(%loop, %more)
; expect: latch_clone(%loop, %i.up)
; expect-not: latch_clone(%loop, %sum.up)

define void @a_counter_that_is_no_recurrence(i32 %n) {
entry:
  br label %loop
loop:
  %bit = phi i32 [ 1, %entry ], [ %bit.up, %loop ]
  %bit.up = shl i32 %bit, 1
  %x = call i32 @work(i1 true)
  %more = icmp ult i32 %bit, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: latch_clone(%loop, %bit.up)

define void @already_split(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.up, %latch ]
  %x = call i32 @work(i1 true)
  br label %latch
latch:
  %i.up = add i32 %i, 1
  %more = icmp ult i32 %i.up, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: latch_split(_, _)
; expect-not: latch_split_blocked(_, _)

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
