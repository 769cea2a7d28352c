name: @YAML_NAME@
uuid: @UUID@
@AUTHOR_LINE@@GRADING@validation: custom
limits:
  memory: @MEMORY_LIMIT@
  output: @OUTPUT_LIMIT@
