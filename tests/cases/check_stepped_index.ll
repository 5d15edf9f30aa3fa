; After https://github.com/rust-lang/rust/issues/134636 (also 71935)
; ANSWER: the edge %check -> %fail is never taken; main returns 15 (1+5+9).
; WHY: %group is below %len / 4, so 4 * %group cannot wrap and is below %len.
@bytes = global [14 x i8] c"\01\02\03\04\05\06\07\08\09\0A\0B\0C\0D\0E"
define i32 @leaders(ptr %data, i64 %len) {
start:
  %groups = lshr i64 %len, 2
  br label %loop
loop:
  %group = phi i64 [ 0, %start ], [ %group.up, %body ]
  %sum = phi i32 [ 0, %start ], [ %sum.up, %body ]
  %more = icmp ult i64 %group, %groups
  br i1 %more, label %check, label %done
check:
  %index = shl i64 %group, 2
  %inside = icmp ult i64 %index, %len
  br i1 %inside, label %body, label %fail
body:
  %at = getelementptr inbounds i8, ptr %data, i64 %index
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i32
  %sum.up = add i32 %sum, %wide
  %group.up = add nuw i64 %group, 1
  br label %loop
done:
  ret i32 %sum
fail:
  ret i32 -1
}
; expect: impossible_edge(%check, %fail)
define i32 @main() {
  %r = call i32 @leaders(ptr @bytes, i64 14)
  ret i32 %r
}
