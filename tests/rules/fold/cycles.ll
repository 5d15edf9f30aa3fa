; The guard asks whether the phi's block reaches the input's, wherever the operation is.
declare i32 @next()
declare i1 @keep(i32)

define void @input_from_before_the_loop(i32 %x) {
entry:
  br label %head
head:
  %v = phi i32 [ %x, %entry ], [ 6, %head ]
  %r = xor i32 %v, 3
  %go = call i1 @keep(i32 %r)
  br i1 %go, label %head, label %done
done:
  ret void
}
; expect: foldable(%r, %v)

define void @every_input_folds_in_a_cycle() {
entry:
  br label %head
head:
  %v = phi i32 [ 1, %entry ], [ 6, %head ]
  %r = xor i32 %v, 3
  %go = call i1 @keep(i32 %r)
  br i1 %go, label %head, label %done
done:
  ret void
}
; expect: foldable(%r, %v)

define void @a_block_that_is_its_own_latch() {
entry:
  br label %head
head:
  %v = phi i32 [ 0, %entry ], [ %r, %head ]
  %r = add i32 %v, 1
  br label %head
}
; expect: fold_blocked(%r, %v, %head, backedge)
; expect-not: foldable(_, _)
; expect-not: fold_blocked(%r, %v, %head, cycle)

define void @preheader_inside_an_outer_loop() {
entry:
  br label %outer
outer:
  %x = call i32 @next()
  br label %inner
inner:
  %v = phi i32 [ %x, %outer ], [ 6, %inner ]
  %r = xor i32 %v, 3
  %go = call i1 @keep(i32 %r)
  br i1 %go, label %inner, label %outer
}
; expect: fold_blocked(%r, %v, %outer, cycle)
; expect-not: foldable(_, _)
; expect-not: clobber(%go, %outer, %x)
