; One nest for each kind of obstacle in the control flow and between the loops.
@grid = global [16 x [16 x i32]] zeroinitializer
@other = global [16 x [16 x i32]] zeroinitializer
declare void @log()
declare i32 @pure(i64) nounwind willreturn memory(none)

define void @triangular_start() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %half = lshr i64 %j, 1
  br label %inner
inner:
  %i = phi i64 [ %half, %outer ], [ %i.up, %inner ]
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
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
; expect: interchange_obstacle(%outer, not_rectangular, %j)
; expect-not: interchangeable(_, _)

define void @bound_behind_a_minimum() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %limit = call i64 @llvm.umin.i64(i64 %j, i64 5)
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  store i32 1, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, %limit
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchange_obstacle(%outer, not_rectangular, %j)
; expect-not: interchangeable(_, _)

define void @guard_on_the_outer_counter() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %odd = trunc i64 %j to i1
  br i1 %odd, label %inner, label %outer.end
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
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
; expect: interchange_obstacle(%outer, not_rectangular, %j)
; expect-not: interchangeable(_, _)

define void @invariant_guard(i1 %wanted) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br i1 %wanted, label %inner, label %outer.end
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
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
; expect: interchangeable(%outer, %inner)
; expect: interchange_profitable(%outer, %inner)

define void @step_is_the_outer_counter() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %walk = phi i64 [ 0, %outer ], [ %walk.up, %inner ]
  %walk.up = add i64 %walk, %j
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  store i64 %walk, ptr %to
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
; expect: interchange_obstacle(%outer, varying_recurrence, %j)
; expect-not: interchangeable(_, _)

define void @bound_in_memory() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %limit = load i64, ptr @other
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  store i32 1, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, %limit
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchange_obstacle(%outer, uncloneable, %limit)
; expect-not: interchangeable(_, _)

define void @store_between() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  store i32 1, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  store i64 %j, ptr @other
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect: interchange_obstacle(%outer, code_between, %outer.end#0)
; expect-not: interchangeable(_, _)

define void @load_between() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %at = getelementptr i32, ptr @other, i64 %j
  %weight = load i32, ptr %at
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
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
; expect: interchangeable(%outer, %inner)

define void @load_between_of_what_the_body_writes() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  %at = getelementptr i32, ptr @grid, i64 %j
  %weight = load i32, ptr %at
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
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
; expect: interchange_obstacle(%outer, code_between, %weight)
; expect-not: interchangeable(_, _)

define void @call() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  call void @log()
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
; expect: interchange_obstacle(%outer, side_effect, %inner#1)
; expect-not: interchangeable(_, _)

define void @pure_call() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %x = call i32 @pure(i64 %i)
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

define void @volatile() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %x = load volatile i32, ptr @grid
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
; expect: interchange_obstacle(%outer, side_effect, %x)
; expect-not: interchangeable(_, _)

define void @break(i64 %n) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner.end ]
  %stop = icmp eq i64 %i, %n
  br i1 %stop, label %done, label %inner.end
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
; expect: interchange_obstacle(%outer, early_exit, %inner)
; expect-not: interchangeable(_, _)

define void @endless_subloop(i1 %wait) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner.end ]
  br label %spin
spin:
  br i1 %wait, label %spin, label %inner.end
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
; expect: interchange_obstacle(%outer, may_not_end, %spin)

define void @counter_after_a_guarded_nest(i1 %wanted) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br i1 %wanted, label %inner, label %outer.end
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  store i32 1, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  store i64 %j.up, ptr @other
  ret void
}
; expect: interchange_obstacle(%outer, used_after, %j.up)
; expect-not: interchangeable(_, _)

define void @counters_after_a_plain_nest() {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %to = getelementptr [16 x i32], ptr @grid, i64 %i, i64 %j
  store i32 1, ptr %to
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 8
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 8
  br i1 %cols, label %outer, label %done
done:
  %both = add i64 %i, %j.up
  ret void
}
; expect: interchangeable(%outer, %inner)

; The endless loop would inherit the inner loop's metadata.
define i32 @latch_of_a_third_loop() {
entry:
  %a = alloca [4 x [4 x i32]]
  br label %forever
forever:
  br label %outer
outer:
  %i = phi i64 [0, %forever], [%i.up, %latch]
  br label %inner
inner:
  %j = phi i64 [0, %outer], [%j.up, %inner]
  %p = getelementptr [4 x i32], ptr %a, i64 %j, i64 %i
  store i32 1, ptr %p
  %j.up = add i64 %j, 1
  %jc = icmp ult i64 %j.up, 4
  br i1 %jc, label %inner, label %latch
latch:
  %i.up = add i64 %i, 1
  %ic = icmp ult i64 %i.up, 4
  br i1 %ic, label %outer, label %forever
}
; expect: interchange_obstacle(%outer, odd_branch, %latch)

define void @entered_by_an_indirect_branch(ptr %to) {
entry:
  indirectbr ptr %to, [ label %outer ]
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %i.next = add i64 %i, 1
  %again = icmp ne i64 %i.next, 8
  br i1 %again, label %inner, label %latch
latch:
  %j.next = add i64 %j, 1
  %more = icmp ne i64 %j.next, 8
  br i1 %more, label %outer, label %done
done:
  ret void
}
; expect: interchange_obstacle(%outer, odd_branch, %entry)
