name: @YAML_NAME@
uuid: @UUID@
@AUTHOR_LINE@@GRADING@validation: custom
