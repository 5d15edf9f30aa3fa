; Values that are carried through both loops.
@grid = global [16 x [16 x i32]] zeroinitializer
@other = global [16 x [16 x i32]] zeroinitializer

define void @sum() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %total = phi i32 [ 0, %entry ], [ %sum.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.up, %inner ]
  %from = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %sum.up = add nsw i32 %sum, %x
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  store i32 %sum.up, ptr @other
  ret void
}
; expect: interchangeable(%outer, %inner)
; expect: swap_drops_flags(%outer, %sum.up)

define void @minimum() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %total = phi i32 [ 0, %entry ], [ %sum.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.up, %inner ]
  %from = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %less = icmp slt i32 %x, %sum
  %sum.up = select i1 %less, i32 %x, i32 %sum
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  store i32 %sum.up, ptr @other
  ret void
}
; expect: interchangeable(%outer, %inner)

define void @float_sum() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %total = phi float [ 0.0, %entry ], [ %sum.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %sum = phi float [ %total, %outer ], [ %sum.up, %inner ]
  %from = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load float, ptr %from
  %sum.up = fadd float %sum, %x
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  store float %sum.up, ptr @other
  ret void
}
; expect: interchange_obstacle(%outer, float_order, %sum.up)
; expect-not: interchangeable(_, _)

define void @reassociable_sum() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %total = phi float [ 0.0, %entry ], [ %sum.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %sum = phi float [ %total, %outer ], [ %sum.up, %inner ]
  %from = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load float, ptr %from
  %sum.up = fadd reassoc float %sum, %x
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  store float %sum.up, ptr @other
  ret void
}
; expect: interchangeable(%outer, %inner)

define void @hash() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %total = phi i32 [ 0, %entry ], [ %sum.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.up, %inner ]
  %from = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %scaled = mul i32 %sum, 31
  %sum.up = add i32 %scaled, %x
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  store i32 %sum.up, ptr @other
  ret void
}
; expect: interchange_obstacle(%outer, carried_value, %total)
; expect-not: interchangeable(_, _)

define void @prefix_sums() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %total = phi i32 [ 0, %entry ], [ %sum.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.up, %inner ]
  %from = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %sum.up = add i32 %sum, %x
  store i32 %sum.up, ptr %from
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  store i32 %sum.up, ptr @other
  ret void
}
; expect: interchange_obstacle(%outer, carried_value, %total)
; expect-not: interchangeable(_, _)

define void @only_the_last_of_each_column() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %total = phi i32 [ 0, %entry ], [ %sum.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.up, %inner ]
  %from = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %sum.up = add i32 %total, %x
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  store i32 %sum.up, ptr @other
  ret void
}
; expect: interchange_obstacle(%outer, carried_value, %total)
; expect-not: interchangeable(_, _)

define void @each_column_loses_its_last() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %total = phi i32 [ 0, %entry ], [ %sum, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.up, %inner ]
  %from = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %sum.up = add i32 %sum, %x
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  store i32 %sum, ptr @other
  ret void
}
; expect: interchange_obstacle(%outer, carried_value, %total)
; expect-not: interchangeable(_, _)

define void @update_between_the_loops() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %total = phi i32 [ 0, %entry ], [ %more, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.up, %inner ]
  %from = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %sum.up = add i32 %sum, %x
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %more = add i32 %sum.up, 1
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  store i32 %more, ptr @other
  ret void
}
; expect: interchange_obstacle(%outer, carried_value, %total)
; expect-not: interchangeable(_, _)
; expect-not: monotonic_step(%total, %more, 1)

define void @all_but_the_last_column() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %total = phi i32 [ 0, %entry ], [ %sum.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.up, %inner ]
  %from = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %sum.up = add i32 %sum, %x
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  store i32 %total, ptr @other
  ret void
}
; expect: interchange_obstacle(%outer, partial_result, %total)
; expect-not: interchangeable(_, _)

define void @partial_result_in_an_lcssa_phi() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %total = phi i32 [ 0, %entry ], [ %sum.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %sum = phi i32 [ %total, %outer ], [ %sum.up, %inner ]
  %from = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  %x = load i32, ptr %from
  %sum.up = add i32 %sum, %x
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  %out = phi i32 [ %total, %outer.end ]
  ret void
}
; expect: interchange_obstacle(%outer, partial_result, %total)
; expect-not: interchangeable(_, _)
