id: claude-code
title: Claude Code
checked: "2026-12-25"
sources:
  - https://code.claude.com/docs/en/ (skills, sub-agents, hooks, plugins-reference, plugin-marketplaces, settings,
    permissions, memory, mcp, debug-your-config), as of 2.1.240
  - "`claude plugin validate` and `claude doctor`, 2.1.358"
manifest: .claude-plugin/plugin.json

places:
  - {path: .claude/commands/shared/**/*.md, format: partial}
  - {path: .claude/commands/**/*.md, format: command}
  - {path: .claude/agents/**/*.md, format: agent}
  - {path: .claude/skills/*/SKILL.md, format: skill}
  - {path: .claude/rules/**/*.md, format: rule}
  - {path: .claude/settings.json, format: settings}
  - {path: .claude/settings.local.json, format: settings}
  - {path: .claude/CLAUDE.md, format: instructions}
  - {path: .claude/*.local.md, format: plugin-config}
  - {path: .claude/projects/*/memory/*.md, format: memory}
  - {path: .claude/agent-memory*/*/*.md, format: memory}
  - {path: .claude/memory/*.md, format: memory}
  - {path: .claude-plugin/plugin.json, format: manifest}
  - {path: .claude-plugin/marketplace.json, format: marketplace}
  - {within: plugin, path: commands/shared/**/*.md, format: partial}
  - {within: plugin, path: commands/**/*.md, format: command}
  - {within: plugin, path: agents/**/*.md, format: plugin-agent}
  - {within: plugin, path: skills/*/SKILL.md, format: skill}
  - {within: plugin, path: SKILL.md, format: skill}
  - {within: plugin, path: hooks/hooks.json, format: hooks}
  - {within: plugin, path: .mcp.json, format: plugin-mcp}
  - {within: plugin, path: .lsp.json, format: lsp}
  - {within: plugin, path: monitors/monitors.json, format: monitors}
  - {within: anywhere, path: CLAUDE.md, format: instructions}
  - {within: anywhere, path: CLAUDE.local.md, format: instructions}
  - {within: anywhere, path: .mcp.json, format: mcp}

# What a manifest's path fields point to.
listed: {skills: skill, commands: command, agents: plugin-agent, hooks: hooks, mcpServers: plugin-mcp, lspServers: lsp}
replaces_default: [commands, agents]

mistakes:
  - {path: '\.claude/(?:hooks/)?hooks\.json', should_be: .claude/settings.json, format: hooks,
     why: a project has no separate hooks file}
  - {path: '\.claude/(?:\.?local[-_.]settings|settings[-_]local)\.json', should_be: .claude/settings.local.json,
     format: settings}
  - {path: '\.claude/(?:\.settings|\.?claude|config|permissions|hooks/[^/]+)\.json', should_be: .claude/settings.json,
     format: settings, contains: &settings '"(?:hooks|permissions)"\s*:\s*\{'}
  - {within: root, path: '\.?claude(?:[-_.]settings)?\.json', should_be: .claude/settings.json, format: settings,
     contains: *settings}
  - {path: '\.claude/(agents|commands|rules)/([^.]+)', should_be: '.claude/\1/\2.md', format: command,
     contains: '\A---\n', why: the name must end in .md}
  - {path: '\.claude/([^/.]+\.md)', should_be: '.claude/agents/\1', format: agent,
     contains: '\A---\n(?:(?!---).*\n){0,30}?tools:'}
  - {path: '\.claude/settings\.(?:jsonc|json5|ya?ml|toml|json\.txt)', should_be: .claude/settings.json, format: settings}
  - {path: '\.claude/\.?mcp(?:[-_]?(?:servers|config))?\.json', should_be: .mcp.json, format: mcp}
  - {path: '\.claude/(agents|commands|rules)/(.+?)(?:\.md)?\.(?:markdown|mdc|mdx|txt|MD)', should_be: '.claude/\1/\2.md',
     format: command, contains: '\A---\n|\$ARGUMENTS'}
  - {path: '\.claude/agents/(.+)\.(?:ya?ml|json|toml)', should_be: '.claude/agents/\1.md', format: agent,
     contains: '(?m)^ {0,4}"?description"? ?[:=]'}
  - {path: '\.claude/commands/(.+)\.toml', should_be: '.claude/commands/\1.md', format: command, contains: '(?m)^prompt'}
  - {path: '\.claude/sub-?agents/(.+\.md)', should_be: '.claude/agents/\1', format: agent, contains: &named '\A---\n'}
  - {path: '\.claude/(plugin|marketplace)\.json', should_be: '.claude-plugin/\1.json', format: manifest}
  - {path: '\.claude-plugin/manifest\.json', should_be: .claude-plugin/plugin.json, format: manifest}
  - {path: '\.claude-plugin/(skills/.+/SKILL\.md)', should_be: '\1', format: skill,
     why: &inside components belong at the plugin root}
  - {path: '\.claude-plugin/(commands/.+\.md)', should_be: '\1', format: command, why: *inside}
  - {path: '\.claude-plugin/(agents/.+\.md)', should_be: '\1', format: plugin-agent, why: *inside}
  - {path: '\.claude-plugin/(?:hooks/)?hooks\.json', should_be: hooks/hooks.json, format: hooks, why: *inside}
  - {path: '\.claude-plugin/\.?mcp\.json', should_be: .mcp.json, format: plugin-mcp, why: *inside}
  - {within: plugin, path: 'hooks\.json|hooks/hook\.json|hooks/hooks\.(?:jsonc|json5|ya?ml)', should_be: hooks/hooks.json, format: hooks}
  - {within: plugin, path: 'mcp\.json', should_be: .mcp.json, format: plugin-mcp, contains: CLAUDE_PLUGIN_ROOT}
  - {within: root, path: '(?i:claude\.md(?:\.txt)?|\.claude\.md)', should_be: CLAUDE.md, format: instructions}

tools: >-
  Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EndConversation EnterPlanMode EnterWorktree
  ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool LSP Monitor NotebookEdit PowerShell PushNotification
  Read ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup SendMessage SendUserFile ShareOnboardingGuide Skill
  Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TeamCreate TeamDelete TodoWrite ToolSearch
  WaitForMcpServers WebFetch WebSearch Workflow Write
  BashOutput KillBash KillShell LS MultiEdit NotebookRead SlashCommand TodoRead

limits: {skill_listing_characters: 1536, memory_index_lines: 200, memory_index_bytes: 25000, import_hops: 4}
reserved_servers: [workspace, claude-in-chrome, computer-use, Claude Preview, Claude Browser]
reserved_marketplaces:
  [agent-skills, anthropic-agent-skills, anthropic-marketplace, anthropic-plugins, claude-code-marketplace,
   claude-code-plugins, claude-community, claude-for-financial-services, claude-for-legal, claude-plugins-community,
   claude-plugins-official, financial-services-plugins, first-party-plugins, healthcare, knowledge-work-plugins,
   life-sciences]
foreign_placeholders: '\$\{(?:env|input):[^}]{1,80}\}|\$\{(?:workspaceFolder|workspaceRoot|extensionPath|userHome)\}'

hooks:
  events:
    PreToolUse: &tool {matches: tool}
    PostToolUse: *tool
    PostToolUseFailure: *tool
    PermissionRequest: *tool
    PermissionDenied: *tool
    UserPromptSubmit: &always {matches: nothing}
    PostToolBatch: *always
    Stop: *always
    TeammateIdle: *always
    TaskCreated: *always
    TaskCompleted: *always
    SubagentStop: {}
    UserPromptExpansion: {}
    Interrupt: {}
    PreModelSwitch: {}
    PostModelSwitch: {}
    PreSkillShellCommand: {}
    SessionStart: {values: [startup, resume, clear, compact, fork], handlers: [command, mcp_tool]}
    Setup: {values: [init, maintenance], handlers: [command, mcp_tool]}
    SessionEnd:
      values: [clear, resume, logout, prompt_input_exit, bypass_permissions_disabled, other]
      handlers: &no_model [command, http, mcp_tool]
    PreCompact: &compact {values: [manual, auto], handlers: *no_model}
    PostCompact: *compact
    Notification:
      values: [permission_prompt, idle_prompt, auth_success, elicitation_dialog, elicitation_url_dialog,
               elicitation_complete, elicitation_response, agent_needs_input, agent_completed]
      handlers: *no_model
    ConfigChange:
      values: [user_settings, project_settings, local_settings, policy_settings, skills]
      handlers: *no_model
    InstructionsLoaded:
      values: [session_start, nested_traversal, path_glob_match, include, compact]
      handlers: *no_model
    SubagentStart: &open {handlers: *no_model}
    DirectoryAdded: *open
    FileChanged: *open
    StopFailure: *open
    Elicitation: *open
    ElicitationResult: *open
    CwdChanged: &unfiltered {matches: nothing, handlers: *no_model}
    WorktreeCreate: *unfiltered
    WorktreeRemove: *unfiltered
    MessageDisplay: *unfiltered
  exact_matchers: true
  handlers: {command: [command], http: [url], mcp_tool: [server, tool], prompt: [prompt], agent: [prompt]}
  handler:
    additionalProperties: false
    aliases: {cmd: command, run: command, script: command, condition: if, timeoutSec: timeout, timeout_ms: timeout}
    properties:
      type: {}
      command: &filled {type: string, minLength: 1}
      url: *filled
      server: *filled
      tool: *filled
      prompt: *filled
      if: &text {type: string}
      model: *text
      statusMessage: *text
      timeout: {type: number, exclusiveMinimum: 0}
      args: &texts {type: array, items: *text}
      allowedEnvVars: *texts
      async: &switch {type: boolean}
      asyncRewake: *switch
      once: *switch
      shell: {enum: [bash, powershell]}
      headers: &text_map {type: object, additionalProperties: *text}
      input: &table {type: object}
  project_variables: [CLAUDE_PROJECT_DIR]
  plugin_variables: [CLAUDE_PLUGIN_ROOT]
  variables: 'CLAUDE_(?:CODE_\w+|PLUGIN_(?:DATA|OPTION_\w+)|CONFIG_DIR|EFFORT|PID|ENV_FILE)'
  event_variables: {CLAUDE_ENV_FILE: [SessionStart, Setup, CwdChanged, FileChanged]}

formats:
  skill:
    type: skill
    tier: 2
    syntax: markdown
    refuses: [hidden-frontmatter, broken-yaml]
    symptom: will not offer this skill under its description, so it never triggers by itself
    hooks: /hooks
    schema: &skill
      effect: field
      additionalProperties: false
      aliases: {tools: allowed-tools, user-invokable: user-invocable, globs: paths}
      properties:
        name: {}
        description: {}
        when_to_use: {}
        argument-hint: {}
        arguments: &list {type: [string, array], items: *text}
        allowed-tools: *list
        disallowed-tools: *list
        paths: *list
        disable-model-invocation: &flag
          type: [boolean, string, integer]
          pattern: '^([Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|1|0)$'
          expected: true or false
        user-invocable: *flag
        background: *flag
        model: &model
          type: string
          pattern: '^(inherit|default|best|opusplan|([Ss]onnet|[Oo]pus|[Hh]aiku|[Ff]able)(\[1m\])?|\S*claude-\S+|arn:\S+)$'
          expected: sonnet, opus, haiku, fable, inherit or a full model id
        effort: &effort
          type: [string, integer]
          pattern: '^(low|medium|high|xhigh|max)$'
          expected: low, medium, high, xhigh or max
        context: {enum: [fork, inline]}
        agent: *text
        shell: {enum: [bash, powershell]}
        hooks: {}
        metadata: {}
        license: {}
        compatibility: {}
        version: {}
  command: &command
    type: command
    tier: 2
    syntax: markdown
    refuses: [hidden-frontmatter, broken-yaml]
    symptom: drops the frontmatter, so the command has no description, hint or allowed tools
    hooks: /hooks
    schema: *skill
  partial: {<<: *command, type: shared-partial}
  agent: &agent
    type: agent
    tier: 2
    syntax: markdown
    refuses: [no-frontmatter, hidden-frontmatter, broken-yaml, no-name, no-description, reserved-name]
    symptom: skips this agent without a message, so it is missing from /agents
    hooks: /hooks
    schema:
      effect: field
      additionalProperties: false
      aliases: {allowed-tools: tools, allowedTools: tools, allowed_tools: tools, when_to_use: description}
      properties:
        name: {}
        description: {}
        tools: *list
        disallowedTools: *list
        skills: *list
        model: *model
        effort: *effort
        permissionMode: &mode {enum: [default, manual, acceptEdits, auto, dontAsk, bypassPermissions, plan]}
        maxTurns: {type: [integer, string], minimum: 1, pattern: '^[0-9]+$', expected: a whole number}
        memory: {enum: [user, project, local]}
        isolation: {enum: [worktree, remote]}
        background: *flag
        color: {enum: [red, blue, green, yellow, purple, orange, pink, cyan], effect: cosmetic}
        initialPrompt: *text
        mcpServers: {type: [array, object]}
        hooks: {}
  plugin-agent:
    <<: *agent
    refuses: [hidden-frontmatter, broken-yaml]
    symptom: lists this agent under its file name and drops its description, tools and model
    hooks: null
    ignores: [hooks, mcpServers, permissionMode]
  rule:
    type: rule
    tier: 2
    syntax: markdown
    refuses: [hidden-frontmatter, broken-yaml]
    symptom: drops the frontmatter, so the rule is not limited to its paths
    schema:
      effect: field
      additionalProperties: false
      aliases: {globs: paths, applyTo: paths}
      properties: {description: {}, paths: *list}
  instructions: {type: claude-md, tier: 2, syntax: text}
  workflow: {type: workflow, tier: 2, syntax: text}
  plugin-config: {type: plugin-config, syntax: markdown}
  memory:
    type: memory
    tier: 2
    syntax: markdown
    schema: {properties: {type: {enum: [user, feedback, project, reference], effect: cosmetic}}}
  memory-index: {type: memory-index, syntax: text}
  hooks:
    type: hook-config
    tier: 2
    syntax: json
    symptom: runs none of the hooks in this file
    hooks: /hooks
    schema: *table
  mcp: &mcp
    type: mcp-config
    tier: 2
    syntax: json
    symptom: starts none of the servers in this file
    servers: /mcpServers
    schema: *table
  plugin-mcp: {<<: *mcp, bare_servers: true}
  lsp:
    type: lsp-config
    tier: 2
    syntax: json
    symptom: starts none of these language servers
    schema:
      type: object
      additionalProperties:
        effect: entry
        type: object
        required: [command, extensionToLanguage]
        properties: {command: *filled, args: *texts, extensionToLanguage: *text_map}
  monitors: {type: monitor-config, tier: 2, syntax: json, symptom: starts none of these monitors}
  manifest:
    type: manifest
    tier: 2
    syntax: json
    symptom: refuses the whole plugin with "invalid manifest file"
    hooks: /hooks
    servers: /mcpServers
    schema:
      type: object
      required: [name]
      additionalProperties: false
      aliases: {mcp: mcpServers, servers: mcpServers, subagents: agents}
      properties:
        $schema: {}
        name: &plugin_name {type: string, pattern: '^\S+$', expected: a kebab-case name without spaces}
        displayName: *text
        version: *text
        description: *text
        author: &person {type: object, required: [name], properties: {name: *filled, email: *text, url: *text}}
        homepage: {type: string, pattern: '^[A-Za-z][A-Za-z0-9+.-]*:', expected: a URL}
        repository: *text
        license: *text
        keywords: *texts
        defaultEnabled: *switch
        skills: &paths
          type: [string, array]
          pattern: '^\.(/|$)'
          expected: a path that starts with ./, or a list of them
          items: &path {type: string, pattern: '^\.(/|$)', expected: a path that starts with ./}
        outputStyles: *paths
        workflows: *paths
        commands: {<<: *paths, type: [string, array, object]}
        agents: &agent_paths
          type: [string, array]
          pattern: '^\./.*\.md$'
          expected: the path of one .md file, starting with ./
          items:
            type: string
            pattern: '^\./.*\.md$'
            expected: the path of one .md file, starting with ./
        hooks: &config
          type: [string, array, object]
          pattern: '^\./.*\.json$'
          expected: the path of a .json file, starting with ./, or the configuration itself
          items: {type: [string, object], pattern: '^\./', expected: a path that starts with ./}
        lspServers: *config
        mcpServers: {<<: *config, pattern: '^(\./|https://)'}
        userConfig:
          type: object
          additionalProperties:
            type: object
            required: [type, title, description]
            properties: {type: {enum: [string, number, boolean, directory, file]}}
        channels: {type: array}
        dependencies: {type: array}
        experimental: {}
        metadata: {}
        icon: {}
  marketplace:
    type: marketplace
    tier: 2
    syntax: json
    symptom: refuses to add this marketplace
    schema:
      type: object
      required: [name, owner, plugins]
      properties:
        name: *plugin_name
        owner: *person
        plugins:
          type: array
          items:
            effect: entry
            type: object
            required: [name, source]
            properties:
              name: *plugin_name
              version: *text
              description: *text
              author: *person
              keywords: *texts
              tags: *texts
              strict: *switch
              skills: *paths
              agents: *agent_paths
              source:
                type: [string, object]
                required: [source]
                properties: {source: {enum: [github, url, git-subdir, npm, pip, archive, command]}}
                allOf:
                  - {if: {required: [source], properties: {source: {const: github}}}, then: {required: [repo]}}
                  - {if: {required: [source], properties: {source: {enum: [url, archive]}}}, then: {required: [url]}}
                  - {if: {required: [source], properties: {source: {const: git-subdir}}}, then: {required: [url, path]}}
                  - {if: {required: [source], properties: {source: {const: npm}}}, then: {required: [package]}}
  settings:
    type: settings
    tier: 2
    syntax: json
    symptom: ignores the whole file, its permissions and hooks included
    hooks: /hooks
    schema:
      type: object
      properties:
        model: *text
        env: *table
        enabledPlugins:
          type: object
          patternProperties:
            '^[^@]*$': {effect: entry, not: {}, expected: 'named `<plugin>@<marketplace>`'}
            '@': {type: [boolean, array]}
        extraKnownMarketplaces:
          type: object
          additionalProperties:
            effect: entry
            type: object
            required: [source]
            properties: {source: {type: object, required: [source]}}
        enabledMcpjsonServers: *texts
        disabledMcpjsonServers: *texts
        enableAllProjectMcpServers: *switch
        disableAllHooks: *switch
        includeCoAuthoredBy: *switch
        alwaysThinkingEnabled: *switch
        cleanupPeriodDays: {type: integer}
        outputStyle: *text
        sandbox: *table
        attribution: *table
        statusLine: {type: object, required: [type, command], properties: {type: {enum: [command]}, command: *text}}
        permissions:
          type: object
          additionalProperties: false
          aliases: {allowed: allow, allowedTools: allow, denied: deny, disallow: deny, block: deny, mode: defaultMode}
          properties:
            allow: *texts
            deny: *texts
            ask: *texts
            additionalDirectories: *texts
            defaultMode: *mode
            disableBypassPermissionsMode: {}
            disableAutoMode: {}
    keys: >-
      $schema advisorModel agent agentPushNotifEnabled allowAllClaudeAiMcps allowManagedHooksOnly
      allowManagedMcpServersOnly allowManagedPermissionRulesOnly allowedChannelPlugins allowedHttpHookUrls
      allowedMcpServers apiKeyHelper askUserQuestionTimeout autoCompactEnabled autoCompactWindow autoMemoryDirectory
      autoMemoryEnabled autoMode autoScrollEnabled autoUpdatesChannel availableModels awaySummaryEnabled awsAuthRefresh
      awsCredentialExport axScreenReader blockedMarketplaces browserExternalPageTools channelsEnabled claudeMd
      claudeMdExcludes companyAnnouncements crossSessionInbound defaultShell deniedMcpServers dialogExpiry
      disableAgentView disableArtifact disableAutoMode disableBrowserExternalNavigation disableBundledSkills
      disableClaudeAiConnectors disableCommandPluginSources disableDeepLinkRegistration disableMobileSimulatorTools
      disableRemoteControl disableSideloadFlags disableSkillShellExecution disableWorkflows editorMode effortLevel
      emojiCompletionEnabled enableArtifact enableWorkflows enforceAvailableModels fallbackModel fastMode
      fastModePerSessionOptIn feedbackSurveyRate fileCheckpointingEnabled fileSuggestion footerLinksRegexes
      forceLoginGatewayUrl forceLoginMethod forceLoginOrgUUID forceRemoteSettingsRefresh gcpAuthRefresh hooks
      httpHookAllowedEnvVars includeGitInstructions inputNeededNotifEnabled isolatePeerMachines keybindingFlavor language
      minimumVersion modelOverrides otelHeadersHelper parentSettingsBehavior plansDirectory pluginConfigs
      pluginSuggestionMarketplaces pluginTrustMessage policyHelper prUrlTemplate preferredNotifChannel
      prefersReducedMotion processWrapper promptSuggestionEnabled remoteControlAtStartup requiredMaximumVersion
      requiredMinimumVersion respectGitignore respondToBashCommands showClearContextOnPlanAccept showThinkingSummaries
      showTurnDuration skillListingBudgetFraction skillListingMaxDescChars skillOverrides skipAutoPermissionPrompt
      skipDangerousModePermissionPrompt skipWebFetchPreflight spellcheck spinnerTipsEnabled spinnerTipsOverride
      spinnerVerbs sshConfigs sshHostAllowlist strictKnownMarketplaces strictPluginOnlyCustomization subagentStatusLine
      switchModelsOnFlag syncClaudeAiSkills syntaxHighlightingDisabled teammateMode terminalProgressBarEnabled
      terminalTitleFromRename theme tui ultracode useAutoModeDuringPlan verbose viewMode vimInsertModeRemaps voice
      voiceEnabled wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled workflowSizeGuideline worktree
      wslInheritsWindowsSettings
    # Keys that look as if they belong here, and where each is read instead.
    elsewhere:
      mcpServers: .mcp.json
      allow: permissions
      deny: permissions
      ask: permissions
      defaultMode: permissions
      additionalDirectories: permissions
      allowedTools: permissions.allow
      disallowedTools: permissions.deny

servers:
  url_keys: [url]
  needs_type: true
  schema:
    type: object
    additionalProperties: false
    aliases: {transport: type, serverUrl: url, httpUrl: url, environment: env, arguments: args, cmd: command}
    properties:
      type: {enum: [stdio, http, streamable-http, sse, ws]}
      command: *text
      args: *texts
      env: *text_map
      url: {type: string, pattern: '^$|://|\$', expected: a whole URL that starts with https:// or http://}
      headers: *text_map
      headersHelper: *text
      oauth: *table
      cwd: {}
      timeout: {}
      description: {}
