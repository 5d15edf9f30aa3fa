; A nest to swap, a filter, a walk between two pointers, a fold and an extract.
@grid = global [8 x [8 x i32]] zeroinitializer

define i32 @columns() {
entry:
  br label %outer
outer:
  %col = phi i64 [ 0, %entry ], [ %col.up, %outer.end ]
  %total = phi i32 [ 0, %entry ], [ %sum.up, %outer.end ]
  br label %inner
inner:
  %row = phi i64 [ 0, %outer ], [ %row.up, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.up, %inner ]
  %cell = getelementptr inbounds [8 x i32], ptr @grid, i64 %row, i64 %col
  %x = load i32, ptr %cell
  %sum.up = add nsw i32 %sum, %x
  %row.up = add nuw nsw i64 %row, 1
  %more = icmp ne i64 %row.up, 8
  br i1 %more, label %inner, label %outer.end
outer.end:
  %col.up = add nuw nsw i64 %col, 1
  %last = icmp eq i64 %col.up, 8
  br i1 %last, label %done, label %outer
done:
  ret i32 %sum.up
}

define i64 @filter(ptr %from, ptr %end, ptr %out) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %from, %entry ], [ %at.up, %latch ]
  %kept = phi i64 [ 0, %entry ], [ %kept.next, %latch ]
  %address = ptrtoint ptr %at to i64
  %byte = load i8, ptr %at
  %keep = icmp ne i8 %byte, 0
  br i1 %keep, label %take, label %latch
take:
  %slot = getelementptr inbounds i64, ptr %out, i64 %kept
  store i64 %address, ptr %slot
  %kept.up = add nuw nsw i64 %kept, 1
  br label %latch
latch:
  %kept.next = phi i64 [ %kept, %loop ], [ %kept.up, %take ]
  %at.up = getelementptr inbounds i8, ptr %at, i64 1
  %more = icmp ne ptr %at.up, %end
  br i1 %more, label %loop, label %done
done:
  ret i64 %kept.next
}

define i32 @last_lane(ptr %p, i1 %skip) {
entry:
  br i1 %skip, label %join, label %loop
loop:
  %lanes = load volatile <2 x i32>, ptr %p
  %lane = extractelement <2 x i32> %lanes, i64 1
  %again = load volatile i1, ptr %p
  br i1 %again, label %loop, label %after
after:
  br label %join
join:
  %chosen = phi i32 [ 4, %entry ], [ %lane, %after ]
  %result = add i32 %chosen, 1
  ret i32 %result
}
