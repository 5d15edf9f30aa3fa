; Add recurrences. In C:
;
;     long total = 0;
;     for (long i = 0; i != n; i++) { out[i] = total; total += i; }
;     return total;
;
; %i steps by a constant and %cell by a stride. %total steps by %i, so it is of second order.
define i64 @triangle(ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %total = phi i64 [ 0, %entry ], [ %total.next, %body ]
  %more = icmp ne i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %cell = getelementptr inbounds i64, ptr %out, i64 %i
  store i64 %total, ptr %cell
  %total.next = add i64 %total, %i
  %i.next = add nsw i64 %i, 1
  br label %loop
done:
  ret i64 %total
}
; expect: addrec(%i, %loop, 0, 1, {0,+,1}<%loop>)
; expect: addrec(%total, %loop, 0, {0,+,1}<%loop>, {0,+,0,+,1}<%loop>)
; expect: addrec_nowrap(%i, nsw)
; expect-not: addrec_nowrap(%total, _)
; expect: evolution(%cell, %loop, {%out,+,8}<%loop>)
; expect: backedge_count(%loop, %n)
