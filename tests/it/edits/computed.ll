define i32 @unrelated(i32 %a, i32 noundef %b, i32 %c) {
entry:
  %target = add i32 %c, 1
  ret i32 %target
}

define i32 @at_hand(i32 noundef %a, i32 noundef %b, i32 %c) {
entry:
  %plain = sub i32 %a, %b
  %flagged = add nsw i32 %a, %b
  %target = add i32 %c, 1
  %later = mul i32 %a, %b
  ret i32 %target
}

define i32 @own(i32 noundef %a, i32 noundef %b) {
entry:
  %target = mul i32 %a, %b
  ret i32 %target
}

define i32 @twice(i32 %a, i32 noundef %b) {
entry:
  %a.twice = add i32 %a, %a
  %b.twice = add i32 %b, %b
  %target = xor i32 %a, %b
  ret i32 %target
}

define ptr @address(ptr %a, i64 %b) {
entry:
  %target = getelementptr i8, ptr %a, i64 %b
  ret ptr %target
}
