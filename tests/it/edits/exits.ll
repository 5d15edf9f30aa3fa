define i32 @closed(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.up, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.up, %loop ]
  %sum.up = add nsw i32 %sum, 3
  %i.up = add i32 %i, 1
  %more = icmp ne i32 %i.up, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ %sum.up, %loop ]
  ret i32 %result
}

define i32 @shared_exit(i32 noundef %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %i.up, %loop ]
  %i.up = add nsw i32 %i, 1
  %more = icmp slt i32 %i.up, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ -1, %entry ], [ %i.up, %loop ]
  ret i32 %result
}

define ptr @pointer(ptr noundef %from, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.up, %loop ]
  %at = phi ptr [ %from, %entry ], [ %at.up, %loop ]
  %at.up = getelementptr inbounds i32, ptr %at, i64 1
  %i.up = add i64 %i, 1
  %more = icmp ne i64 %i.up, %n
  br i1 %more, label %loop, label %done
done:
  ret ptr %at.up
}

; %at.up ends equal to %end, but points into the object of %from.
define ptr @to_the_end(ptr %from, ptr %end) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %from, %entry ], [ %at.up, %loop ]
  %at.up = getelementptr i8, ptr %at, i64 1
  %more = icmp ne ptr %at.up, %end
  br i1 %more, label %loop, label %done
done:
  ret ptr %at.up
}

define i32 @dear(i32 %n, i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.up, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.up, %loop ]
  %square = mul i32 %i, %i
  %sum.up = add i32 %sum, %square
  %i.up = add i32 %i, 1
  %more = icmp ne i32 %i.up, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum.up
}

define i32 @in_a_row(i32 %n) {
entry:
  br label %wait
wait:
  %ready = call i1 @poll()
  br i1 %ready, label %loop, label %wait
loop:
  %i = phi i32 [ 0, %wait ], [ %i.up, %loop ]
  %i.up = add i32 %i, 1
  %more = icmp ne i32 %i.up, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}

; %same has a closed form only once a phi passes it out of the inner loop.
define i32 @through_a_phi(i32 noundef %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.up, %latch ]
  %i.up = add i32 %i, 1
  br label %inner
inner:
  %same = phi i32 [ %i.up, %outer ], [ %same, %inner ]
  %ready = call i1 @poll()
  br i1 %ready, label %latch, label %inner
latch:
  %more = icmp ne i32 %i.up, %n
  br i1 %more, label %outer, label %done
done:
  %both = xor i32 %same, %i.up
  ret i32 %both
}

declare i1 @poll()
