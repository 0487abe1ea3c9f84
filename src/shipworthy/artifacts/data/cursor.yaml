id: cursor
title: Cursor
checked: "2026-12-25"
sources:
  - https://cursor.com/docs/rules
  - https://cursor.com/docs/skills
  - https://cursor.com/docs/hooks
manifest: .cursor-plugin/plugin.json

places:
  - {path: .cursor/rules/**/*.mdc, format: rule}
  - {path: .cursor/skills/**/SKILL.md, format: skill}
  - {path: .agents/skills/**/SKILL.md, format: skill, guest: true}
  - {path: .claude/skills/**/SKILL.md, format: skill, guest: true}
  - {path: .codex/skills/**/SKILL.md, format: skill, guest: true}
  - {path: .cursor/hooks.json, format: hooks}
  - {path: .cursor/mcp.json, format: mcp}
  - {path: .cursor-plugin/plugin.json, format: manifest}
  - {within: plugin, path: skills/**/SKILL.md, format: skill, sole: true}
  - {within: anywhere, path: AGENTS.md, format: instructions, guest: true}

listed: {hooks: hooks}

mistakes:
  - {path: '\.cursor/rules/(.+?)(?:\.mdc)?\.(?:md|mdx|txt)', should_be: '.cursor/rules/\1.mdc', format: rule,
     why: only .mdc files are rules}
  - {path: '\.cursor/([^/]+\.mdc)', should_be: '.cursor/rules/\1', format: rule}
  - {within: root, path: '\.(?:cursorrules|cursor-rules)/(.+\.mdc)', should_be: '.cursor/rules/\1', format: rule}
  - {path: '\.cursor/hooks/hooks\.json', should_be: .cursor/hooks.json, format: hooks}

tools: Shell Read Write

hooks:
  open_tool_list: true
  grouped: false
  default_type: command
  relative_to_root: true
  events:
    {sessionStart: {}, sessionEnd: {}, preToolUse: &tool {matches: tool}, postToolUse: *tool, postToolUseFailure: *tool,
     subagentStart: {}, subagentStop: {}, beforeShellExecution: {}, afterShellExecution: {}, beforeMCPExecution: {}, afterMCPExecution: {},
     beforeReadFile: {}, afterFileEdit: {}, beforeSubmitPrompt: {}, preCompact: {}, stop: {}, afterAgentResponse: {},
     afterAgentThought: {}, beforeTabFileRead: {}, afterTabFileEdit: {}, workspaceOpen: {}}
  handlers: {command: [command], prompt: [prompt]}
  handler:
    additionalProperties: false
    aliases: {cmd: command, run: command, script: command}
    properties: {type: {}, command: &text {type: string}, prompt: *text, matcher: *text, timeout: {type: number}}
  project_variables: [CURSOR_PROJECT_DIR, CLAUDE_PROJECT_DIR]
  plugin_variables: [CURSOR_PLUGIN_ROOT, CLAUDE_PLUGIN_ROOT]
  variables: 'CURSOR_\w+'

formats:
  skill:
    type: skill
    tier: 1
    syntax: markdown
    refuses: [no-frontmatter, hidden-frontmatter, no-name, no-description, other-name]
    untold: [bom, broken-yaml, loose-yaml, repeated-key, long-description]
    symptom: skips this skill, so it is missing from the skill list
  rule:
    type: cursor-rule
    syntax: markdown
    refuses: [hidden-frontmatter]
    # Cursor reads these three keys line by line, so `globs: *.ts` is fine.
    accepts: [loose-yaml]
    untold: [broken-yaml]
    symptom: applies this rule only when someone mentions it
    schema:
      effect: field
      additionalProperties: false
      aliases: {paths: globs, applyTo: globs}
      properties: {description: {}, globs: {type: [string, array]}, alwaysApply: {type: boolean}}
  instructions: {type: agents-md, syntax: text}
  hooks:
    type: hook-config
    syntax: json
    comments: true
    symptom: runs none of the hooks in this file
    hooks: /hooks
    schema: {type: object, properties: {version: {type: integer, minimum: 1}}}
  mcp:
    type: mcp-config
    syntax: json
    comments: true
    symptom: starts none of the servers in this file
    servers: /mcpServers
    schema: {type: object}
  manifest:
    type: cursor-manifest
    syntax: json
    symptom: does not load the plugin
    schema: {type: object, required: [name]}

servers:
  url_keys: [url]
  schema:
    type: object
    additionalProperties: false
    aliases: {cmd: command, serverUrl: url, httpUrl: url, environment: env, arguments: args}
    properties: {command: *text, url: *text, args: {type: array, items: *text}, env: {type: object}}
