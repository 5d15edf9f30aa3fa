; Variables that seem to keep their first value, and need not.
declare void @keep(ptr)

; The index may be 1.
@indexed = internal global [4 x i32] zeroinitializer
define void @written_at_an_index(i64 %i, i32 %x) {
  %at = getelementptr i32, ptr @indexed, i64 %i
  store i32 %x, ptr %at
  %second = getelementptr i8, ptr @indexed, i64 4
  %seen = load i32, ptr %second
  ret void
}
; expect: value_range(%seen, unsigned, 0, 4294967295)

; The store starts further back than any that is looked for.
@long = internal global [16 x i32] zeroinitializer
define void @written_by_a_long_vector(<16 x i32> %x) {
  store <16 x i32> %x, ptr @long
  %last = getelementptr i8, ptr @long, i64 60
  %seen = load i32, ptr %last
  ret void
}
; expect: value_range(%seen, unsigned, 0, 4294967295)

; A device may answer it.
@device = internal global i32 0
define void @written_by_a_volatile_store() {
  store volatile i32 1, ptr @device
  %seen = load i32, ptr @device
  ret void
}
; expect: value_range(%seen, unsigned, 0, 4294967295)

; That is not its zero.
@after = internal global [4 x i32] zeroinitializer
define void @read_before_its_start() {
  %at = getelementptr i8, ptr @after, i64 -4
  %seen = load i32, ptr %at
  ret void
}
; expect: value_range(%seen, unsigned, 0, 4294967295)

; The callee writes a copy, and reads it.
@original = internal global i32 0
define internal void @writes_its_copy(ptr byval(i32) %copy) {
  store i32 7, ptr %copy
  ret void
}
define void @passed_by_value() {
  call void @writes_its_copy(ptr byval(i32) @original)
  %seen = load i32, ptr @original
  ret void
}
; expect-not: value_range(%seen, unsigned, 0, 7)

; What a naked function or a coroutine returns is not what its body says.
define internal i32 @naked() naked {
  ret i32 1
}
define internal i32 @coroutine() presplitcoroutine {
  ret i32 1
}
define void @calls_them() {
  %one = call i32 @naked()
  %other = call i32 @coroutine()
  ret void
}
; expect-not: value_range(%one, unsigned, 1, 1)
; expect-not: value_range(%other, unsigned, 1, 1)
