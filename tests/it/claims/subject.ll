; One loop of twelve iterations, with something for each wrong rule to be wrong about.
@out = global [16 x i32] zeroinitializer

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %byte = phi i8 [ 0, %entry ], [ %byte.next, %latch ]
  %doubled = phi i32 [ 1, %entry ], [ %doubled.next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %chosen = phi i8 [ 0, %entry ], [ %chosen.next, %latch ]
  %index = sext i32 %k to i64
  %to = getelementptr i32, ptr @out, i64 %index
  %odd = trunc i32 %i to i1
  br i1 %odd, label %take, label %latch
take:
  %half = load i16, ptr %to
  store i32 %i, ptr %to
  %first = load i32, ptr @out
  %k.up = add nsw i32 %k, 1
  br label %latch
latch:
  %k.next = phi i32 [ %k, %loop ], [ %k.up, %take ]
  %parity = phi i32 [ 0, %loop ], [ 7, %take ]
  store i32 %parity, ptr %to
  %chosen.up = add i8 %chosen, 100
  %chosen.next = select i1 %odd, i8 %chosen.up, i8 %chosen
  %byte.next = add i8 %byte, 100
  %doubled.next = shl i32 %doubled, 1
  %i.next = add i32 %i, 1
  %more = icmp ne i32 %i.next, 12
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}
