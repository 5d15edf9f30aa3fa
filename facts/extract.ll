; Extract placement. In C:
;
;     for (int round = 0; round != 4; round++) {
;       float x = 1;
;       for (int step = 0; step != 25; step++) x = x * gain;
;       report(x);
;     }
;
; Were %x.next a vector lane, its extract for the LCSSA phi %x.out could not stand in
; %outer.end, which runs 4 times. It goes at the end of %inner, which runs 100 times.
declare void @report(float)

define void @decay(float %gain) {
entry:
  br label %outer
outer:
  %round = phi i32 [ 0, %entry ], [ %round.next, %outer.end ]
  br label %inner
inner:
  %step = phi i32 [ 0, %outer ], [ %step.next, %inner ]
  %x = phi float [ 1.0, %outer ], [ %x.next, %inner ]
  %x.next = fmul float %x, %gain
  %step.next = add i32 %step, 1
  %more.steps = icmp ne i32 %step.next, 25
  br i1 %more.steps, label %inner, label %outer.end
outer.end:
  %x.out = phi float [ %x.next, %inner ]
  call void @report(float %x.out)
  %round.next = add i32 %round, 1
  %more.rounds = icmp ne i32 %round.next, 4
  br i1 %more.rounds, label %outer, label %done
done:
  ret void
}
; expect: extract_block(%x.next, %x.out, %inner)
; expect: extract_scale(%x.next, 100)
; expect: extract_scale(%round.next, 4)
