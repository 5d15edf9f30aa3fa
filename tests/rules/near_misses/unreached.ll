; Loops that seem never to run, and may.
define internal void @mode_is_always_zero(i32 %mode, ptr %flags) {
entry:
  %flag = load volatile i1, ptr %flags
  br i1 %flag, label %before, label %fork
fork:
  %on = icmp ne i32 %mode, 0
  br i1 %on, label %before, label %done
before:
  br label %loop
loop:
  %more = load volatile i1, ptr %flags
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect-not: backedge_max(%loop, _)

define internal void @called_only_where_nothing_runs(ptr %flags) {
entry:
  br label %loop
loop:
  %more = load volatile i1, ptr %flags
  br i1 %more, label %loop, label %done
done:
  ret void
}
; expect: backedge_max(%loop, 0)

define internal void @switched_off(i32 %mode, ptr %flags) {
entry:
  %on = icmp ne i32 %mode, 0
  br i1 %on, label %call, label %done
call:
  call void @called_only_where_nothing_runs(ptr %flags)
  br label %done
done:
  ret void
}

define void @start(ptr %flags) {
  call void @mode_is_always_zero(i32 0, ptr %flags)
  call void @switched_off(i32 0, ptr %flags)
  ret void
}
