id: agent-plugins
title: a client of Agent Plugins 1.0
checked: "2026-08-06"
sources:
  - https://github.com/agentplugins/agent-plugins-spec (spec/1.0.0.md and schemas/1.0.0)
manifest: plugin.json

places:
  - {within: plugin, path: plugin.json, format: manifest}
  - {within: plugin, path: mcp.json, format: mcp}
  - {within: plugin, path: skills/*/SKILL.md, format: skill}

mistakes:
  - {within: plugin, path: '\.mcp\.json', should_be: mcp.json, format: mcp, contains: 'agent-plugins\.org'}

foreign_placeholders: '\$\{(?!PLUGIN_(?:ROOT|DATA)\})[^}]{1,80}\}'

formats:
  skill:
    type: skill
    tier: 1
    syntax: markdown
    refuses: [bom, no-frontmatter, hidden-frontmatter, broken-yaml, loose-yaml, no-name, no-description, other-name,
              odd-name, long-name, long-description]
    symptom: must skip this skill
  manifest:
    type: agent-plugin
    syntax: json
    symptom: must reject the whole plugin
    schema:
      type: object
      required: [$schema, name]
      additionalProperties: false
      reported: true
      properties:
        $schema: {enum: ["https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"]}
        name:
          type: string
          maxLength: 64
          pattern: '^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$'
          not: {type: string, pattern: '--|\.\.'}
          expected: lower-case letters and digits, with single hyphens or dots between them
        version: &text {type: string}
        description: *text
        homepage: *text
        repository: *text
        license: *text
        keywords: &texts {type: array, items: *text}
        author:
          type: object
          additionalProperties: false
          closed: true
          properties: {name: *text, email: *text, url: *text}
        extensions: {type: object, effect: field, additionalProperties: {type: object, effect: file}}
  mcp:
    type: agent-plugin-mcp
    syntax: json
    symptom: must switch off the plugin's MCP servers
    servers: /mcpServers
    schema:
      type: object
      required: [$schema, mcpServers]
      additionalProperties: false
      closed: true
      properties:
        $schema: {enum: ["https://agent-plugins.org/schemas/1.0.0/mcp.schema.json"]}
        mcpServers: {}

servers:
  url_keys: [url]
  needs_type: true
  relative_to_plugin: true
  schema:
    type: object
    properties: {type: {enum: [stdio, streamable-http, sse]}}
    if: {required: [url]}
    then:
      additionalProperties: false
      closed: true
      properties:
        type: {}
        url:
          type: string
          pattern: '^(https://[^/@#\s]+|http://(localhost|127(\.[0-9]+){3}|\[::1\])(:[0-9]+)?)([/?][^#\s]*)?$'
          expected: an https URL (http only on loopback) with no user name and no fragment
        headers: {type: object, additionalProperties: *text}
    else:
      required: [type]
      additionalProperties: false
      closed: true
      properties:
        type: {}
        command:
          type: string
          pattern: '^([^/$]+|\./[^$]+)$'
          not: {type: string, pattern: '/\.\./'}
          expected: a bare program name or a path in the plugin that starts with ./ (nothing is expanded here)
        args: *texts
        env:
          type: object
          additionalProperties: *text
          properties:
            PLUGIN_ROOT: &reserved {not: {}, expected: 'left out, since the client sets it'}
            PLUGIN_DATA: *reserved
        cwd:
          type: string
          pattern: '^(\./|\$\{PLUGIN_(ROOT|DATA)\}(/|$))'
          not: {type: string, pattern: '^[^/]*/\.\.(/|$)'}
          expected: a path inside the plugin that starts with ./, ${PLUGIN_ROOT} or ${PLUGIN_DATA}
