; Nests that look independent until pointers cancel or addresses wrap.
target datalayout = "p1:32:32"

declare void @may_exit()

; %same is %p by its value, and points into the object of %z.
define void @cancelled_base(ptr noalias %z, ptr %p) {
entry:
  %z.bits = ptrtoint ptr %z to i64
  %p.bits = ptrtoint ptr %p to i64
  %gap = sub i64 %p.bits, %z.bits
  %same = getelementptr i8, ptr %z, i64 %gap
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %from = getelementptr [9 x i32], ptr %same, i64 %i, i64 %j
  %to = getelementptr [9 x i32], ptr %z, i64 %i, i64 %j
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
; expect: dependence(%outer, _, %x, "*", "*")
; expect-not: interchangeable(_, _)

; The store runs only at (0, 16) and at (1, 0), which are one address in 32 bits.
define void @skipped_by_a_subloop(ptr addrspace(1) %a) {
entry:
  br label %outer
outer:
  %j = phi i32 [ 0, %entry ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %i.up, %inner.end ]
  %turn = mul i32 %j, -16
  %due = add i32 %turn, 16
  br label %sub
sub:
  %k = phi i32 [ 0, %inner ], [ %k.up, %sub.end ]
  %now = icmp eq i32 %i, %due
  br i1 %now, label %sub.end, label %inner.end
sub.end:
  %k.up = add nuw i32 %k, 1
  %twice = icmp ult i32 %k.up, 2
  br i1 %twice, label %sub, label %write
write:
  %offset = shl i32 %i, 28
  %cell = getelementptr i8, ptr addrspace(1) %a, i32 %offset
  store i32 %j, ptr addrspace(1) %cell
  br label %inner.end
inner.end:
  %i.up = add nuw nsw i32 %i, 1
  %rows = icmp ult i32 %i.up, 17
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i32 %j, 1
  %cols = icmp ult i32 %j.up, 2
  br i1 %cols, label %outer, label %done
done:
  ret void
}
; expect-not: interchangeable(%outer, %inner)
; expect: backedge_bound(%sub, 1)

; With %m = 2^62 both strides are zero, and the loop around need not get far enough to show it.
define void @row_that_is_never_finished(ptr %a, i64 %m) {
entry:
  br label %around
around:
  %k = phi i64 [ 0, %entry ], [ %k.up, %done ]
  br label %outer
outer:
  %j = phi i64 [ 0, %around ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %i.rows = mul i64 %i, 3
  %row = add i64 %i.rows, %j
  %start = mul i64 %row, %m
  %index = add i64 %start, %k
  %cell = getelementptr i32, ptr %a, i64 %index
  store i32 1, ptr %cell
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 3
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 3
  br i1 %cols, label %outer, label %done
done:
  call void @may_exit()
  %k.up = add nuw i64 %k, 1
  %again = icmp ne i64 %k.up, %m
  br i1 %again, label %around, label %end
end:
  ret void
}
; expect-not: interchangeable(%outer, %inner)

define void @row_that_is_finished(ptr %a, i64 %m) {
entry:
  br label %around
around:
  %k = phi i64 [ 0, %entry ], [ %k.up, %done ]
  br label %outer
outer:
  %j = phi i64 [ 0, %around ], [ %j.up, %outer.end ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.up, %inner ]
  %i.rows = mul i64 %i, 3
  %row = add i64 %i.rows, %j
  %start = mul i64 %row, %m
  %index = add i64 %start, %k
  %cell = getelementptr i32, ptr %a, i64 %index
  store i32 1, ptr %cell
  %i.up = add nuw nsw i64 %i, 1
  %rows = icmp ult i64 %i.up, 3
  br i1 %rows, label %inner, label %outer.end
outer.end:
  %j.up = add nuw nsw i64 %j, 1
  %cols = icmp ult i64 %j.up, 3
  br i1 %cols, label %outer, label %done
done:
  %k.up = add nuw i64 %k, 1
  %again = icmp ne i64 %k.up, %m
  br i1 %again, label %around, label %end
end:
  ret void
}
; expect: interchangeable(%outer, %inner)
; expect-not: value_range(%row, signed, 6, 8)

; The store runs only at (0, 16) and at (1, 0). The load shares its address, and may never run.
define i32 @vouched_for_by_a_dead_load(ptr addrspace(1) %a, i1 %never) {
entry:
  br label %outer
outer:
  %i = phi i32 [0, %entry], [%i.up, %latch]
  br label %inner
inner:
  %j = phi i32 [0, %outer], [%j.up, %next]
  %row = mul i32 %j, 268435456
  %p = getelementptr i8, ptr addrspace(1) %a, i32 %row
  br i1 %never, label %peek, label %pre
peek:
  %x = load i32, ptr addrspace(1) %p
  br label %pre
pre:
  br label %deep
deep:
  %k = phi i32 [0, %pre], [%k.up, %deep.latch]
  %i16 = mul i32 %i, 16
  %sum = add i32 %i16, %j
  %hit = icmp eq i32 %sum, 16
  br i1 %hit, label %write, label %deep.latch
write:
  store i32 %i, ptr addrspace(1) %p
  br label %deep.latch
deep.latch:
  %k.up = add i32 %k, 1
  %kc = icmp ult i32 %k.up, 2
  br i1 %kc, label %deep, label %next
next:
  %j.up = add i32 %j, 1
  %jc = icmp ult i32 %j.up, 17
  br i1 %jc, label %inner, label %latch
latch:
  %i.up = add i32 %i, 1
  %ic = icmp ult i32 %i.up, 2
  br i1 %ic, label %outer, label %done
done:
  ret i32 0
}
; expect: dependence(%outer, %write#0, %write#0, "*", "*")
; expect-not: carried_dependence(%inner, %write#0, %x, flow, unknown)

; The store runs only for %k = 0 and %k = 16, which is 16 bytes lower in 32 bits.
define i32 @skipped_by_an_exiting_switch(ptr addrspace(1) %a) {
entry:
  br label %outer
outer:
  %i = phi i32 [0, %entry], [%i.up, %latch]
  br label %inner
inner:
  %j = phi i32 [0, %outer], [%j.up, %next]
  br label %deep
deep:
  %k = phi i32 [0, %inner], [%k.up, %deep.latch]
  switch i32 %k, label %deep.latch [i32 17, label %next i32 0, label %write i32 16, label %write]
write:
  %far = mul i32 %k, 268435455
  %x = mul i32 %i, 4
  %y = mul i32 %j, -12
  %xy = add i32 %x, %y
  %at = add i32 %xy, %far
  %p = getelementptr i8, ptr addrspace(1) %a, i32 %at
  store i32 %i, ptr addrspace(1) %p
  br label %deep.latch
deep.latch:
  %k.up = add i32 %k, 1
  br label %deep
next:
  %j.up = add i32 %j, 1
  %jc = icmp ult i32 %j.up, 2
  br i1 %jc, label %inner, label %latch
latch:
  %i.up = add i32 %i, 1
  %ic = icmp ult i32 %i.up, 2
  br i1 %ic, label %outer, label %done
done:
  ret i32 0
}
; expect-not: interchangeable(%outer, _)
; expect-not: parallel(%deep)
