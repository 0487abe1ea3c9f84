id: mcp-registry
title: the MCP Registry
checked: "2026-12-25"
sources:
  - https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json
  - https://github.com/modelcontextprotocol/registry (internal/validators/validators.go)

places:
  - {within: anywhere, path: server.json, format: server,
     contains: 'modelcontextprotocol|"registry_?[tT]ype"|"remotes"\s*:\s*\[|"name"\s*:\s*"(?:io|com|ai|dev|org)\.[\w.-]+/'}

limits: {publisher_metadata_bytes: 4096}

formats:
  server:
    type: server-json
    syntax: json
    symptom: refuses to publish this server
    schema:
      type: object
      required: [$schema, name, description, version]
      additionalProperties: false
      properties:
        $schema:
          effect: field
          type: string
          pattern: '/schemas/(2025-12-11|202[6-9]-[0-9-]+|20[3-9][0-9-]+)/server\.schema\.json$'
          expected: the current schema, https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json
        name:
          type: string
          maxLength: 200
          pattern: '^[a-zA-Z0-9][a-zA-Z0-9.-]*[a-zA-Z0-9]/[a-zA-Z0-9][a-zA-Z0-9._-]*[a-zA-Z0-9]$'
          expected: a reverse-DNS namespace, one slash and a name, such as io.github.user/weather
        description: &short {type: string, minLength: 1, maxLength: 100}
        title: *short
        version: &version
          type: string
          minLength: 1
          maxLength: 255
          not: {type: string, pattern: '^latest$|^\s*[\^~<>=]|\|\||\s-\s|^v?[0-9]+(\.[0-9]+)?\.[xX*]'}
          expected: one exact version, not a range or `latest`
        websiteUrl: &https {type: string, pattern: '^https://\S+$', expected: an https URL}
        _meta: {type: object}
        repository:
          type: object
          required: [url, source]
          properties:
            url: &url {type: string, pattern: '^https?://\S+$', expected: a URL}
            source: &text {type: string}
            id: *text
            subfolder: {type: string, not: {type: string, pattern: '^/|/$|(^|/)\.\.?(/|$)'}, expected: a clean relative path}
        icons:
          type: array
          items:
            type: object
            required: [src]
            properties:
              src: {<<: *https, maxLength: 255}
              mimeType: {enum: [image/png, image/jpeg, image/jpg, image/svg+xml, image/webp]}
              theme: {enum: [light, dark]}
              sizes: {type: array, items: {type: string, pattern: '^([0-9]+x[0-9]+|any)$', expected: 'WxH or any'}}
        packages:
          type: array
          items:
            type: object
            required: [registryType, identifier, transport]
            additionalProperties: false
            aliases: {registry_name: registryType, name: identifier, env: environmentVariables}
            properties:
              registryType: *text
              registryBaseUrl: *url
              identifier: {type: string, pattern: '^\S+$', expected: a package name or URL without spaces}
              version: *version
              runtimeHint: *text
              fileSha256: {type: string, pattern: '^[a-f0-9]{64}$', expected: 64 lower-case hex digits}
              environmentVariables: &pairs
                type: array
                items:
                  type: object
                  required: [name]
                  additionalProperties: false
                  properties: &input
                    name: *text
                    description: *text
                    default: *text
                    value: *text
                    placeholder: *text
                    format: {enum: [string, number, boolean, filepath]}
                    isRequired: &switch {type: boolean}
                    isSecret: *switch
                    choices: {type: array, items: *text}
                    variables: {type: object}
              packageArguments: &arguments
                type: array
                items:
                  type: object
                  required: [type]
                  properties:
                    <<: *input
                    type: {enum: [positional, named]}
                    name: {type: string, pattern: '^[^<> $]+$', expected: 'the flag alone, without its value'}
                    valueHint: *text
                    isRepeated: *switch
                  if: {properties: {type: {const: named}}}
                  then: {required: [name]}
                  else: {if: {not: {required: [value]}}, then: {required: [valueHint]}}
              runtimeArguments: *arguments
              transport:
                type: object
                required: [type]
                properties: {type: {enum: [stdio, streamable-http, sse]}, url: *url, headers: *pairs}
                if: {required: [type], properties: {type: {enum: [streamable-http, sse]}}}
                then: {required: [url]}
            allOf:
              - {if: {required: [registryType], properties: {registryType: {const: mcpb}}}, then: {required: [fileSha256]}}
              - if: {required: [registryType], properties: {registryType: {enum: [npm, pypi, nuget]}}}
                then: {required: [version]}
        remotes:
          type: array
          items:
            type: object
            required: [type, url]
            properties:
              type: {enum: [streamable-http, sse]}
              url:
                <<: *url
                not: {type: string, pattern: '^https?://(localhost|127\.0\.0\.1)([:/]|$)'}
                expected: a public URL
              headers: *pairs
              variables: {type: object}
