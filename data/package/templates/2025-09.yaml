problem_format_version: 2025-09
name: @YAML_NAME@
uuid: @UUID@
@AUTHOR_LINE@type: @TYPE@
limits:
  time_limit: @TIME_LIMIT@
  time_resolution: @TIME_RESOLUTION@
  memory: @MEMORY_LIMIT@
  output: @OUTPUT_LIMIT@
