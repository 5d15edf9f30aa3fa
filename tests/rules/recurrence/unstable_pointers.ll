; Pointers whose bits may change between any two instructions.

target datalayout = "e-p:64:64-pu1:64:64-p2:64:64-ni:2"

define void @flagged(ptr addrspace(1) %first, ptr %out) {
entry:
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ %first, %entry ], [ %next, %loop ]
  %bits = ptrtoint ptr addrspace(1) %at to i64
  store i64 %bits, ptr %out
  %next = getelementptr i8, ptr addrspace(1) %at, i64 8
  br label %loop
}
; expect: addrec(%at, %loop, %first, 8, _)
; expect-not: evolution(%bits, _, _)

define void @stepped_as_an_integer(ptr addrspace(2) %first, ptr %keep) {
entry:
  br label %loop
loop:
  %at = phi ptr addrspace(2) [ %first, %entry ], [ %next, %loop ]
  %bits = ptrtoint ptr addrspace(2) %at to i64
  %more = add i64 %bits, 8
  %moved = inttoptr i64 %more to ptr addrspace(2)
  %kept = load volatile i1, ptr %keep
  %next = select i1 %kept, ptr addrspace(2) %moved, ptr addrspace(2) %at
  br label %loop
}
; expect-not: monotonic(%at, _, _)

define i64 @cast_is_not_moved(i1 %c, ptr addrspace(2) %p) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %either = phi ptr addrspace(2) [ null, %entry ], [ %p, %other ]
  %bits = ptrtoint ptr addrspace(2) %either to i64
  ret i64 %bits
}
; expect-not: foldable(_, _)
