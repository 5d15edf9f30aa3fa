; Variables whose bits are not what their initializer or their offsets suggest.
target datalayout = "p:16:16"
@byte = internal global i8 0
@padded = internal global i24 -1

define i8 @offsets_wrap() {
  %far = getelementptr i8, ptr @byte, i16 32767
  %further = getelementptr i8, ptr %far, i16 32767
  %back = getelementptr i8, ptr %further, i16 2
  store i8 5, ptr %back
  %seen = load i8, ptr @byte
  ret i8 %seen
}
; expect: value_range(%seen, unsigned, 0, 255)

define i32 @padding_is_read() {
  %seen = load i32, ptr @padded
  ret i32 %seen
}
; expect: value_range(%seen, unsigned, 0, 4294967295)
