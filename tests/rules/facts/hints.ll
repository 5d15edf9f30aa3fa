; The last word on a feature counts, and a setting is a property with one integer.
define void @hinted(i1 %c) "target-features"="+avx2,+sse4.2,-fma,-sse4.2,+bmi" {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
; expect: target_feature(@hinted, avx2)
; expect: target_feature(@hinted, bmi)
; expect-not: target_feature(_, fma)
; expect-not: target_feature(_, sse4.2)
; expect: loop_setting(%loop, llvm.loop.vectorize.width, 4)
; expect: loop_setting(%loop, llvm.loop.vectorize.enable, -1)
; expect-not: loop_setting(_, llvm.loop.mustprogress, _)

!0 = distinct !{!0, !1, !2, !3}
!1 = !{!"llvm.loop.vectorize.width", i32 4}
!2 = !{!"llvm.loop.vectorize.enable", i1 true}
!3 = !{!"llvm.loop.mustprogress"}
