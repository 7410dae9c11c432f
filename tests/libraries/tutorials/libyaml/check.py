import ym

parser, event = ym.yaml_parser_t(), ym.yaml_event_t()
ym.yaml_parser_initialize(parser)
ym.yaml_parser_set_input_string(parser, b"tea: [1, green]", 15)
done = False
while not done:
    assert ym.yaml_parser_parse(parser, event)
    if event.type == ym.YAML_SCALAR_EVENT:
        print(event.data.scalar.value, event.start_mark.column)
    done = event.type == ym.YAML_STREAM_END_EVENT
    ym.yaml_event_delete(event)
ym.yaml_parser_delete(parser)
