; After https://github.com/llvm/llvm-project/pull/94411 and pull/101380
; ANSWER: the backedge is taken exactly (%n - 1) / (4 * vscale) times. There is no main, since
; only a target with scalable vectors can run it.
; WHY: vscale_range makes the step a power of two from 4 to 64. A counter that wrapped would
; then repeat its values for ever, which "mustprogress" forbids.
declare i64 @llvm.vscale.i64()
define i32 @strips(i64 %n) mustprogress vscale_range(1,16) {
start:
  %scale = call i64 @llvm.vscale.i64()
  %lanes = shl i64 %scale, 2
  %none = icmp eq i64 %n, 0
  br i1 %none, label %skip, label %loop
loop:
  %i = phi i64 [ 0, %start ], [ %i.up, %loop ]
  %trips = phi i32 [ 0, %start ], [ %trips.up, %loop ]
  %i.up = add i64 %i, %lanes
  %trips.up = add i32 %trips, 1
  %more = icmp ult i64 %i.up, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %trips
skip:
  ret i32 -1
}
; expect: backedge_count(%loop, ((-1 + %n) /u (4 * %scale)))
