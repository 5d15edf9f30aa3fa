; When a fold applies, cycles aside.
@table = global i32 0
declare void @sink(i32)

define void @binary(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  %r = mul i32 %v, 3
  ret void
}
; expect: foldable(%r, %v)
; expect: residual_block(%v, %side)

define void @cast(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  %r = zext i32 %v to i64
  ret void
}
; expect: foldable(%r, %v)

define void @comparison(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  %r = icmp ult i32 9, %v
  ret void
}
; expect: foldable(%r, %v)

define void @select_on_the_phi(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i1 [ true, %entry ], [ false, %side ]
  %r = select i1 %v, i32 %x, i32 %y
  ret void
}
; expect: foldable(%r, %v)
; expect: folds_to_operand(%v, %entry, %x)
; expect: folds_to_operand(%v, %side, %y)

define void @identity(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 0, %entry ], [ %x, %side ]
  %r = add i32 %v, %y
  ret void
}
; expect: foldable(%r, %v)
; expect: folds_to_operand(%v, %entry, %y)

define void @sibling_phi(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  %w = phi i32 [ 2, %entry ], [ %y, %side ]
  %r = sub i32 %v, %w
  ret void
}
; expect: foldable(%r, %v)
; expect: foldable(%r, %w)

define void @two_inputs_stay(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  %r = add i32 %v, %y
  ret void
}
; expect-not: foldable(_, _)
; expect-not: fold_blocked(_, _, _, _)

define void @identical_users(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  %r = add nsw i32 %v, 1
  %s = add nsw i32 %v, 1
  ret void
}
; expect: foldable(%r, %v)
; expect: foldable(%s, %v)

define void @users_differ_in_an_operand(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  %r = add i32 %v, 1
  %s = add i32 %v, 2
  ret void
}
; expect-not: foldable(_, _)
; expect-not: fold_blocked(_, _, _, _)

define void @users_differ_in_a_flag(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  %r = add i32 %v, 1
  %s = add nsw i32 %v, 1
  ret void
}
; expect-not: foldable(_, _)
; expect-not: fold_blocked(_, _, _, _)

define void @users_differ_in_type(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  %r = zext i32 %v to i64
  %s = zext i32 %v to i128
  ret void
}
; expect-not: foldable(_, _)
; expect-not: fold_blocked(_, _, _, _)

define void @user_of_another_kind(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  %r = add i32 %v, 1
  call void @sink(i32 %v)
  ret void
}
; expect-not: foldable(_, _)
; expect-not: fold_blocked(_, _, _, _)

define void @operand_comes_too_late(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 0, %entry ], [ %x, %side ]
  %late = load i32, ptr @table
  %r = add i32 %v, %late
  ret void
}
; expect-not: foldable(_, _)
; expect-not: fold_blocked(_, _, _, _)

define void @an_address_does_not_fold(i1 %c, ptr %p) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi ptr [ @table, %entry ], [ %p, %side ]
  %r = ptrtoint ptr %v to i64
  ret void
}
; expect-not: foldable(_, _)
; expect-not: fold_blocked(_, _, _, _)

define void @input_on_a_conditional_edge(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ %x, %entry ], [ 6, %side ]
  %r = add i32 %v, 1
  ret void
}
; expect-not: foldable(_, _)
; expect-not: fold_blocked(_, _, _, _)

define void @dead_blocks_do_not_count(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
orphan:
  %dead = mul i32 %v, 2
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ], [ %y, %orphan ]
  %r = add i32 %v, 1
  ret void
}
; expect: foldable(%r, %v)
; expect-not: foldable(%dead, _)

define i1 @flushed_denormal(i1 %c) "denormal-fp-math"="preserve-sign,preserve-sign" {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %tiny = phi float [ 0x36A0000000000000, %entry ], [ 1.0, %other ]
  %count = phi i32 [ 0, %entry ], [ 1, %other ]
  %zero = fcmp oeq float %tiny, 0.0
  %more = add i32 %count, 1
  ret i1 %zero
}
; expect-not: foldable(%zero, _)
; expect: foldable(%more, %count)

define void @cast_to_a_tile(i1 %c, <256 x i32> %x) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi <256 x i32> [ zeroinitializer, %entry ], [ %x, %side ]
  %tile = bitcast <256 x i32> %v to x86_amx
  ret void
}
; expect-not: foldable(_, _)
