; A division moves to the predecessor only if it cannot trap there, or would have anyway.
declare void @may_exit()

define void @safe_divisor(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  br i1 %c, label %guarded, label %done
guarded:
  %r = sdiv i32 %v, 7
  br label %done
done:
  ret void
}
; expect: foldable(%r, %v)

define void @signed_overflow(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  br i1 %c, label %guarded, label %done
guarded:
  %r = sdiv i32 %v, -1
  br label %done
done:
  ret void
}
; expect-not: foldable(_, _)
; expect-not: fold_blocked(_, _, _, _)

define void @unsigned_by_all_ones(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  br i1 %c, label %guarded, label %done
guarded:
  %r = udiv i32 %v, -1
  br label %done
done:
  ret void
}
; expect: foldable(%r, %v)

define void @divisor_behind_a_branch(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  br i1 %c, label %guarded, label %done
guarded:
  %r = urem i32 100, %v
  br label %done
done:
  ret void
}
; expect-not: foldable(_, _)
; expect-not: fold_blocked(_, _, _, _)

define void @divisor_behind_a_call(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  call void @may_exit()
  %r = udiv i32 100, %v
  ret void
}
; expect-not: foldable(_, _)
; expect-not: fold_blocked(_, _, _, _)

define void @division_that_runs_anyway(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %join, label %side
side:
  br label %join
join:
  %v = phi i32 [ 6, %entry ], [ %x, %side ]
  %r = udiv i32 100, %v
  call void @may_exit()
  ret void
}
; expect: foldable(%r, %v)
