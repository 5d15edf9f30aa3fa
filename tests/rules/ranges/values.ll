; Ranges of values.
declare i32 @llvm.ctpop.i32(i32)
declare void @llvm.assume(i1)

define void @operations(i32 %x, i8 %y, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %j = phi i32 [ 100, %entry ], [ %j.up, %body ]
  %k = phi i32 [ 1, %entry ], [ %k.next, %body ]
  %more = icmp slt i32 %i, 10
  br i1 %more, label %body, label %done
body:
  %sign = ashr i32 %x, 28
  %ones = call i32 @llvm.ctpop.i32(i32 %x)
  %wide = sext i8 %y to i32
  %small = icmp slt i32 %x, 5
  %clamped = select i1 %small, i32 5, i32 %x
  %j.up = add i32 %j, 3
  %keep = load volatile i1, ptr %p
  %k.up = add i32 %k, 2
  %k.next = select i1 %keep, i32 %k.up, i32 %k
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: value_range(%sign, signed, -8, 7)
; expect: value_range(%sign, unsigned, 0, 4294967295)
; expect: value_range(%ones, unsigned, 0, 32)
; expect: value_range(%wide, signed, -128, 127)
; expect: value_range(%clamped, signed, 5, 2147483647)
; expect: value_range(%i, signed, 0, 10)
; expect: value_range(%next, signed, 1, 10)
; expect: value_range(%j, unsigned, 100, 130)
; expect: value_range(%k, unsigned, 1, 21)
; expect: value_range(%x, signed, -2147483648, 2147483647)
; expect-not: monotonic_edge(%k, %loop, %body)

define void @assumption_speaks_only_of_what_follows(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, 10
  br i1 %more, label %body, label %done
body:
  %before = add i32 %x, 1
  %small = icmp ult i32 %x, 5
  call void @llvm.assume(i1 %small)
  %after = add i32 %x, 1
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: value_range(%after, unsigned, 1, 5)
; expect: value_range(%before, unsigned, 0, 4294967295)
; expect: parallel(%loop)

define void @may_wrap(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 5, %entry ], [ %next, %body ]
  %more = icmp ne i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}
; expect: value_range(%i, unsigned, 0, 255)
