max_score: @POINTS@
score_aggregation: sum
