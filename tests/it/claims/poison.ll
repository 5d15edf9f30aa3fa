; Loops that carry poison and never use it. A claim about poison is neither true nor false.
@buffer = global [4 x i8] zeroinitializer

; The flags break in the second iteration.
define void @overflows(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %strict = phi i8 [ 126, %entry ], [ %strict.next, %loop ]
  %k = phi i8 [ -1, %entry ], [ %k.next, %loop ]
  %wide = sext i8 %strict to i32
  %strict.next = add nsw i8 %strict, 1
  %odd = trunc i32 %i to i1
  %k.up = add nuw i8 %k, 1
  %k.next = select i1 %odd, i8 %k.up, i8 %k
  %i.next = add i32 %i, 1
  %more = icmp ne i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Poison comes as an argument, as a constant, and from leaving an object.
define void @arrives(i32 %n, i32 %start) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %given = phi i32 [ %start, %entry ], [ %given.next, %loop ]
  %unset = phi i32 [ undef, %entry ], [ %unset.next, %loop ]
  %p = phi ptr [ @buffer, %entry ], [ %p.next, %loop ]
  %given.next = add i32 %given, 3
  %unset.next = add i32 %unset, 5
  %p.next = getelementptr inbounds i8, ptr %p, i64 100
  %i.next = add i32 %i, 1
  %more = icmp ne i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A load and a call run where their ranges do not hold, as they may once they are speculated.
@seven = global i32 7
define i8 @same(i8 %x) {
  ret i8 %x
}
define void @strays(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %read = load i32, ptr @seven, !range !{i32 -4, i32 4}
  %wide = sext i32 %read to i64
  %byte = trunc i32 %i to i8
  %result = call range(i8 1, 3) i8 @same(i8 %byte)
  %i.next = add i32 %i, 1
  %more = icmp ne i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @main() {
  call void @strays(i32 5)
  call void @overflows(i32 5)
  call void @arrives(i32 3, i32 poison)
  ret i32 0
}
