name: Red and Blue
uuid: @UUID@
validation: custom
