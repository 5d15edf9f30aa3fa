; Header phis that are recurrences, and some that only look like one.

declare i1 @again()
declare i32 @llvm.smax.i32(i32, i32)

define void @simple(i32 %start, i32 %step, ptr %p) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %start, %entry ], [ %left.next, %loop ]
  %right = phi i32 [ 0, %entry ], [ %right.next, %loop ]
  %down = phi i32 [ 9, %entry ], [ %down.next, %loop ]
  %cell = phi ptr [ %p, %entry ], [ %cell.next, %loop ]
  %flip = phi i32 [ 1, %entry ], [ %flip.next, %loop ]
  %still = phi i32 [ %start, %entry ], [ %still, %loop ]
  %left.next = add i32 %left, %step
  %right.next = add i32 %step, %right
  %down.next = sub i32 %down, %step
  %cell.next = getelementptr { i32, i64, i8 }, ptr %cell, i64 -1
  %flip.next = sub i32 %step, %flip
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: addrec(%left, %loop, %start, %step, {%start,+,%step}<%loop>)
; expect: addrec(%right, %loop, 0, %step, {0,+,%step}<%loop>)
; expect: addrec(%down, %loop, 9, (-1 * %step), _)
; expect: addrec(%cell, %loop, %p, -16, {%p,+,-16}<%loop>)
; expect-not: addrec(%flip, _, _, _, _)
; expect-not: addrec(%still, _, _, _, _)

define void @any_width() {
entry:
  br label %loop
loop:
  %bit = phi i1 [ false, %entry ], [ %bit.next, %loop ]
  %byte = phi i8 [ 0, %entry ], [ %byte.next, %loop ]
  %wide = phi i256 [ 1, %entry ], [ %wide.next, %loop ]
  %bit.next = xor i1 %bit, true
  %byte.half = add i8 %byte, 100
  %byte.next = add i8 %byte.half, 100
  %wide.next = add i256 %wide, 340282366920938463463374607431768211456
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: addrec(%bit, %loop, _, _, _)
; expect: addrec(%byte, %loop, 0, -56, _)
; expect: addrec(%wide, %loop, 1, 340282366920938463463374607431768211456, _)

define void @higher_orders() {
entry:
  br label %loop
loop:
  %cubes = phi i64 [ 0, %entry ], [ %cubes.next, %loop ]
  %squares = phi i64 [ 0, %entry ], [ %squares.next, %loop ]
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add i64 %i, 1
  %odd = add i64 %i, %i.next
  %squares.next = add i64 %squares, %odd
  %cubes.next = add i64 %cubes, %squares
  %product = mul i64 %i, %i
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: addrec(%squares, %loop, 0, {1,+,2}<%loop>, {0,+,1,+,2}<%loop>)
; expect: addrec(%cubes, %loop, 0, _, {0,+,0,+,1,+,2}<%loop>)
; expect: evolution(%product, %loop, {0,+,1,+,2}<%loop>)

define void @trailing() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 5, %entry ], [ %i.next, %loop ]
  %behind = phi i32 [ 3, %entry ], [ %i, %loop ]
  %out.of.step = phi i32 [ 4, %entry ], [ %i, %loop ]
  %i.next = add i32 %i, 2
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: addrec(%behind, %loop, 3, 2, _)
; expect-not: addrec(%out.of.step, _, _, _, _)

define void @several_ways_in_and_round(i1 %side) {
entry:
  br i1 %side, label %loop, label %detour
detour:
  br label %loop
loop:
  %same = phi i32 [ 0, %entry ], [ 0, %detour ], [ %same.one, %one ], [ %same.other, %other ]
  %two.starts = phi i32 [ 0, %entry ], [ 1, %detour ], [ %up, %one ], [ %up, %other ]
  %two.steps = phi i32 [ 0, %entry ], [ 0, %detour ], [ %by.one, %one ], [ %by.two, %other ]
  %up = add i32 %two.starts, 1
  %which = call i1 @again()
  br i1 %which, label %one, label %other
one:
  %same.one = add i32 %same, 4
  %by.one = add i32 %two.steps, 1
  br label %loop
other:
  %same.other = add i32 4, %same
  %by.two = add i32 %two.steps, 2
  br label %loop
}
; expect: addrec(%same, %loop, 0, 4, _)
; expect-not: addrec(%two.starts, _, _, _, _)
; expect-not: addrec(%two.steps, _, _, _, _)

define void @joins(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %twice = phi i32 [ 0, %entry ], [ %twice.next, %join ]
  %by.max = phi i32 [ 0, %entry ], [ %by.max.next, %join ]
  %by.min = phi i32 [ 0, %entry ], [ %by.min.next, %join ]
  %less = icmp slt i32 %a, %b
  br i1 %less, label %then, label %else
then:
  %twice.then = add i32 %twice, 7
  br label %join
else:
  %twice.else = add i32 %twice, 7
  br label %join
join:
  %twice.next = phi i32 [ %twice.then, %then ], [ %twice.else, %else ]
  %greater = phi i32 [ %b, %then ], [ %a, %else ]
  %lesser = select i1 %less, i32 %a, i32 %b
  %by.max.next = add i32 %by.max, %greater
  %by.min.next = add i32 %by.min, %lesser
  br label %loop
}
; expect: addrec(%twice, %loop, 0, 7, _)
; expect: addrec(%by.max, %loop, 0, (%a smax %b), _)
; expect: addrec(%by.min, %loop, 0, (%a smin %b), _)
; expect-not: fold_blocked(%by.max.next, %by.max, %join, backedge)

define void @step_that_varies(ptr %p) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %item = load i32, ptr %p
  %sum.next = add i32 %sum, %item
  store i32 %sum.next, ptr %p
  br label %loop
}
; expect-not: addrec(%sum, _, _, _, _)
