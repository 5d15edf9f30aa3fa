declare void @may_exit()

define i32 @run(i1 %c, i32 %x) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %p = phi i32 [ 2, %entry ], [ %x, %other ]
  %sum = add nsw i32 %p, 1
  %product = mul nuw i32 %sum, 5
  %small = icmp ult i32 %product, 20
  %result = select i1 %small, i32 8, i32 9
  ret i32 %result
}

define i32 @siblings(i1 %c, i32 %x) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %p = phi i32 [ 0, %entry ], [ 6, %other ]
  %q = phi i32 [ %x, %entry ], [ 7, %other ]
  %one = or i32 %p, %q
  %same = or i32 %p, %q
  call void @may_exit(i32 %same)
  ret i32 %one
}

define i32 @guarded_division(i1 %c, i32 %x) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %p = phi i32 [ 4, %entry ], [ %x, %other ]
  call void @may_exit()
  %quotient = sdiv i32 100, %p
  ret i32 %quotient
}
