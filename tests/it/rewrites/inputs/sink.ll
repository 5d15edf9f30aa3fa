declare i1 @test()
declare <2 x i32> @produce()
declare void @consume(i32)
declare i32 @personality(...)

define i32 @shared_exit(i1 %skip) {
entry:
  br i1 %skip, label %done, label %loop
loop:
  %v = call <2 x i32> @produce()
  %x = extractelement <2 x i32> %v, i32 1, !kept !1
  %again = call i1 @test()
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  %result = phi i32 [ 0, %entry ], [ %x, %loop ]
  %flag = phi i1 [ true, %entry ], [ %again, %loop ], !kept !1
  ret i32 %result
}

; The inner loop's exit is the next loop's header, which runs more often.
define void @into_a_loop() {
entry:
  br label %first
first:
  %v = call <2 x i32> @produce()
  %x = extractelement <2 x i32> %v, i32 0
  %again = call i1 @test()
  br i1 %again, label %first, label %second
second:
  call void @consume(i32 %x)
  br label %second
}

define i32 @needed_inside() {
entry:
  br label %loop
loop:
  %v = call <2 x i32> @produce()
  %x = extractelement <2 x i32> %v, i32 0
  call void @consume(i32 %x)
  %again = call i1 @test()
  br i1 %again, label %loop, label %done
done:
  ret i32 %x
}

define i32 @shared_handler() personality ptr @personality {
entry:
  invoke void @consume(i32 0) to label %loop unwind label %handler
loop:
  %v = call <2 x i32> @produce()
  %x = extractelement <2 x i32> %v, i32 0
  invoke void @consume(i32 1) to label %loop unwind label %handler
handler:
  %result = phi i32 [ 0, %entry ], [ %x, %loop ]
  %pad = landingpad i32 cleanup
  ret i32 %result
}

define i32 @one_trip(<2 x i32> %v) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = extractelement <2 x i32> %v, i32 %i
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 1
  br i1 %again, label %loop, label %done
done:
  ret i32 %x
}

!0 = distinct !{!0}
!1 = !{}
