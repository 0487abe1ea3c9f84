id: gemini-cli
title: Gemini CLI
checked: "2026-08-21"
sources:
  - https://github.com/google-gemini/gemini-cli (docs/, and skillLoader.ts, agentLoader.ts, hookPlanner.ts,
    hookRunner.ts, tool-names.ts and extension-manager.ts)
manifest: gemini-extension.json

places:
  - {path: .gemini/skills/*/SKILL.md, format: skill}
  - {path: .agents/skills/*/SKILL.md, format: skill, guest: true}
  - {path: .gemini/agents/*.md, format: agent}
  - {path: .gemini/commands/**/*.toml, format: command}
  - {path: .gemini/settings.json, format: settings}
  - {within: plugin, path: gemini-extension.json, format: manifest}
  - {within: plugin, path: skills/*/SKILL.md, format: skill}
  - {within: plugin, path: agents/*.md, format: agent, sole: true}
  - {within: plugin, path: commands/**/*.toml, format: command}
  - {within: plugin, path: hooks/hooks.json, format: hooks}
  - {within: anywhere, path: GEMINI.md, format: instructions}

mistakes:
  - {path: '\.gemini/commands/(.+)\.(?:md|ya?ml|json)', should_be: '.gemini/commands/\1.toml', format: command}
  - {path: '\.gemini/agents/.+/([^/]+\.md)', should_be: '.gemini/agents/\1', format: agent, contains: '\A---\n',
     why: subfolders are not searched}
  - {path: '\.gemini/(?:(?:hooks/)?hooks|\.?mcp)\.json', should_be: .gemini/settings.json, format: settings}
  - {within: root, path: '\.?(?i:gemini[-_.]?extensions?)\.json', should_be: gemini-extension.json, format: manifest}
  - {within: root, path: '(?i:gemini\.md)', should_be: GEMINI.md, format: instructions}

tools: >-
  activate_skill ask_user cli_help codebase_investigator complete_task enter_plan_mode exit_plan_mode get_internal_docs
  glob google_web_search grep_search invoke_agent list_directory list_mcp_resources read_file read_many_files
  read_mcp_resource replace run_shell_command save_memory search_file_content tracker_add_dependency
  tracker_create_task tracker_get_task tracker_list_tasks tracker_update_task tracker_visualize update_topic web_fetch
  write_file write_todos

hooks:
  events:
    BeforeTool: {matches: tool}
    AfterTool: {matches: tool}
    SessionStart: {values: [startup, resume, clear], one_value: true}
    SessionEnd: {values: [exit, clear, logout, prompt_input_exit, other], one_value: true}
    PreCompress: {values: [manual, auto], one_value: true}
    BeforeAgent: {}
    AfterAgent: {}
    BeforeModel: {}
    AfterModel: {}
    BeforeToolSelection: {}
    Notification: {}
  other_keys: [enabled, disabled, notifications]
  milliseconds: true
  handlers: {command: [command]}
  handler:
    additionalProperties: false
    aliases: {cmd: command, run: command, script: command}
    properties: {type: {}, command: &text {type: string}, timeout: {type: number}}
  project_variables: [GEMINI_PROJECT_DIR, GEMINI_CWD, CLAUDE_PROJECT_DIR, workspacePath]
  plugin_variables: [extensionPath]
  variables: 'GEMINI_(?:SESSION_ID|PLANS_DIR|API_KEY|MODEL|CLI\w*|SANDBOX)'

formats:
  skill:
    type: skill
    tier: 1
    syntax: markdown
    refuses: [bom, no-frontmatter, hidden-frontmatter, no-name, no-description]
    symptom: skips this skill, so it is missing from the skill list
  agent:
    type: gemini-agent
    tier: 2
    syntax: markdown
    refuses: [bom, no-frontmatter, hidden-frontmatter, broken-yaml, loose-yaml, repeated-key, unknown-tool]
    symptom: reports "Failed to load agent" and goes on without it
    schema:
      if: {anyOf: [{required: [agent_card_url]}, {required: [agent_card_json]}]}
      else:
        required: [name, description]
        additionalProperties: false
        closed: true
        properties:
          kind: {enum: [local]}
          name: {type: string, pattern: '^[a-z0-9_-]+$', expected: 'lower-case letters, digits, - and _'}
          description: {type: string, minLength: 1}
          display_name: *text
          tools: &texts {type: array, items: *text}
          mcp_servers: {type: object}
          model: *text
          temperature: {type: number}
          max_turns: &count {type: integer, minimum: 1}
          timeout_mins: *count
  command:
    type: gemini-command
    tier: 2
    syntax: toml
    symptom: skips this command
    schema: {required: [prompt], additionalProperties: false, properties: {prompt: *text, description: *text}}
  instructions: {type: gemini-md, tier: 2, syntax: text}
  hooks:
    type: hook-config
    tier: 2
    syntax: json
    symptom: runs none of the hooks in this file
    hooks: /hooks
  settings:
    type: gemini-settings
    tier: 2
    syntax: json
    comments: true
    symptom: stops and asks for the file to be fixed
    hooks: /hooks
    servers: /mcpServers
    schema: {type: object}
  manifest:
    type: gemini-extension
    tier: 2
    syntax: json
    symptom: skips the whole extension
    servers: /mcpServers
    schema:
      type: object
      required: [name, version]
      properties:
        name: {type: string, pattern: '^[a-zA-Z0-9-]+$', expected: 'letters, digits and dashes'}
        version: *text
        contextFileName: {type: [string, array]}
        excludeTools: *texts

servers:
  url_keys: [url, httpUrl, tcp]
  schema:
    type: object
    additionalProperties: false
    aliases: {cmd: command, serverUrl: httpUrl, environment: env, arguments: args}
    properties: {command: *text, url: *text, httpUrl: *text, args: *texts, env: {type: object}}
