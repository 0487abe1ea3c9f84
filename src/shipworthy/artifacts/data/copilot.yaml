id: copilot
title: Copilot
checked: "2026-12-25"
sources:
  - https://github.com/github/docs (content/copilot/reference/custom-agents-configuration.md and hooks-reference.md)
  - https://code.visualstudio.com/docs/agent-customization/custom-instructions
  - https://code.visualstudio.com/docs/agents/reference/agent-skills-reference

places:
  - {path: .github/copilot-instructions.md, format: instructions}
  - {path: .github/instructions/**/*.instructions.md, format: scoped-instructions}
  - {path: .github/agents/**/*.md, format: agent}
  - {path: .github/prompts/**/*.prompt.md, format: prompt}
  - {path: .github/skills/*/SKILL.md, format: skill}
  - {path: .agents/skills/*/SKILL.md, format: skill, guest: true}
  - {path: .claude/skills/*/SKILL.md, format: skill, guest: true}
  - {path: .github/hooks/*.json, format: hooks}
  - {path: .vscode/mcp.json, format: mcp}
  - {within: anywhere, path: agents/*.agent.md, format: agent}
  - {within: anywhere, path: instructions/*.instructions.md, format: scoped-instructions}
  - {within: anywhere, path: AGENTS.md, format: agents-md, guest: true}

mistakes:
  - {path: '\.github/instructions/copilot-instructions\.md', should_be: .github/copilot-instructions.md,
     format: instructions}
  - {path: '\.github/instructions/(.+?)(?:[-_.]instructions?)?\.md', format: scoped-instructions,
     should_be: '.github/instructions/\1.instructions.md', why: the name must end in .instructions.md}
  - {path: '\.github/prompts/(.+?)(?:[-_.]prompts?)?\.md', should_be: '.github/prompts/\1.prompt.md', format: prompt,
     contains: '\A---\n', why: the name must end in .prompt.md}
  - {path: '\.github/(?:copilot/(?:instructions/)?)?([^/]+\.instructions\.md)', should_be: '.github/instructions/\1',
     format: scoped-instructions}
  - {path: '\.github/(?:copilot/(?:agents/)?)?([^/]+\.agent\.md)', should_be: '.github/agents/\1', format: agent}
  - {path: '\.github/(?:copilot/(?:prompts/)?)?([^/]+\.prompt\.md)', should_be: '.github/prompts/\1', format: prompt}
  - {path: '\.github/copilot/(?:copilot-)?instructions\.md|\.vscode/copilot-instructions\.md',
     should_be: .github/copilot-instructions.md, format: instructions}
  - {path: '\.github/hooks\.json', should_be: .github/hooks/hooks.json, format: hooks, contains: '"hooks"'}
  - {path: '\.github/agents/(.+)\.agent\.(?:ya?ml|json|txt)', should_be: '.github/agents/\1.agent.md', format: agent}
  - {within: root, path: '\.?copilot-instructions\.md', should_be: .github/copilot-instructions.md, format: instructions}

limits: {agent_body_characters: 30000}

hooks:
  grouped: false
  default_type: command
  relative_to_root: true
  events:
    {agentStop: {}, errorOccurred: {}, notification: {}, permissionRequest: {}, postToolUse: {}, postToolUseFailure: {},
     preCompact: {}, preToolUse: {}, sessionEnd: {}, sessionStart: {}, subagentStart: {}, subagentStop: {},
     userPromptSubmitted: {}, userPromptTransformed: {},
     Stop: {}, ErrorOccurred: {}, Notification: {}, PermissionRequest: {}, PostToolUse: {}, PostToolUseFailure: {},
     PreCompact: {}, PreToolUse: {}, SessionEnd: {}, SessionStart: {}, SubagentStart: {}, SubagentStop: {},
     UserPromptSubmit: {}}
  handlers: {command: [bash|command|powershell|exec|linux|osx|windows], http: [url], prompt: [prompt]}
  command_keys: [bash, command]
  handler:
    additionalProperties: false
    aliases: {cmd: command, run: command, script: command}
    properties: {bash: &text {type: string}, command: *text, powershell: *text, timeoutSec: {type: number}}
  variables: 'COPILOT_\w+'

formats:
  skill:
    type: skill
    tier: 1
    syntax: markdown
    refuses: [no-frontmatter, hidden-frontmatter, no-name, no-description, other-name, odd-name, long-name,
              long-description]
    untold: [bom, broken-yaml, loose-yaml, repeated-key]
    symptom: skips this skill, so it is missing from the skill list
  agent:
    type: copilot-agent
    syntax: markdown
    refuses: [no-frontmatter, hidden-frontmatter, broken-yaml, loose-yaml, no-description]
    symptom: does not offer this agent on GitHub or in the CLI
    schema:
      effect: field
      additionalProperties: false
      aliases: {allowed-tools: tools, user-invokable: user-invocable}
      properties:
        name: {}
        description: {}
        target: {enum: [vscode, github-copilot]}
        tools: {type: [array, string]}
        model: {type: [string, array]}
        disable-model-invocation: &switch {type: boolean}
        user-invocable: *switch
        mcp-servers: {type: object}
        handoffs: {type: array}
        metadata: {}
        argument-hint: {}
        agents: {}
        hooks: {}
        infer: {}
  scoped-instructions:
    type: copilot-instructions
    syntax: markdown
    refuses: [hidden-frontmatter, broken-yaml]
    untold: [loose-yaml]
    symptom: does not attach these instructions to any file
    schema:
      effect: field
      additionalProperties: false
      aliases: {globs: applyTo, paths: applyTo, appliesTo: applyTo}
      properties: {name: {}, description: {}, excludeAgent: {}, applyTo: {type: [string, array]}}
  prompt:
    type: copilot-prompt
    syntax: markdown
    refuses: [hidden-frontmatter, broken-yaml]
    symptom: drops the frontmatter, so the prompt has no description, agent or tools
    schema: {effect: field, properties: {agent: *text, mode: *text, tools: {type: [array, string]}}}
  instructions: {type: copilot-instructions, syntax: text}
  agents-md: {type: agents-md, syntax: text}
  hooks:
    type: hook-config
    syntax: json
    symptom: runs none of the hooks in this file
    hooks: /hooks
    schema: {type: object, properties: {version: {enum: [1]}}}
  mcp:
    type: mcp-config
    syntax: json
    comments: true
    symptom: starts none of the servers in this file
    servers: /servers
    schema: {type: object}
  plugin-mcp:
    type: mcp-config
    syntax: json
    symptom: starts none of the servers in this file
    servers: /mcpServers
    bare_servers: true

servers:
  url_keys: [url]
  schema:
    type: object
    additionalProperties: false
    aliases: {cmd: command, serverUrl: url, httpUrl: url, environment: env, arguments: args}
    properties:
      type: {enum: [stdio, local, http, streamable-http, sse]}
      command: *text
      url: *text
      args: {type: array, items: *text}
      env: {type: object}
