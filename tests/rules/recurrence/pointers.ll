; Pointers whose index is narrower than their address.

target datalayout = "e-p:64:64:64:32"

; With %p at 2^32 + 5 and %e at 16, the test fails at once, though the low bits are 11 apart.
define i32 @addresses_differ_above_the_index(ptr %p, ptr %e) {
entry:
  br label %loop
loop:
  %i = phi ptr [ %p, %entry ], [ %next, %loop ]
  %k = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %k, 1
  %next = getelementptr i8, ptr %i, i32 1
  %c = icmp ult ptr %i, %e
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %k
}
; expect: addrec(%i, %loop, _, 1, _)
; expect-not: backedge_bound(%loop, _)
