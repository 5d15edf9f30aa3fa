; Instructions, their operands and flags, and the names of unnamed things.

define void @unnamed(i32 %0, i32 %a, ptr noalias %p) mustprogress {
  %2 = add i32 %0, 1
  %"odd\09name" = sub i32 %2, %a
  store i32 %"odd\09name", ptr %p
  ret void
}
; expect: instruction(%2, %1, 0)
; expect: instruction(%1#2, %1, 2)
; expect: argument(%0, @unnamed, 0)
; expect: binary(%"odd\09name", sub, %2, %a)
; expect: store(%1#2, %p, %"odd\09name")
; expect: argument_attribute(%p, noalias)
; expect-not: argument_attribute(%a, _)
; expect: function_attribute(@unnamed, mustprogress)

define void @flags(i32 %a, double %x, ptr %p) {
  %sum = add nsw i32 %a, 1
  %low = trunc nuw i32 %a to i8
  %half = ashr exact i32 %a, 1
  %both = or disjoint i32 %a, 1
  %wide = zext nneg i32 %a to i64
  %less = icmp samesign ult i32 %a, 7
  %real = fmul nnan double %x, %x
  %unordered = fcmp une double %real, %x
  %pick = select i1 %less, i32 %a, i32 -1
  %seen = load volatile i32, ptr %p
  %shared = load atomic i32, ptr %p acquire, align 4
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}
; expect: flag(%sum, nsw)
; expect-not: flag(%sum, nuw)
; expect: flag(%low, nuw)
; expect: flag(%half, exact)
; expect: flag(%both, disjoint)
; expect: flag(%wide, nneg)
; expect: cast(%wide, zext, %a)
; expect: flag(%less, samesign)
; expect: icmp(%less, ult, %a, 7)
; expect: flag(%real, nnan)
; expect-not: flag(%real, reassoc)
; expect: fcmp(%unordered, une, %real, %x)
; expect: select(%pick, %less, %a, -1)
; expect: flag(%seen, volatile)
; expect: flag(%shared, atomic)
; expect-not: flag(%seen, atomic)
; expect: effect(%old, write)

declare i32 @anything()
declare i32 @reader() memory(argmem: read) nounwind willreturn
declare noalias ptr @allocate()

define void @calls(<4 x i32> %v) {
  %any = call i32 @anything()
  %read = call i32 @reader()
  %pure = call i32 @reader() memory(none)
  %bundled = call i32 @reader() [ "unknown"(i32 0) ]
  %most = call i32 @llvm.smax.i32(i32 %any, i32 3)
  %total = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %v)
  %fresh = call ptr @allocate()
  ret void
}
; expect: call(%any, @anything)
; expect: effect(%any, write)
; expect: effect(%any, unwind)
; expect: effect(%any, diverge)
; expect-not: effect(%any, converge)
; expect: effect(%read, read)
; expect-not: effect(%read, write)
; expect-not: effect(%read, unwind)
; expect-not: effect(%pure, _)
; expect: effect(%bundled, write)
; expect: intrinsic(%most, llvm.smax)
; expect: operand(%most, 1, 3)
; expect: intrinsic(%total, llvm.vector.reduce.add)
; expect: flag(%fresh, noalias)
