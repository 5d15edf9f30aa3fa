; The plans of rewrites on shapes that few functions have. `main` runs each function.
@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i32 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}

define i32 @extract_leaves_by_a_shared_exit(i32 %n) {
entry:
  %skip = icmp eq i32 %n, 0
  br i1 %skip, label %done, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = insertelement <2 x i32> <i32 7, i32 8>, i32 %i, i32 1
  %x = extractelement <2 x i32> %v, i32 1
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ -1, %entry ], [ %x, %loop ]
  ret i32 %result
}
; expect: sink_to_edge(%done, %loop, %x)

define i32 @extract_leaves_by_two_exits(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %v = insertelement <2 x i32> <i32 7, i32 8>, i32 %i, i32 1
  %x = extractelement <2 x i32> %v, i32 1
  %y = extractelement <2 x i32> %v, i32 0
  %found = icmp eq i32 %y, %n
  br i1 %found, label %left, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %right
left:
  br label %done
right:
  br label %done
dead:
  br label %done
done:
  %sum = add i32 %x, %y
  ret i32 %sum
}
; expect: sink_to_block(%left, %x)
; expect: sink_phi(%x, %done)
; expect: sink_refused(%y, %loop, used_in_loop)
; expect: lcssa_dead_input(%y, %done, %dead, 0)

define i32 @extract_cannot_leave(i32 %n) {
entry:
  %skip = icmp eq i32 %n, 0
  br i1 %skip, label %done, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = insertelement <2 x i32> <i32 7, i32 8>, i32 %i, i32 1
  %x = extractelement <2 x i32> %v, i32 1
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  %to = select i1 %more, ptr blockaddress(@extract_cannot_leave, %loop), ptr blockaddress(@extract_cannot_leave, %done)
  indirectbr ptr %to, [ label %loop, label %done ]
done:
  %result = phi i32 [ -1, %entry ], [ %x, %loop ]
  ret i32 %result
}
; expect: sink_refused(%x, %loop, edge_cannot_split)

define i32 @fold_through_two_phis(i32 %n) {
entry:
  %small = icmp slt i32 %n, 5
  br i1 %small, label %fork, label %join
fork:
  %odd = trunc i32 %n to i1
  br i1 %odd, label %side, label %meet
side:
  br label %meet
meet:
  %inner = phi i32 [ 1, %fork ], [ 2, %side ]
  br label %join
join:
  %outer = phi i32 [ 3, %entry ], [ %inner, %meet ]
  %product = mul i32 %outer, 10
  ret i32 %product
}
; expect: fold_descent(%outer, %inner)
; expect-not: foldable(%outer, %inner)

define i32 @select_puts_an_equal_value(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %k = phi i32 [ %n, %entry ], [ %kept, %loop ]
  %more = add i32 %k, 1
  %is_zero = icmp eq i32 %k, 0
  %kept = select i1 %is_zero, i32 0, i32 %more
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 6
  br i1 %again, label %loop, label %done
done:
  ret i32 %kept
}
; expect: monotonic(%k, %loop, %n)

define i32 @select_puts_another_value(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %k = phi i32 [ %n, %entry ], [ %kept, %loop ]
  %more = add i32 %k, 1
  %is_not_zero = icmp ne i32 %k, 0
  %kept = select i1 %is_not_zero, i32 0, i32 %more
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 6
  br i1 %again, label %loop, label %done
done:
  ret i32 %kept
}
; expect-not: monotonic(%k, _, _)

define i32 @both_checks_hold(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %masked = and i32 %n, 7
  %fits = icmp ult i32 %masked, 8
  %inside = icmp ult i32 %i, 100
  %safe = and i1 %fits, %inside
  br i1 %safe, label %check, label %done
check:
  %small = icmp ult i32 %masked, 7
  %half_safe = and i1 %small, %inside
  br i1 %half_safe, label %body, label %done
body:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 6
  br i1 %again, label %loop, label %done
done:
  ret i32 %i
}
; expect: impossible_edge(%loop, %done)
; expect-not: impossible_edge(%check, _)
; expect-not: backedge_bound(%loop, 100)

define i32 @main() {
entry:
  br label %loop
loop:
  %n = phi i32 [ -3, %entry ], [ %next, %loop ]
  %r0 = call i32 @extract_leaves_by_a_shared_exit(i32 %n)
  call void @show(i32 %r0)
  %r1 = call i32 @extract_leaves_by_two_exits(i32 %n)
  call void @show(i32 %r1)
  %r2 = call i32 @extract_cannot_leave(i32 %n)
  call void @show(i32 %r2)
  %r3 = call i32 @fold_through_two_phis(i32 %n)
  call void @show(i32 %r3)
  %r4 = call i32 @select_puts_an_equal_value(i32 %n)
  call void @show(i32 %r4)
  %r5 = call i32 @select_puts_another_value(i32 %n)
  call void @show(i32 %r5)
  %r6 = call i32 @both_checks_hold(i32 %n)
  call void @show(i32 %r6)
  %next = add i32 %n, 1
  %more = icmp slt i32 %n, 9
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}
