; Wrap flags, and extensions that are recurrences only where nothing wraps.

declare i1 @again()

define void @by_flags(ptr %p, i32 %start) {
entry:
  br label %loop
loop:
  %strict = phi i32 [ %start, %entry ], [ %strict.next, %loop ]
  %plain = phi i32 [ %start, %entry ], [ %plain.next, %loop ]
  %strict.wide = sext i32 %strict to i64
  %strict.unsigned = zext i32 %strict to i64
  %plain.wide = sext i32 %plain to i64
  %cell = getelementptr i16, ptr %p, i32 %strict
  %strict.next = add nsw i32 %strict, 1
  %plain.next = add i32 %plain, 1
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: addrec_nowrap(%strict, nsw)
; expect-not: addrec_nowrap(%strict, nuw)
; expect-not: addrec_nowrap(%plain, _)
; expect: evolution(%strict.wide, %loop, {(sext i32 %start to i64),+,1}<%loop>)
; expect: evolution(%cell, %loop, {((2 * (sext i32 %start to i64)) + %p),+,2}<%loop>)
; expect-not: evolution(%strict.unsigned, _, _)
; expect-not: evolution(%plain.wide, _, _)

define void @by_the_count() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %fits = phi i8 [ 0, %entry ], [ %fits.next, %loop ]
  %passes.the.sign = phi i8 [ 1, %entry ], [ %passes.the.sign.next, %loop ]
  %wraps = phi i8 [ 129, %entry ], [ %wraps.next, %loop ]
  %fits.wide = sext i8 %fits to i32
  %passes.signed = sext i8 %passes.the.sign to i32
  %passes.unsigned = zext i8 %passes.the.sign to i32
  %wraps.wide = zext i8 %wraps to i32
  %fits.next = add i8 %fits, 1
  %passes.the.sign.next = add i8 %passes.the.sign, 1
  %wraps.next = add i8 %wraps, 1
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i, 127
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_count(%loop, 127)
; expect: addrec_nowrap(%fits, nsw)
; expect: addrec_nowrap(%fits, nuw)
; expect: evolution(%fits.wide, %loop, {0,+,1}<%loop>)
; expect-not: addrec_nowrap(%passes.the.sign, nsw)
; expect: addrec_nowrap(%passes.the.sign, nuw)
; expect-not: evolution(%passes.signed, _, _)
; expect: evolution(%passes.unsigned, %loop, {1,+,1}<%loop>)
; expect-not: addrec_nowrap(%wraps, nuw)
; expect-not: evolution(%wraps.wide, _, _)

define void @stepped_in_a_wider_type() {
entry:
  br label %loop
loop:
  %short = phi i16 [ 0, %entry ], [ %short.next, %loop ]
  %promoted = sext i16 %short to i32
  %sum = add nsw i32 %promoted, 3
  %short.next = trunc i32 %sum to i16
  %more = call i1 @again()
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: addrec(%short, %loop, 0, 3, _)
; expect-not: addrec_nowrap(%short, _)
; expect-not: evolution(%promoted, _, _)
