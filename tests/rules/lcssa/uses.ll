; Where a use counts as being, and which loops it lies outside.
declare i1 @again()
declare i32 @next()
declare void @sink(i32)
declare i32 @personality(...)
declare token @llvm.call.preallocated.setup(i32)
declare void @llvm.call.preallocated.teardown(token)

define i32 @one_row_per_loop_left() {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %x = call i32 @next()
  %within = add i32 %x, 1
  %more = call i1 @again()
  br i1 %more, label %inner, label %between
between:
  %near = add i32 %x, 2
  %rows = call i1 @again()
  br i1 %rows, label %outer, label %done
done:
  %far = add i32 %x, 3
  ret i32 %far
}
; expect: needs_lcssa(%x, %inner, %near)
; expect: needs_lcssa(%x, %inner, %far)
; expect: needs_lcssa(%x, %outer, %far)
; expect-not: needs_lcssa(%x, %outer, %near)
; expect-not: needs_lcssa(%x, _, %within)

define i32 @a_phi_uses_in_the_incoming_block(i1 %skip) {
entry:
  br i1 %skip, label %join, label %loop
loop:
  %x = call i32 @next()
  %more = call i1 @again()
  br i1 %more, label %loop, label %exit
exit:
  %closed = phi i32 [ %x, %loop ]
  br label %join
join:
  %open = phi i32 [ 0, %entry ], [ %x, %exit ]
  ret i32 %open
}
; expect: needs_lcssa(%x, %loop, %open)
; expect-not: needs_lcssa(%x, _, %closed)

define void @used_in_the_next_loop() {
entry:
  br label %first
first:
  %x = call i32 @next()
  %more = call i1 @again()
  br i1 %more, label %first, label %second
second:
  %start = phi i32 [ %x, %first ], [ 0, %second ]
  %kept = phi i32 [ 0, %first ], [ %x, %second ]
  call void @sink(i32 %x)
  %still = call i1 @again()
  br i1 %still, label %second, label %done
done:
  ret void
}
; expect: needs_lcssa(%x, %first, %second#2)
; expect: needs_lcssa(%x, %first, %kept)
; expect-not: needs_lcssa(%x, _, %start)
; expect-not: needs_lcssa(_, %second, _)

define i32 @invoke_leaves_by_its_normal_edge() personality ptr @personality {
entry:
  br label %loop
loop:
  %x = invoke i32 @next() to label %done unwind label %retry
retry:
  %pad = landingpad { ptr, i32 } cleanup
  br label %loop
done:
  ret i32 %x
}
; expect: needs_lcssa(%x, %loop, %done#0)

define i32 @dead_edge_into_a_live_phi() {
entry:
  br label %loop
loop:
  %x = call i32 @next()
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
orphan:
  br label %done
done:
  %out = phi i32 [ 0, %loop ], [ %x, %orphan ]
  ret i32 %out
}
; expect-not: needs_lcssa(_, _, _)

define void @token() {
entry:
  br label %loop
loop:
  %setup = call token @llvm.call.preallocated.setup(i32 0)
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  call void @llvm.call.preallocated.teardown(token %setup)
  ret void
}
; expect: use_outside(%setup, %loop, _, %done)
; expect-not: needs_lcssa(_, _, _)
; expect-not: invariant(%setup, %loop)

define i32 @alloca_with_a_marker_and_a_load() {
entry:
  br label %loop
loop:
  %slot = alloca i32
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  %x = load i32, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i32 %x
}
; expect: needs_lcssa(%slot, %loop, %x)
; expect-not: needs_lcssa(%slot, _, %done#1)

declare void @may_fail(ptr swifterror)

define void @swifterror_slot(i1 %again) {
entry:
  br label %loop
loop:
  %slot = alloca swifterror ptr
  br i1 %again, label %loop, label %done
done:
  call void @may_fail(ptr swifterror %slot)
  ret void
}
; expect-not: needs_lcssa(%slot, _, _)
