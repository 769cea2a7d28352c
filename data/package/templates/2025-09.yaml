problem_format_version: 2025-09
name: Red and Blue
uuid: @UUID@
type: pass-fail
limits:
  time_limit: @TIME_LIMIT@.0
