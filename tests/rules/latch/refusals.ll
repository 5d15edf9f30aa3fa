; What cannot be cloned into a new latch.
declare i1 @again()

define void @freeze(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.up, %loop ]
  %i.up = add i32 %i, 1
  %frozen = freeze i32 %i.up
  %go = icmp ult i32 %frozen, 9
  br i1 %go, label %loop, label %done
done:
  ret void
}
; expect: latch_cannot_clone(%loop, %frozen, freeze)
; expect-not: latch_split(_, _)

define void @load(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.up, %loop ]
  %i.up = add i32 %i, 1
  %limit = load i32, ptr %p
  store i32 %i, ptr %p
  %go = icmp ult i32 %i.up, %limit
  br i1 %go, label %loop, label %done
done:
  ret void
}
; expect: latch_cannot_clone(%loop, %limit, load)
; expect-not: latch_split(_, _)

define void @call(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.up, %loop ]
  %i.up = add i32 %i, 1
  %go = call i1 @again()
  br i1 %go, label %loop, label %done
done:
  ret void
}
; expect: latch_cannot_clone(%loop, %go, call)
; expect-not: latch_split(_, _)

define void @two_latches(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %other
other:
  br label %loop
}
; expect: latch_split_blocked(%loop, "it has several latches")
