; What a callee's attributes seem to promise, and do not.
@cell = global i32 0

; `noalias readonly` holds only while the callee runs.
define void @written_between_calls() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = call i32 @reads(ptr @cell)
  %next = add i32 %i, 1
  store i32 %next, ptr @cell
  br label %loop
}
; expect-not: invariant(%seen, _)
; expect: carried_dependence(%loop, _, %seen, flow, unknown)

; A parameter that is not captured may still pass through memory.
define void @written_through_a_copy() {
entry:
  %own = alloca i32
  br label %loop
loop:
  %seen = load i32, ptr %own
  call void @spills(ptr %own)
  br label %loop
}
; expect-not: invariant(%seen, _)
; expect-not: carried_dependence(%loop, %loop#1, %loop#1, anti, unknown)

define void @stack_grows() {
entry:
  br label %loop
loop:
  %room = alloca i64
  %seen = call i64 @stack_address()
  br label %loop
}
; expect-not: invariant(%seen, _)
; expect: parallel(%loop)

define i32 @reads(ptr noalias readonly %p) nounwind willreturn memory(argmem: read) {
  %x = load i32, ptr %p
  ret i32 %x
}

define void @spills(ptr captures(none) %p) memory(argmem: readwrite) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %copy = load ptr, ptr %slot
  store i32 1, ptr %copy
  ret void
}

define i64 @stack_address() nounwind willreturn {
  %slot = alloca i8
  %address = ptrtoint ptr %slot to i64
  ret i64 %address
}
