; Loops that feed one another: by a start, by a step, or by an exit value.

declare i1 @again()

define i64 @rows_of_symbolic_length(ptr %p, i64 %n, i64 %m) {
entry:
  br label %rows
rows:
  %r = phi i64 [ 0, %entry ], [ %r.next, %rows.end ]
  %total = phi i64 [ 0, %entry ], [ %seen.next, %rows.end ]
  %row = mul i64 %r, %m
  br label %cols
cols:
  %c = phi i64 [ 0, %rows ], [ %c.next, %cols ]
  %seen = phi i64 [ %total, %rows ], [ %seen.next, %cols ]
  %index = add i64 %row, %c
  %cell = getelementptr i32, ptr %p, i64 %index
  %seen.next = add i64 %seen, 1
  %c.next = add i64 %c, 1
  %more.cols = icmp ne i64 %c.next, %m
  br i1 %more.cols, label %cols, label %rows.end
rows.end:
  %r.next = add i64 %r, 1
  %more.rows = icmp ne i64 %r.next, %n
  br i1 %more.rows, label %rows, label %done
done:
  ret i64 %seen.next
}
; expect: addrec(%total, %rows, 0, %m, _)
; expect: evolution(%cell, %cols, {{%p,+,(4 * %m)}<%rows>,+,4}<%cols>)
; expect: exit_value(%seen.next, %rows, (%n * %m))

define i32 @triangle() {
entry:
  br label %rows
rows:
  %r = phi i32 [ 1, %entry ], [ %r.next, %rows.end ]
  %total = phi i32 [ 0, %entry ], [ %seen.next, %rows.end ]
  br label %cols
cols:
  %c = phi i32 [ 0, %rows ], [ %c.next, %cols ]
  %seen = phi i32 [ %total, %rows ], [ %seen.next, %cols ]
  %seen.next = add i32 %seen, 1
  %c.next = add i32 %c, 1
  %more.cols = icmp ne i32 %c.next, %r
  br i1 %more.cols, label %cols, label %rows.end
rows.end:
  %r.next = add i32 %r, 1
  %more.rows = icmp ule i32 %r.next, 100
  br i1 %more.rows, label %rows, label %done
done:
  ret i32 %seen.next
}
; expect: backedge_count(%cols, {0,+,1}<%rows>)
; expect: addrec(%total, %rows, 0, _, {0,+,1,+,1}<%rows>)
; expect: exit_value(%seen.next, %rows, 5050)

define void @one_after_another(i32 %n) {
entry:
  br label %counted
counted:
  %i = phi i32 [ 0, %entry ], [ %i.next, %counted ]
  %k = phi i32 [ 1, %entry ], [ %k.next, %counted ]
  %i.next = add i32 %i, 1
  %k.next = add i32 %k, 3
  %more = icmp ne i32 %i.next, %n
  br i1 %more, label %counted, label %uncounted
uncounted:
  %j = phi i32 [ %k.next, %counted ], [ %j.next, %uncounted ]
  %j.next = add i32 %j, 2
  %stay = call i1 @again()
  br i1 %stay, label %uncounted, label %last
last:
  %l = phi i32 [ %j, %uncounted ], [ %l.next, %last ]
  %l.next = add i32 %l, 1
  br label %last
}
; expect: addrec(%j, %uncounted, (1 + (3 * %n)), 2, _)
; expect: addrec(%l, %last, %j, 1, _)
; expect-not: exit_value(%j, _, _)

define void @inner_loop_without_a_count() {
entry:
  br label %outer
outer:
  %base = phi i32 [ 0, %entry ], [ %at.next, %outer.end ]
  br label %inner
inner:
  %at = phi i32 [ %base, %outer ], [ %at.next, %inner ]
  %at.next = add i32 %at, 1
  %stay = call i1 @again()
  br i1 %stay, label %inner, label %outer.end
outer.end:
  br label %outer
}
; expect: addrec(%at, %inner, %base, 1, _)
; expect-not: addrec(%base, _, _, _, _)

; %j.next steps by one in the inner loop, but by 100 in the outer, where it wraps past %hi.
define i32 @unit_step_of_another_loop() {
entry:
  br label %outer
outer:
  %lo = phi i8 [ 0, %entry ], [ %j.next, %latch ]
  %hi = phi i8 [ 255, %entry ], [ %hi.next, %latch ]
  br label %inner
inner:
  %j = phi i8 [ %lo, %outer ], [ %j.next, %inner ]
  %t = phi i8 [ 0, %outer ], [ %t.next, %inner ]
  %j.next = add i8 %j, 1
  %t.next = add i8 %t, 1
  %c = icmp ult i8 %t.next, 100
  br i1 %c, label %inner, label %latch
latch:
  %hi.next = add i8 %hi, -1
  %more = icmp ult i8 %j.next, %hi
  br i1 %more, label %outer, label %exit
exit:
  %n = sub i8 255, %hi
  %r = zext i8 %n to i32
  ret i32 %r
}
; expect-not: backedge_count(%outer, _)
; expect: backedge_bound(%outer, 255)
