; Phis that are computed from their own value, and which of them are reductions.

declare ptr @append(ptr, i32)

; v += x
define void @sum(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 0, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %v.next = add i32 %v, %x
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, sum)
; expect: reduction(%v, %loop, add)
; expect: reduction_update(%v, %v.next)

; A sum that the loop reads is no reduction.
define void @prefix_sum(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 0, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %v.next = add i32 %v, %x
  store i32 %v.next, ptr %out
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, sum)
; expect-not: reduction(%v, _, _)

; p += *p
define void @records(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi ptr [ %out, %entry ], [ %v.next, %latch ]
  %length = load i64, ptr %v
  %v.next = getelementptr i8, ptr %v, i64 %length
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, sum)

; v *= 3
define void @geometric(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 1, %entry ], [ %v.next, %latch ]
  %v.next = mul i32 %v, 3
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, geometric)

; v *= x
define void @product(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 1, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %v.next = mul i32 %v, %x
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, product)
; expect: reduction(%v, %loop, mul)

; v >>= 1
define void @shift(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 99, %entry ], [ %v.next, %latch ]
  %v.next = lshr i32 %v, 1
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, shift)

; By a select.
define void @minimum(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 99, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %above = icmp sgt i32 %v, %x
  %v.next = select i1 %above, i32 %x, i32 %v
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, minimum)
; expect: reduction(%v, %loop, smin)

; By an intrinsic.
define void @maximum(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 0, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %v.next = call i32 @llvm.umax.i32(i32 %x, i32 %v)
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, maximum)
; expect: reduction(%v, %loop, umax)

; Two operations make no reduction.
define void @bitwise(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 0, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %set = or i32 %v, %x
  %v.next = xor i32 %set, 1
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, bitwise)
; expect-not: reduction(%v, _, _)

; v += a * a
define void @float_sum(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi double [ 0.0, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %a = sitofp i32 %x to double
  %v.next = call double @llvm.fmuladd.f64(double %a, double %a, double %v)
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, float_sum)
; expect: reduction(%v, %loop, fadd)

; v *= 0.5
define void @float_product(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi double [ 1.0, %entry ], [ %v.next, %latch ]
  %v.next = fmul double %v, 0.5
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, float_product)

; v = x > 0 ? v + 1 : 0
define void @restarting_sum(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 0, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %keep = icmp sgt i32 %x, 0
  %up = add i32 %v, 1
  %v.next = select i1 %keep, i32 %up, i32 0
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, restarting_sum)
; expect-not: reduction(%v, _, _)

; v = (v + 1) & x
define void @modular(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 0, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %up = add i32 %v, 1
  %v.next = and i32 %up, %x
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, modular)
; expect-not: monotonic_step(%v, %up, 1)

; v = v * 10 + x
define void @horner(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 0, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %scaled = mul i32 %v, 10
  %v.next = add i32 %scaled, %x
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, horner)

; v = (v - 1) / 2
define void @divided_sum(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 99, %entry ], [ %v.next, %latch ]
  %down = add i32 %v, -1
  %v.next = sdiv i32 %down, 2
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, divided_sum)

; v = v->next
define void @pointer_chase(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi ptr [ %out, %entry ], [ %v.next, %latch ]
  %field = getelementptr i8, ptr %v, i64 8
  %v.next = load ptr, ptr %field
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, pointer_chase)

; v = next[v]
define void @index_chase(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i64 [ 0, %entry ], [ %v.next, %latch ]
  %slot = getelementptr i64, ptr %out, i64 %v
  %v.next = load i64, ptr %slot
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, pointer_chase)

; v = append(v, x)
define void @iterated_call(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi ptr [ null, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %v.next = call ptr @append(ptr %v, i32 %x)
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, iterated_call)

; v = v * v fits no kind.
define void @unknown(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 3, %entry ], [ %v.next, %latch ]
  %v.next = mul i32 %v, %v
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, unknown)
; expect-not: reduction(%v, _, _)

; Nor does v = x - v.
define void @alternating(ptr %in, ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %v = phi i32 [ 3, %entry ], [ %v.next, %latch ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %v.next = sub i32 %x, %v
  br label %latch
latch:
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: phi_kind(%v, %loop, unknown)
; expect-not: reduction(%v, _, _)

; The sum is read after the loop, and never goes round it.
define i32 @sum_that_is_not_carried(ptr %in, i32 %start, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %v = phi i32 [ %start, %entry ], [ %v, %loop ]
  %at = getelementptr i32, ptr %in, i64 %i
  %x = load i32, ptr %at
  %last = add i32 %v, %x
  %i.next = add i64 %i, 1
  %more = icmp ne i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %last
}
; expect-not: reduction(%v, _, _)
