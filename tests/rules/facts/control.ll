; Edges keep successor order, whatever the terminator.

define void @branches(i1 %c, i32 %n) {
entry:
  br i1 %c, label %yes, label %no
yes:
  switch i32 %n, label %no [ i32 4, label %no  i32 9, label %loop ]
loop:
  %i = phi i32 [ 0, %yes ], [ %n, %loop ]
  br i1 %c, label %loop, label %no, !llvm.loop !0
dead:
  br i1 %c, label %dead, label %no
no:
  ret void
}
; expect: edge(%entry, 0, %yes)
; expect: edge(%entry, 1, %no)
; expect: branch_condition(%entry, %c)
; expect: switch_condition(%yes, %n)
; expect: switch_case(%yes, 2, 9)
; expect: edge(%yes, 0, %no)
; expect: edge(%yes, 2, %loop)
; expect: incoming(%i, 1, %n, %loop)
; expect: loop_property(%loop, llvm.loop.mustprogress)
; expect-not: loop_property(%loop, llvm.loop.unroll.count)
; expect: immediate_dominator(%no, %entry)
; expect: reverse_postorder(%no, 3)
; expect: dominator_preorder(%entry, 0)
; expect: depth(%dead, 0)
; expect: reaches(%dead, %no)
; expect-not: loop(%dead)
; expect-not: dominates(_, %dead)
; expect-not: invariant(%i, %loop)

declare void @may_throw()
declare i32 @__CxxFrameHandler3(...)

define void @handlers() personality ptr @__CxxFrameHandler3 {
entry:
  br label %try
try:
  invoke void @may_throw() to label %jump unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null]
  catchret from %pad to label %try
jump:
  callbr void asm "", "!i"() to label %done [label %try]
done:
  ret void
}
; expect: edge(%try, 1, %dispatch)
; expect: edge(%dispatch, 0, %handler)
; expect: in_loop(%handler, %try)
; expect: operand(%pad, 1, %switch)
; expect: type_kind(token, token)
; expect: edge(%jump, 1, %try)

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"llvm.loop.unroll.count", i32 4}
