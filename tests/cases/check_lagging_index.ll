; After https://github.com/rust-lang/rust/issues/85660
; ANSWER: the edge %check -> %fail is never taken; main returns 5.
; WHY: %kept starts with %i and gains at most 1 when %i gains 1, so %kept <= %i < %len.
@bytes = global [8 x i8] c"\04\00\07\01\00\00\09\02"
define i64 @squeeze(ptr %data, i64 %len) {
start:
  br label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %i.up, %latch ]
  %kept = phi i64 [ 0, %start ], [ %kept.next, %latch ]
  %more = icmp ult i64 %i, %len
  br i1 %more, label %read, label %done
read:
  %from = getelementptr inbounds i8, ptr %data, i64 %i
  %byte = load i8, ptr %from
  %blank = icmp eq i8 %byte, 0
  br i1 %blank, label %latch, label %check
check:
  %inside = icmp ult i64 %kept, %len
  br i1 %inside, label %keep, label %fail
keep:
  %to = getelementptr inbounds i8, ptr %data, i64 %kept
  store i8 %byte, ptr %to
  %kept.up = add i64 %kept, 1
  br label %latch
latch:
  %kept.next = phi i64 [ %kept, %read ], [ %kept.up, %keep ]
  %i.up = add nuw i64 %i, 1
  br label %loop
done:
  ret i64 %kept
fail:
  ret i64 -1
}
; expect: impossible_edge(%check, %fail)
define i32 @main() {
  %kept = call i64 @squeeze(ptr @bytes, i64 8)
  %r = trunc i64 %kept to i32
  ret i32 %r
}
