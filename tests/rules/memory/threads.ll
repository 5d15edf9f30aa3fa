; An acquiring load lets the loop see another thread's store to %data, whatever tells the two apart.

define i32 @beside_the_data(ptr %data) {
entry:
  %flag = getelementptr i8, ptr %data, i64 4
  br label %loop
loop:
  %set = load atomic volatile i32, ptr %flag acquire, align 4
  %seen = load i32, ptr %data, !alias.scope !6
  br label %loop
}
; expect-not: invariant(%seen, _)
; expect: clobber(%seen, %loop, %set)
; expect: carried_dependence(%loop, %seen, %set, anti, unknown)
; expect-not: clobber(%set, %loop, %set)

define i32 @of_another_type(ptr noalias %flag) {
entry:
  %data = alloca i64
  call void @share(ptr %data)
  br label %loop
loop:
  %set = load atomic i32, ptr %flag acquire, align 4, !tbaa !4
  %seen = load i64, ptr %data, !tbaa !3
  br label %loop
}
; expect-not: invariant(%seen, _)

define i32 @in_a_callee(ptr noalias %flag, ptr %data) {
entry:
  br label %loop
loop:
  %set = call i32 @polls(ptr %flag)
  %seen = load i32, ptr %data
  br label %loop
}
; expect-not: invariant(%seen, _)
; expect-not: parallel(%loop)

define i32 @never_shared(ptr %flag) {
entry:
  %data = alloca i32
  store i32 1, ptr %data
  br label %loop
loop:
  %set = call i32 @polls(ptr %flag)
  %seen = load i32, ptr %data
  br label %loop
}
; expect: invariant(%seen, %loop)

declare void @share(ptr)

define i32 @polls(ptr %flag) memory(argmem: readwrite) {
  %set = call i32 @acquires(ptr %flag)
  ret i32 %set
}

define i32 @acquires(ptr %flag) memory(argmem: readwrite) {
  %set = load atomic i32, ptr %flag acquire, align 4
  ret i32 %set
}

!0 = !{!"root"}
!1 = !{!"long", !0, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5, !7}
!6 = !{!5}
!7 = distinct !{!7}
