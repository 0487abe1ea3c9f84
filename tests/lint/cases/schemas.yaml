# See rule_cases.py for what a case may hold.
tools_name_present_in_all:
  fail:
    - {tool: {name: null}, says: "`tools[0]` has no name"}
    - {tool: {name: " "}}
    - {tool: {name: 7}, says: not a string}
    - {raw: [null, {name: a}], says: not a tool}
  pass: [{}, {tool: {name: a}}, {tool: {name: 查找}}, {tool: {name: "0"}}]
tools_names_unique:
  fail:
    - {tools: [{name: a}, {name: a}], says: the name of 2 tools, severity: error}
    - {tools: [{name: a}, {name: a}, {name: a}], count: 2}
  pass:
    - {tools: [{name: a}, {name: A}]}
    - {tools: [{name: a}, {name: a}], conditional: [0, 1]}
    - {tools: [{name: null}, {name: null}]}
field_type_invalid:
  fail:
    - {tool: {title: 5}, says: "of type integer, not string"}
    - {tool: {annotations: []}}
    - {tool: {execution: {taskSupport: always}}}
  pass: [{tool: {title: null}}, {tool: {_meta: {}}}, {tool: {execution: {taskSupport: forbidden}}}]
tools_title_present_in_all:
  fail: [{tool: {title: null}}, {tool: {title: " "}}]
  pass: [{}, {tool: {title: null, annotations: {title: Find}}}]
tools_execution_consistent:
  fail: [{tool: {execution: {taskSupport: optional}}, server: {capabilities: {tools: {}}}}]
  pass:
    - {tool: {execution: {taskSupport: optional}}}
    - {tool: {execution: {taskSupport: forbidden}}, server: {capabilities: {}}}
    - tool: {execution: {taskSupport: required}}
      server: {capabilities: {extensions: {io.modelcontextprotocol/tasks: {}}}}
tools_icons_valid:
  fail:
    - {tool: {icons: {src: "https://example.com/a.png"}}}
    - {tool: {icons: [{src: "file:///a.png"}]}}
    - {tool: {icons: [{src: "https://example.com/a.png", sizes: 48x48}]}, says: sizes}
    - {tool: {icons: [{src: "https://example.com/a.png", theme: blue}]}, says: theme}
    - {tool: {icons: [{src: "https://example.com/a.png", mimeType: text/html}]}, says: mimeType}
  pass:
    - {tool: {icons: []}}
    - {tool: {icons: null}}
    - {tool: {icons: [{src: "data:image/png;base64,AAAA", theme: dark}]}}
    - {tool: {icons: [{src: "https://example.com/a.svg", sizes: [any], mimeType: image/svg+xml}]}}
    - {tool: {icons: [{src: "https://example.com/a.png", sizes: [48x48, 96x96]}]}}
tools_input_schema_valid:
  fail:
    - {tool: {inputSchema: null}, says: has no `inputSchema`, severity: error}
    - {tool: {inputSchema: "{}"}, says: of type string}
    - {tool: {inputSchema: {}}, fix: safe}
    - {tool: {inputSchema: {type: array}}, says: not `"object"`}
    - {param: {type: array, items: {type: str}}, says: "`value[]` of `find_order`", fix: safe}
    - {param: {type: String}, fix: safe}
    - {param: {type: any}}
    - {param: {type: [string, string]}}
    - {param: {type: string, required: true}}
    - {param: {type: array, items: [{type: number}]}}
    - {param: {type: number, minimum: 0, exclusiveMinimum: true}, fix: safe}
    - {param: {type: number, maximum: 9, exclusiveMaximum: false}, fix: safe}
    - {param: {type: string, maxLength: "20"}, fix: safe}
    - {param: {type: string, format: null}, fix: safe}
    - {param: {anyOf: []}}
    - {param: string, says: not a schema}
    - {param: true, server: {protocolVersion: "2025-11-25"}}
    - {schema: {required: [a, a]}}
  pass:
    - {}
    - {param: true, server: {protocolVersion: "2026-07-28"}}
    - {param: {type: [string, "null"]}}
    - {param: {type: object, properties: {note: true}}}
    - {param: {type: object, properties: {type: {type: string}, required: {type: boolean}}}}
    - {param: {type: object, default: {type: nonsense}}}
    - {param: {type: object, examples: [{minimum: low}]}}
    - {param: {enum: [1, "1"]}}
    - {param: {enum: []}}
    - {param: {type: string, minLength: 1.0}}
    - {param: {type: string, nullable: true, x-order: 3}}
    - {param: {type: number, exclusiveMinimum: 0}}
    - {param: {type: array, prefixItems: [{type: number}], items: false}}
    - {param: {$id: "urn:example:a", $anchor: a}}
    - {schema: {required: [elsewhere]}}
    - {schema: {dependentRequired: {a: [b]}, dependencies: {a: [b]}}}
    - {schema: {$schema: "https://example.com/custom"}}
    - {param: {type: array, items: [{type: number}]}, schema: {$schema: "http://json-schema.org/draft-07/schema#"}}
    - {param: {minimum: 0, exclusiveMinimum: true}, schema: {$schema: "http://json-schema.org/draft-04/schema#"}}
tools_output_schema_valid:
  fail:
    - {tool: {outputSchema: {type: object, properties: {n: {type: int}}}}, says: in the output of, fix: safe}
    - {tool: {outputSchema: [1]}}
  pass: [{tool: {outputSchema: null}}, {tool: {outputSchema: {type: array}}}]
tools_output_schema_root_object:
  fail:
    - {tool: {outputSchema: {type: array}}, severity: warning, says: TypeScript SDK 1 refuses}
    - {tool: {outputSchema: {type: array}}, server: {protocolVersion: "2025-06-18"}, severity: error}
    - {tool: {outputSchema: {properties: {}}}, fix: safe}
  pass:
    - {}
    - {tool: {outputSchema: {type: object}}}
    - {tool: {outputSchema: {type: array}}, server: {protocolVersion: "2026-07-28"}, config: {clients: [cursor]}}
schema_ref_unresolved:
  fail:
    - {param: {$ref: "#/$defs/Gone"}, says: leads nowhere, severity: error}
    - {param: {$ref: "#gone"}}
    - {param: {$ref: "#/properties/value"}, says: back to itself}
    - {param: {$ref: "https://example.com/a.json"}, says: outside the tool, severity: warning}
    - {tool: {outputSchema: {type: object, properties: {a: {$ref: "#/definitions/A"}}}}}
  pass:
    - {param: {$ref: "#"}}
    - {param: {$ref: "#/$defs/a%20b"}, schema: {$defs: {a b: {}}}}
    - {param: {$ref: "#/$defs/a~1b"}, schema: {$defs: {a/b: true}}}
    - {param: {$ref: "#item"}, schema: {$defs: {A: {$anchor: item}}}}
    - {param: {$ref: "#/$defs/A/anyOf/0"}, schema: {$defs: {A: {anyOf: [{type: string}]}}}}
    - {param: {type: object, properties: {$ref: {type: string}}}}
    - {param: {type: object, default: {$ref: "#/gone"}}}
schema_unsatisfiable:
  fail: [{param: {enum: []}}, {param: {type: string, enum: [1]}}, {param: {minLength: 5, maxLength: 2}}]
  pass: [{param: {type: number, enum: [1, 2.5]}}, {param: {type: string, enum: [a, null]}}, {param: {minimum: 1, maximum: 1}}]
schema_pattern_invalid:
  fail: [{param: {pattern: "[a-z"}}, {param: {pattern: "(a"}}, {param: {pattern: "a)"}}, {param: {pattern: "*.log"}}]
  pass: [{param: {pattern: "^(a+)+$"}}, {param: {pattern: '\(\['}}, {param: {pattern: "[(*]"}}, {param: {pattern: '^(?<n>\p{L})'}}]
tools_mcp_headers_valid_names:
  fail: [{param: {type: string, x-mcp-header: ""}, says: drops the tool}, {param: {type: string, x-mcp-header: 5}}]
  pass: [{param: {type: string, x-mcp-header: A-b_1}}, {param: {type: object, default: {x-mcp-header: ""}}}]
tools_mcp_headers_unique:
  fail: [{schema: {properties: {a: {x-mcp-header: A}, b: {x-mcp-header: a}}}}]
  pass: [{tools: [{name: a}, {name: b}], param: {x-mcp-header: A}}]
tools_mcp_headers_primitive_types:
  fail: [{param: {type: number, x-mcp-header: A}}, {param: {x-mcp-header: A}}]
  pass: [{param: {type: boolean, x-mcp-header: A}}, {param: {type: [string, "null"], x-mcp-header: A}}]
tools_mcp_headers_statically_reachable:
  fail: [{param: {anyOf: [{x-mcp-header: A}]}}, {schema: {$defs: {A: {properties: {a: {x-mcp-header: A}}}}}}]
  pass: [{param: {x-mcp-header: A}}, {param: {properties: {inner: {x-mcp-header: A}}}}]
tools_mcp_headers_not_sensitive:
  fail: [{schema: {properties: {apiKey: {x-mcp-header: K}}}}, {param: {x-mcp-header: Auth-Token}}]
  pass: [{schema: {properties: {page_token: {x-mcp-header: P}}}}, {schema: {properties: {max_tokens: {x-mcp-header: M}}}}]
