@cell = global i32 0

define i32 @f(i32 %n, i1 %c, float %real) {
entry:
  %twice = mul nsw i32 %n, 2
  %same = shl i32 %n, 1
  %spare = fadd fast float %real, 1.0
  br i1 %c, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %i.up, %loop ]
  %first = add i32 %twice, 1
  %second = xor i32 %first, %n
  store i32 %second, ptr @cell
  %i.up = add i32 %i, 1
  %more = icmp ult i32 %i.up, 5
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  %result = phi i32 [ %same, %entry ], [ %i, %loop ]
  ret i32 %result
}

define i32 @other(i32 %m) {
entry:
  br label %loop
loop:
  %j = phi i32 [ 0, %entry ], [ %j.up, %loop ]
  %j.up = add i32 %j, 1
  %more = icmp ult i32 %j.up, %m
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret i32 %j
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
