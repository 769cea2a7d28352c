on_reject: break
range: 0 @POINTS@
accept_score: @POINTS@
grader_flags: min
input_validator_flags: --max-n @MAX_N@
