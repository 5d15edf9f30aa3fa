; A loop along the rows is parallel if a test has shown that its iterations fit in one row.

; `m <= row`.
define void @fitting(ptr %a, i32 %m, i32 %n, i32 %row) {
entry:
  %wide.m = zext i32 %m to i64
  %wide.row = zext i32 %row to i64
  %short = icmp ule i64 %wide.row, 1000
  %fits = icmp ule i64 %wide.m, %wide.row
  %both = and i1 %short, %fits
  br i1 %both, label %outer, label %done
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %more = icmp ult i64 %j, %wide.m
  br i1 %more, label %inner, label %done
inner:
  %k = phi i32 [ 0, %outer ], [ %k.up, %inner ]
  %wide.k = zext i32 %k to i64
  %down = mul i64 %wide.k, %wide.row
  %index = add i64 %down, %j
  %cell = getelementptr i32, ptr %a, i64 %index
  %beside = getelementptr i32, ptr %cell, i64 0
  %x = load i32, ptr %beside
  store i32 1, ptr %cell
  %k.up = add nuw i32 %k, 1
  %again = icmp ult i32 %k.up, %n
  br i1 %again, label %inner, label %outer.end
outer.end:
  %j.up = add i64 %j, 1
  br label %outer
done:
  ret void
}
; expect: parallel(%outer)
; expect-not: value_range(%index, signed, 0, 4299262261294)

; The rows may be shorter than the loop.
define void @untested(ptr %a, i32 %m, i32 %n, i32 %row) {
entry:
  %wide.m = zext i32 %m to i64
  %wide.row = zext i32 %row to i64
  %short = icmp ule i64 %wide.row, 1000
  %fits = icmp ule i64 %wide.m, 2000
  %both = and i1 %short, %fits
  br i1 %both, label %outer, label %done
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %more = icmp ult i64 %j, %wide.m
  br i1 %more, label %inner, label %done
inner:
  %k = phi i32 [ 0, %outer ], [ %k.up, %inner ]
  %wide.k = zext i32 %k to i64
  %down = mul i64 %wide.k, %wide.row
  %index = add i64 %down, %j
  %cell = getelementptr i32, ptr %a, i64 %index
  %beside = getelementptr i32, ptr %cell, i64 0
  %x = load i32, ptr %beside
  store i32 1, ptr %cell
  %k.up = add nuw i32 %k, 1
  %again = icmp ult i32 %k.up, %n
  br i1 %again, label %inner, label %outer.end
outer.end:
  %j.up = add i64 %j, 1
  br label %outer
done:
  ret void
}
; expect-not: parallel(%outer)

; `m <= row + 1`.
define void @one_too_many(ptr %a, i32 %m, i32 %n, i32 %row) {
entry:
  %wide.m = zext i32 %m to i64
  %wide.row = zext i32 %row to i64
  %short = icmp ule i64 %wide.row, 1000
  %longer = add i64 %wide.row, 1
  %fits = icmp ule i64 %wide.m, %longer
  %both = and i1 %short, %fits
  br i1 %both, label %outer, label %done
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %more = icmp ult i64 %j, %wide.m
  br i1 %more, label %inner, label %done
inner:
  %k = phi i32 [ 0, %outer ], [ %k.up, %inner ]
  %wide.k = zext i32 %k to i64
  %down = mul i64 %wide.k, %wide.row
  %index = add i64 %down, %j
  %cell = getelementptr i32, ptr %a, i64 %index
  %beside = getelementptr i32, ptr %cell, i64 0
  %x = load i32, ptr %beside
  store i32 1, ptr %cell
  %k.up = add nuw i32 %k, 1
  %again = icmp ult i32 %k.up, %n
  br i1 %again, label %inner, label %outer.end
outer.end:
  %j.up = add i64 %j, 1
  br label %outer
done:
  ret void
}
; expect-not: parallel(%outer)

; The load is in the column of the next iteration.
define void @next_column(ptr %a, i32 %m, i32 %n, i32 %row) {
entry:
  %wide.m = zext i32 %m to i64
  %wide.row = zext i32 %row to i64
  %short = icmp ule i64 %wide.row, 1000
  %fits = icmp ule i64 %wide.m, %wide.row
  %both = and i1 %short, %fits
  br i1 %both, label %outer, label %done
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %more = icmp ult i64 %j, %wide.m
  br i1 %more, label %inner, label %done
inner:
  %k = phi i32 [ 0, %outer ], [ %k.up, %inner ]
  %wide.k = zext i32 %k to i64
  %down = mul i64 %wide.k, %wide.row
  %index = add i64 %down, %j
  %cell = getelementptr i32, ptr %a, i64 %index
  %beside = getelementptr i32, ptr %cell, i64 1
  %x = load i32, ptr %beside
  store i32 1, ptr %cell
  %k.up = add nuw i32 %k, 1
  %again = icmp ult i32 %k.up, %n
  br i1 %again, label %inner, label %outer.end
outer.end:
  %j.up = add i64 %j, 1
  br label %outer
done:
  ret void
}
; expect-not: parallel(%outer)

; The load reaches into that column.
define void @too_wide(ptr %a, i32 %m, i32 %n, i32 %row) {
entry:
  %wide.m = zext i32 %m to i64
  %wide.row = zext i32 %row to i64
  %short = icmp ule i64 %wide.row, 1000
  %fits = icmp ule i64 %wide.m, %wide.row
  %both = and i1 %short, %fits
  br i1 %both, label %outer, label %done
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %more = icmp ult i64 %j, %wide.m
  br i1 %more, label %inner, label %done
inner:
  %k = phi i32 [ 0, %outer ], [ %k.up, %inner ]
  %wide.k = zext i32 %k to i64
  %down = mul i64 %wide.k, %wide.row
  %index = add i64 %down, %j
  %cell = getelementptr i32, ptr %a, i64 %index
  %beside = getelementptr i32, ptr %cell, i64 0
  %x = load i64, ptr %beside
  store i32 1, ptr %cell
  %k.up = add nuw i32 %k, 1
  %again = icmp ult i32 %k.up, %n
  br i1 %again, label %inner, label %outer.end
outer.end:
  %j.up = add i64 %j, 1
  br label %outer
done:
  ret void
}
; expect-not: parallel(%outer)
