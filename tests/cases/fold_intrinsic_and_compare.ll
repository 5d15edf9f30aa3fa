; After https://github.com/llvm/llvm-project/pull/151115 and pull/147676
; ANSWER: %ones folds into %mask, and %fits into %room; main returns 11 (8 + 3).
; WHY: from %start, ctpop(255) is 8 and "%need <u 0" is false whatever %need is. Each stays an
; instruction only in %fetch, which the phis' block does not reach.
@setting = global [2 x i32] [i32 5, i32 40]
declare i32 @llvm.ctpop.i32(i32)
define i32 @weigh(i1 %custom, ptr %from, i32 %need) {
start:
  br i1 %custom, label %fetch, label %meet
fetch:
  %own.mask = load i32, ptr %from
  %room.at = getelementptr inbounds i8, ptr %from, i64 4
  %own.room = load i32, ptr %room.at
  br label %meet
meet:
  %mask = phi i32 [ 255, %start ], [ %own.mask, %fetch ]
  %room = phi i32 [ 0, %start ], [ %own.room, %fetch ]
  %ones = call i32 @llvm.ctpop.i32(i32 %mask)
  %fits = icmp ult i32 %need, %room
  %bonus = zext i1 %fits to i32
  %weight = add i32 %ones, %bonus
  ret i32 %weight
}
; expect: foldable(%ones, %mask)
; expect: foldable(%fits, %room)
define i32 @main() {
  %plain = call i32 @weigh(i1 false, ptr @setting, i32 9)
  %custom = call i32 @weigh(i1 true, ptr @setting, i32 9)
  %r = add i32 %plain, %custom
  ret i32 %r
}
