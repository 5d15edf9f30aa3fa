; Cost sites, and the loops that count towards a scale.
declare i32 @next()
declare i1 @again()
declare void @sink(i32)

define void @deepest_of_the_carrying_blocks(i1 %c) {
entry:
  br label %outer
outer:
  %x = call i32 @next()
  br i1 %c, label %join, label %inner
inner:
  %left = call i1 @again()
  br i1 %left, label %join, label %inner.end
inner.end:
  %more = call i1 @again()
  br i1 %more, label %inner, label %join
join:
  %p = phi i32 [ %x, %outer ], [ %x, %inner ], [ %x, %inner.end ]
  br label %outer
}
; expect: extract_block(%x, %p, %inner)
; expect: extract_block(%x, %p, %inner.end)
; expect-not: extract_block(%x, %p, %outer)
; %x does not vary in the inner loop, and the outer count is unknown.
; expect: extract_scale(%x, 2)

define void @defined_before_the_loop(i32 %argument) {
entry:
  %x = call i32 @next()
  br label %loop
loop:
  %p = phi i32 [ %x, %entry ], [ %argument, %loop ]
  call void @sink(i32 %x)
  br label %loop
}
; expect: extract_block(%x, %p, %entry)
; expect: extract_scale(%x, 1)
; expect-not: extract_block(%argument, _, _)

define i32 @only_an_exit_phi_uses_it() {
entry:
  br label %loop
loop:
  %x = call i32 @next()
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
orphan:
  %y = call i32 @next()
  br label %done
done:
  %p = phi i32 [ %x, %loop ], [ %y, %orphan ]
  ret i32 %p
}
; expect: extract_block(%x, %p, %done)
; expect: extract_scale(%x, 1)
; expect-not: extract_block(%y, _, _)

define void @a_count_is_unsigned() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i.up, %loop ]
  %i.up = add i8 %i, 1
  %more = icmp ne i8 %i.up, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: extract_scale(%i.up, 256)

define void @the_product_saturates() {
entry:
  br label %outer
outer:
  %o = phi i64 [ 0, %entry ], [ %o.up, %outer.end ]
  br label %inner
inner:
  %i = phi i128 [ 0, %outer ], [ %i.up, %inner ]
  %i.up = add i128 %i, 1
  %more = icmp ne i128 %i.up, 36893488147419103232
  br i1 %more, label %inner, label %outer.end
outer.end:
  %o.up = add i64 %o, 1
  %rows = icmp ne i64 %o.up, 4294967296
  br i1 %rows, label %outer, label %done
done:
  ret void
}
; expect: extract_scale(%o.up, 4294967296)
; expect: extract_scale(%i.up, 9223372036854775807)
