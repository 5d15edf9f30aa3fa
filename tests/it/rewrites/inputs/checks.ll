declare void @fail() noreturn
declare void @take(i64)

define void @within(i64 %len) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %len
  br i1 %more, label %check, label %done
check:
  %outside = icmp uge i64 %i, %len
  br i1 %outside, label %failed, label %body
body:
  %next = add i64 %i, 1
  br label %loop
failed:
  call void @fail()
  unreachable
done:
  ret void
}

define void @one_past(i64 %len) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ule i64 %i, %len
  br i1 %more, label %check, label %done
check:
  %outside = icmp uge i64 %i, %len
  br i1 %outside, label %failed, label %body
body:
  %next = add i64 %i, 1
  br label %loop
failed:
  call void @fail()
  unreachable
done:
  ret void
}

define void @cases(i64 %x) {
entry:
  br label %loop
loop:
  %low = and i64 %x, 1
  switch i64 %low, label %other [ i64 0, label %loop
                                  i64 1, label %done
                                  i64 2, label %other ]
other:
  call void @take(i64 %low)
  br label %done
done:
  ret void
}
