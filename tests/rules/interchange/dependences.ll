; Direction vectors, and which objects are distinct.
@grid = global [16 x [16 x i32]] zeroinitializer
@other = global [16 x [16 x i32]] zeroinitializer

define void @diagonal() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %row = add i64 %i, -1
  %col = add i64 %j, -1
  %from = getelementptr [16 x i32], ptr @grid, i64 %row, i64 %col
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %z = mul i32 %y, 3
  store i32 %z, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: dependence(%outer, %inner#8, %x, "<", "<")
; expect: interchangeable(%outer, %inner)
; expect: access_base(%x, @grid)
; expect: access_stride(%x, %outer, 4)
; expect: access_stride(%x, %inner, 64)

define void @anti_diagonal() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %row = add i64 %i, 1
  %col = add i64 %j, -1
  %from = getelementptr [16 x i32], ptr @grid, i64 %row, i64 %col
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %z = mul i32 %y, 3
  store i32 %z, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: dependence(%outer, %inner#8, %x, "<", ">")
; expect: interchange_obstacle(%outer, dependence, %inner#8)
; expect-not: interchangeable(_, _)
; expect-not: exit_value(%col, %outer, 6)

define void @beyond_the_bounds() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %row = add i64 %i, 1
  %col = add i64 %j, 8
  %from = getelementptr [16 x i32], ptr @grid, i64 %row, i64 %col
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %z = mul i32 %y, 3
  store i32 %z, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect-not: dependence(%outer, _, %x, _, _)
; expect: interchangeable(%outer, %inner)

define void @columns_run_into_the_next_row() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %row = add i64 %i, 0
  %col = add i64 %j, 0
  %from = getelementptr [16 x i32], ptr @grid, i64 %row, i64 %col
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %z = mul i32 %y, 3
  store i32 %z, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 17
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchange_obstacle(%outer, dependence, %inner#8)
; expect-not: interchangeable(_, _)

define void @any_number_of_rows(i64 %n) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %row = add i64 %i, 0
  %col = add i64 %j, 0
  %from = getelementptr [16 x i32], ptr @grid, i64 %row, i64 %col
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %z = mul i32 %y, 3
  store i32 %z, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, %n
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: dependence(%outer, %inner#8, %x, =, =)
; expect: interchangeable(%outer, %inner)

define void @any_number_of_columns(i64 %m) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %row = add i64 %i, 0
  %col = add i64 %j, 0
  %from = getelementptr [16 x i32], ptr @grid, i64 %row, i64 %col
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %z = mul i32 %y, 3
  store i32 %z, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, %m
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchange_obstacle(%outer, dependence, %inner#8)
; expect-not: interchangeable(_, _)
; expect-not: backedge_max(%outer, 9223372036854775807)
; expect-not: carried_dependence(%outer, %inner#8, %x, flow, 16)

define void @one_cell_per_column() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %to = getelementptr [16 x i32], ptr @grid, i64 0, i64 %j
  store i32 1, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: dependence(%outer, %inner#2, %inner#2, =, *)
; expect: interchangeable(%outer, %inner)
; expect-not: interchange_profitable(_, _)

define void @one_cell() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  store i64 %i, ptr @grid
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchange_obstacle(%outer, dependence, %inner#1)
; expect-not: interchangeable(_, _)
; expect: access_stride(%inner#1, %inner, 0)

define void @stores_wider_than_the_stride() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  store i64 %i, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 16
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchange_obstacle(%outer, dependence, %inner#2)
; expect-not: interchangeable(_, _)

define void @transpose_in_place() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %from = getelementptr [16 x i32], ptr @grid, i64 %j, i64 %i
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchange_obstacle(%outer, dependence, %inner#4)
; expect-not: interchangeable(_, _)

define void @two_globals() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %from = getelementptr [16 x i32], ptr @other, i64 %j, i64 %i
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchangeable(%outer, %inner)
; expect-not: interchange_profitable(_, _)

define void @two_arguments(ptr %a, ptr %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %from = getelementptr [16 x i32], ptr %a, i64 %j, i64 %i
  %to = getelementptr [16 x i32], ptr %b, i64 %i, i64 %j
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchange_obstacle(%outer, dependence, %inner#4)
; expect-not: interchangeable(_, _)

define void @argument_and_global(ptr %a) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %from = getelementptr [16 x i32], ptr %a, i64 %j, i64 %i
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchange_obstacle(%outer, dependence, %inner#4)
; expect-not: interchangeable(_, _)

define void @one_is_noalias(ptr noalias %a, ptr %b) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %from = getelementptr [16 x i32], ptr %a, i64 %j, i64 %i
  %to = getelementptr [16 x i32], ptr %b, i64 %i, i64 %j
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchangeable(%outer, %inner)

define void @loaded_pointer(ptr noalias %b) {
entry:
  store ptr %b, ptr @other
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %a = load ptr, ptr @other
  %from = getelementptr [16 x i32], ptr %a, i64 %j, i64 %i
  %to = getelementptr [16 x i32], ptr %b, i64 %i, i64 %j
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchange_obstacle(%outer, dependence, %inner#5)
; expect-not: interchangeable(_, _)

define void @separate_halves() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %far = add i64 %j, 8
  %from = getelementptr [16 x i32], ptr @grid, i64 %far, i64 %i
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchangeable(%outer, %inner)

define void @addresses_wrap() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner.end ]
  %row = shl i64 %i, 62
  %at = add i64 %row, %j
  %to = getelementptr i16, ptr @grid, i64 %at
  %hit = icmp eq i64 %i, %j
  br i1 %hit, label %write, label %inner.end
write:
  store i32 1, ptr %to
  br label %inner.end
inner.end:
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchange_obstacle(%outer, dependence, %write#0)
; expect-not: interchangeable(_, _)
; expect-not: addrec_nowrap(%i, nusw)
