; What reaches a loop from callers, results and variables.
@width = internal global i32 8
@open = global i32 8
@lent = internal global i32 8
@shape = internal global { i32, i32 } zeroinitializer
@torn = internal global { i32, i32 } zeroinitializer
@table = global ptr @address_taken
declare void @keep(ptr)

define internal void @two_callers(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 12)
; expect: value_range(%n, unsigned, 5, 12)
; expect: backedge_count(%loop, %n)

define internal void @passed_on(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 6)

define void @exported(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 4294967295)

define internal void @address_taken(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 4294967295)

define internal void @called_with_another_type(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 4294967295)

define internal void @grows_by_recursion(i32 %n) {
entry:
  %larger = add i32 %n, 1
  call void @grows_by_recursion(i32 %larger)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 4294967295)

define internal void @passed_round(i32 %depth, i32 %n) {
entry:
  %deeper = add i32 %depth, 1
  call void @passed_round(i32 %deeper, i32 %n)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 9)

define internal void @exchanged_on_the_way_round(i32 %other, i32 %n) {
entry:
  call void @exchanged_on_the_way_round(i32 %n, i32 %other)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 40)

define internal void @never_called(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 4294967295)

define internal void @never_asked_to(i32 %n, i32 %verbose) {
entry:
  %wanted = icmp ne i32 %verbose, 0
  br i1 %wanted, label %before, label %done
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 0)
; expect: value_range(%i, signed, 0, 0)
; expect-not: backedge_max(%body, 0)
; expect-not: impossible_edge(%entry, %before)

define void @from_result() {
entry:
  %n = call i32 @seven()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 7)

define void @from_replaceable_result() {
entry:
  %n = call i32 @weak_seven()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 4294967295)

define void @from_variable() {
entry:
  %n = load i32, ptr @width
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 30)

define void @from_volatile_variable() {
entry:
  %n = load volatile i32, ptr @width
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 4294967295)

define void @from_exported_variable() {
entry:
  %n = load i32, ptr @open
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 4294967295)

define void @from_lent_variable() {
entry:
  %n = load i32, ptr @lent
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 4294967295)

define internal void @from_field(ptr %s) {
entry:
  %at = getelementptr i8, ptr %s, i64 4
  %n = load i32, ptr %at
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 64)

define void @from_field_written_in_part() {
entry:
  %n = load i32, ptr @torn
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
; expect: backedge_max(%loop, 4294967295)

define i32 @seven() {
  ret i32 7
}
define weak i32 @weak_seven() {
  ret i32 7
}
define internal void @middle(i32 %n) {
  %twice = shl i32 %n, 1
  call void @passed_on(i32 %twice)
  ret void
}
define void @callers(i32 %any) {
  call void @two_callers(i32 5)
  call void @two_callers(i32 12)
  call void @middle(i32 3)
  call void @exported(i32 1)
  call void @address_taken(i32 1)
  call void @called_with_another_type(i32 1)
  call void @called_with_another_type(i64 900)
  call void @grows_by_recursion(i32 1)
  call void @passed_round(i32 0, i32 9)
  call void @exchanged_on_the_way_round(i32 40, i32 9)
  call void @never_asked_to(i32 %any, i32 0)
  store i32 30, ptr @width
  call void @keep(ptr @lent)
  store i32 %any, ptr @shape
  store i32 64, ptr getelementptr (i8, ptr @shape, i64 4)
  call void @from_field(ptr @shape)
  store i8 1, ptr getelementptr (i8, ptr @torn, i64 3)
  ret void
}
