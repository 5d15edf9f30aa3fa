declare i1 @test()
declare i32 @produce()
declare i32 @personality(...)

define i32 @two_exits() {
entry:
  br label %loop
loop:
  %x = call i32 @produce()
  %first = call i1 @test()
  br i1 %first, label %left, label %latch
latch:
  %second = call i1 @test()
  br i1 %second, label %right, label %loop
left:
  br label %join
right:
  br label %join
dead:
  br label %join
join:
  ret i32 %x
}

define i32 @nest() {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %x = call i32 @produce()
  %again = call i1 @test()
  br i1 %again, label %inner, label %latch
latch:
  %more = call i1 @test()
  br i1 %more, label %outer, label %done
done:
  ret i32 %x
}

define i32 @invoked() personality ptr @personality {
entry:
  br label %loop
loop:
  %x = invoke i32 @produce() to label %done unwind label %retry
retry:
  %pad = landingpad i32 cleanup
  br label %loop
done:
  ret i32 %x
}
