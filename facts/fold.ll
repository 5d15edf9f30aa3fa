; Folding an operation into a phi. In C:
;
;     int first = (fresh ? next() : 8) * 4;
;     int last = 1;
;     while (again(first)) last = next();
;     return last * 4;
;
; The first multiplication folds away on one edge and moves to the other. The second looks
; the same, but would move from after the loop into it.
declare i32 @next()
declare i1 @again(i32)

define i32 @scaled(i1 %fresh) {
entry:
  br i1 %fresh, label %fetch, label %join
fetch:
  %fetched = call i32 @next()
  br label %join
join:
  %chosen = phi i32 [ 8, %entry ], [ %fetched, %fetch ]
  %first = mul i32 %chosen, 4
  br label %loop
loop:
  %last = phi i32 [ 1, %join ], [ %latest, %body ]
  %more = call i1 @again(i32 %first)
  br i1 %more, label %body, label %done
body:
  %latest = call i32 @next()
  br label %loop
done:
  %result = mul i32 %last, 4
  ret i32 %result
}
; expect: foldable(%first, %chosen)
; expect: fold_blocked(%result, %last, %body, backedge)
; expect-not: foldable(%result, _)
