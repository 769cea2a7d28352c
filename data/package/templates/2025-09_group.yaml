max_score: @POINTS@
score_aggregation: pass-fail
input_validator_args: ["--max-n", "@MAX_N@"]
