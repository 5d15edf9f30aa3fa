; Types, constants and address arithmetic.
target datalayout = "e-i64:64-p1:64:64:64:32"

%pair = type { i8, [4 x i64] }
@table = constant [8 x i32] zeroinitializer

define void @geps(ptr %p, ptr addrspace(1) %narrow, i64 %i, <2 x i64> %is) {
  %field = getelementptr inbounds %pair, ptr %p, i64 1, i32 1, i64 %i
  %back = getelementptr i32, ptr %p, i8 -3
  %wrapped = getelementptr i32, ptr addrspace(1) %narrow, i64 1073741823
  %huge = getelementptr i8, ptr %p, i128 18446744073709551617
  %scaled = getelementptr <vscale x 4 x i32>, ptr %p, i64 1
  %lanes = getelementptr i32, ptr %p, <2 x i64> %is
  ret void
}
; expect: gep(%field, %p, 48)
; expect: gep_index(%field, 0, %i, 8)
; expect: flag(%field, nusw)
; expect: gep(%back, %p, -12)
; expect: gep(%wrapped, %narrow, -4)
; expect: gep(%huge, %p, 1)
; expect-not: gep(%scaled, _, _)
; expect-not: gep(%lanes, _, _)

define void @types(%pair %whole, i24 %odd, <vscale x 4 x i32> %v, { <vscale x 4 x i32>, <vscale x 4 x i32> } %two) {
  ret void
}
; expect: value_type(%whole, %pair)
; expect: type_size(%pair, 40, 40)
; expect: type_size(i24, 3, 4)
; expect: type_width(ptr addrspace(1), 32)
; expect: type_width(ptr, 64)
; expect: type_kind(<vscale x 4 x i32>, scalable_vector)
; expect-not: type_size({ <vscale x 4 x i32>, <vscale x 4 x i32> }, _, _)

define void @constants(ptr %p) {
  store i128 -170141183460469231731687303715884105728, ptr %p
  store i1 true, ptr %p
  store i64 4294967296, ptr getelementptr ([8 x i32], ptr @table, i64 0, i64 3)
  store <2 x i64> <i64 1, i64 2>, ptr %p
  store <2 x ptr> <ptr @table, ptr null>, ptr %p
  store ptr no_cfi @constants, ptr poison
  ret void
}
; expect: integer(-170141183460469231731687303715884105728, -170141183460469231731687303715884105728)
; expect: small_integer(true, -1)
; expect-not: small_integer(4294967296, _)
; expect: global(@table, constant)
; expect: global_offset(_, @table, 12)
; expect: constant(<i64 1, i64 2>, aggregate)
; expect: constant(<ptr @table, ptr null>, expression)
; expect: constant(no_cfi @constants, expression)
; expect: constant(poison, poison)
