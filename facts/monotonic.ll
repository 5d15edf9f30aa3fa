; A monotonic chain. In C:
;
;     long kept = 0;
;     for (long i = 0; i != 100; i++) if (in[i] > 0) out[kept++] = in[i];
;     return kept;
;
; %kept is no recurrence: it advances only when control takes the edge from %keep to %latch.
define i64 @positives(ptr noalias %in, ptr noalias %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %kept = phi i64 [ 0, %entry ], [ %kept.next, %latch ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %keep, label %latch
keep:
  %to = getelementptr inbounds i32, ptr %out, i64 %kept
  store i32 %x, ptr %to
  %kept.up = add nsw i64 %kept, 1
  br label %latch
latch:
  %kept.next = phi i64 [ %kept.up, %keep ], [ %kept, %loop ]
  %i.next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i.next, 100
  br i1 %more, label %loop, label %done
done:
  ret i64 %kept.next
}
; expect-not: addrec(%kept, _, _, _, _)
; expect: monotonic(%kept, %loop, 0)
; expect: monotonic_step(%kept, %kept.up, 1)
; expect: monotonic_chain(%kept, %kept.next)
; expect: monotonic_edge(%kept, %keep, %latch)
; expect: monotonic_value(%to, %kept, {%out,+,4}<%loop>)
; expect: monotonic_direction(%kept, up, signed)
; expect: compress_store(%keep#1, %kept)
