on_reject: continue
range: 0 @POINTS@
grader_flags: ignore_sample
