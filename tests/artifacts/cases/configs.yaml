url without a type:
  broken: |
    ==> .mcp.json <==
    {"mcpServers": {
      "db": {
        "url": "https://example.com/mcp"}}}
  alarms: error mcp_server_invalid .mcp.json:2
  mend:
    '"url"': '"type": "http", "url"'

another client's type:
  broken: |
    ==> .mcp.json <==
    {"mcpServers": {
      "db": {
        "type": "streamableHttp", "url": "https://example.com/mcp"}}}
  alarms: error mcp_server_invalid .mcp.json:3
  mend:
    streamableHttp: http

transport for type:
  broken: |
    ==> .mcp.json <==
    {"mcpServers": {
      "db": {
        "transport": "http", "url": "https://example.com/mcp"}}}
  alarms: error mcp_server_invalid .mcp.json:3
  mend:
    transport: type

command line as a command:
  broken: |
    ==> .mcp.json <==
    {"mcpServers": {
      "db": {
        "command": "db-server --stdio"}}}
  alarms: error mcp_server_invalid .mcp.json:3
  mend:
    ' --stdio"': '", "args": ["--stdio"]'

number in the environment:
  broken: |
    ==> .mcp.json <==
    {"mcpServers": {
      "db": {
        "command": "db-server", "env": {"PORT": 80}}}}
  alarms: error mcp_server_invalid .mcp.json:3
  mend:
    '80': '"80"'

no wrapper in a project:
  broken: |
    ==> .mcp.json <==
    {
      "db": {"command": "db-server"}}
  alarms: error mcp_servers_unread .mcp.json:2
  mend:
    '"db": {"command": "db-server"}': '"mcpServers": {"db": {"command": "db-server"}}'

Claude Code's key in VS Code:
  broken: |
    ==> .vscode/mcp.json <==
    {
      // ours
      "mcpServers": {"db": {"command": "db-server"}}}
  alarms: error mcp_servers_unread .vscode/mcp.json:3
  mend:
    mcpServers: servers

Claude Code's key in Codex:
  broken: |
    ==> .codex/config.toml <==
    model = "gpt-5"
    [mcpServers.db]
    command = "db-server"
  alarms: error mcp_servers_unread .codex/config.toml:2
  mend:
    mcpServers: mcp_servers

relative path in a plugin's server:
  broken: |
    ==> .claude-plugin/plugin.json <==
    {"name": "shop"}
    ==> db.js <==
    ==> .mcp.json <==
    {"mcpServers": {
      "db": {
        "command": "node",
        "args": ["./db.js"]}}}
  alarms: error script_path_relative .mcp.json:4
  mend:
    ./db: ${CLAUDE_PLUGIN_ROOT}/db

servers in the settings:
  broken: |
    ==> .claude/settings.json <==
    {
      "mcpServers": {"db": {"command": "db-server"}}}
  alarms: error settings_key_unknown .claude/settings.json:2
  mend:
    .claude/settings.json: .mcp.json

trailing comma:
  broken: |
    ==> .claude/settings.json <==
    {
      "model": "opus",
    }
  alarms: error config_syntax_invalid .claude/settings.json:2
  mend:
    ? |
      ",
    : |
      "

comment:
  broken: |
    ==> .claude/settings.json <==
    {
      // ours
      "model": "opus"}
  alarms: error config_syntax_invalid .claude/settings.json:2
  mend:
    .claude/settings.json: .gemini/settings.json

the rest is still checked:
  broken: |
    ==> .claude/settings.json <==
    {"model": "opus"
      "env": [],
      'permissions': {
        defaultMode: "yolo"
  alarms:
  - error config_syntax_invalid .claude/settings.json:2
  - error field_invalid .claude/settings.json:2
  - error field_invalid .claude/settings.json:4
  mend:
    '"opus"': '"opus",'
    '[]': '{}'
    '''': '"'
    'defaultMode: "yolo"': '"defaultMode": "plan"}}'

broken TOML:
  broken: |
    ==> .gemini/commands/ship.toml <==
    description = "Ships."
    prompt = Ship it.
  alarms: error config_syntax_invalid .gemini/commands/ship.toml:2
  mend:
    Ship it.: '"Ship it."'

deny rule that protects nothing:
  broken: |
    ==> .claude/settings.json <==
    {"permissions": {"deny": [
      "read(.env)"]}}
  alarms: error permission_rule_ineffective .claude/settings.json:2
  mend:
    read: Read

repository as in npm:
  broken: |
    ==> .claude-plugin/plugin.json <==
    {"name": "shop",
      "repository": {"url": "https://example.com"}}
  alarms: error field_invalid .claude-plugin/plugin.json:2
  mend:
    '{"url": "https://example.com"}': '"https://example.com"'

folder of agents:
  broken: |
    ==> .claude-plugin/plugin.json <==
    {"name": "shop",
      "agents": "./agents"}
    ==> agents/clerk.md <==
    ---
    name: clerk
    description: Files invoices.
    ---
    File it.
  alarms: error field_invalid .claude-plugin/plugin.json:2
  file: agents/clerk.md
  mend:
    ./agents: ./agents/clerk.md

path without ./:
  broken: |
    ==> .claude-plugin/plugin.json <==
    {"name": "shop",
      "commands": ["commands/ship.md"]}
    ==> commands/ship.md <==
    ---
    description: Ships.
    ---
    Ship it.
  alarms: error field_invalid .claude-plugin/plugin.json:2
  mend:
    '["': '["./'

path from the manifest:
  broken: |
    ==> .claude-plugin/plugin.json <==
    {"name": "shop",
      "skills": "./../skills"}
    ==> skills/tags/SKILL.md <==
    ---
    name: tags
    description: Lists tags.
    ---
    List the tags.
  alarms: error manifest_path_missing .claude-plugin/plugin.json:2
  mend:
    ./../: ./

command left off the list:
  broken: |
    ==> .claude-plugin/plugin.json <==
    {"name": "shop",
      "commands": ["./commands/ship.md"]}
    ==> commands/ship.md <==
    ---
    description: Ships.
    ---
    Ship it.
    ==> commands/test.md <==
    ---
    description: Ships.
    ---
    Ship it. Now.
  alarms: error manifest_omits_component .claude-plugin/plugin.json:2
  file: commands/test.md
  mend:
    ./commands/ship.md: ./commands

source without ./:
  broken: |
    ==> .claude-plugin/marketplace.json <==
    {"name": "shop", "owner": {"name": "Ada"}, "plugins": [
      {"name": "tags", "source": "plugins/tags"}]}
    ==> plugins/tags/skills/tags/SKILL.md <==
    ---
    name: tags
    description: Lists tags.
    ---
    List the tags.
  alarms: error marketplace_entry_broken .claude-plugin/marketplace.json:2
  mend:
    '"plugins/tags"': '"tags"'
    '"owner"': '"metadata": {"pluginRoot": "./plugins"}, "owner"'

reserved marketplace:
  broken: |
    ==> .claude-plugin/marketplace.json <==
    {
      "name": "agent-skills", "owner": {"name": "Ada"}, "plugins": []}
  alarms: error marketplace_entry_broken .claude-plugin/marketplace.json:2
  mend:
    agent-: ada-

marketplace ahead of its plugin:
  broken: |
    ==> .claude-plugin/marketplace.json <==
    {"name": "shop", "owner": {"name": "Ada"}, "plugins": [
      {"name": "shop", "source": "./", "version": "1.1.0"}]}
    ==> .claude-plugin/plugin.json <==
    {"name": "shop",
      "version": "1.0.0"}
  alarms: warning versions_disagree .claude-plugin/marketplace.json:2
  loads: true
  mend:
    1.0.0: 1.1.0

registry description over 100 characters:
  broken: |
    ==> server.json <==
    {"$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
      "name": "com.example/db", "version": "1.0.0",
      "description": "{101 times: a}"}
  alarms: error field_invalid server.json:3
  mend:
    '101': '100'

registry version range:
  broken: |
    ==> server.json <==
    {"$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
      "name": "com.example/db", "version": "1.0.0",
      "description": "Db.", "packages": [
        {"registryType": "pypi", "identifier": "db", "version": "^1.0.0", "transport": {"type": "stdio"}}]}
  alarms: error field_invalid server.json:4
  mend:
    ^: ''

registry key of an old schema:
  broken: |
    ==> server.json <==
    {"$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
      "name": "com.example/db", "version": "1.0.0",
      "description": "Db.", "packages": [
        {"registry_type": "pypi", "identifier": "db", "version": "1.0.0", "transport": {"type": "stdio"}}]}
  alarms: error key_misspelled server.json:4
  mend:
    _t: T

registry version behind the package:
  broken: |
    ==> server.json <==
    {"$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
      "name": "com.example/db", "version": "1.0.0",
      "description": "Db.", "packages": [
        {"registryType": "pypi", "identifier": "db", "version": "1.0.0", "transport": {"type": "stdio"}}]}
    ==> pyproject.toml <==
    [project]
    name = "db"
    version = "1.2.0"
  alarms: warning versions_disagree server.json:4
  loads: true
  mend:
    1.2.0: 1.0.0

Agent Plugins name:
  broken: |
    ==> plugin.json <==
    {"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json",
      "name": "my--shop"}
  alarms: error field_invalid plugin.json:2
  mend:
    --: '-'

Agent Plugins server type:
  broken: |
    ==> plugin.json <==
    {"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json",
      "name": "shop"}
    ==> mcp.json <==
    {"$schema": "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json",
      "mcpServers": {"db":
        {"type": "http", "url": "https://example.com/mcp"}}}
  alarms: error mcp_server_invalid mcp.json:3
  mend:
    '"http"': '"streamable-http"'

Agent Plugins server without TLS:
  broken: |
    ==> plugin.json <==
    {"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json",
      "name": "shop"}
    ==> mcp.json <==
    {"$schema": "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json",
      "mcpServers": {"db":
        {"type": "sse", "url": "http://example.com/mcp"}}}
  alarms: error mcp_server_invalid mcp.json:3
  mend:
    example.com: localhost:3000

Agent Plugins placeholder:
  broken: |
    ==> plugin.json <==
    {"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json",
      "name": "shop"}
    ==> mcp.json <==
    {"$schema": "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json",
      "mcpServers": {"db":
        {"type": "stdio", "command": "db", "args": ["${HOME}"]}}}
  alarms: warning mcp_placeholder_unexpanded mcp.json:3
  loads: true
  mend:
    HOME: PLUGIN_DATA

a list of skills adds to the folder:
  sound: |
    ==> .claude-plugin/plugin.json <==
    {"name": "shop",
      "skills": ["./more"]}
    ==> skills/tags/SKILL.md <==
    ---
    name: tags
    description: Lists tags.
    ---
    List the tags.
    ==> more/date/SKILL.md <==
    ---
    name: date
    description: Lists date.
    ---
    List the date.

remote servers need no command:
  sound: |
    ==> .mcp.json <==
    {"mcpServers": {
      "db": {
        "type": "sse", "url": "${DB_URL}", "headers": {"Authorization": "Bearer ${DB_TOKEN}"}}}}
    ==> .cursor/mcp.json <==
    {"mcpServers": {
      "db": {
        "url": "https://example.com/mcp"}}}

a setting that may be new:
  sound: |
    ==> .claude/settings.json <==
    {"$schema": "x", "holidayMode": true, "permissions": {"allow": ["Bash(npm test:*)", "mcp__db__*", "WebFetch(domain:example.com)"]}}

plugin that is one skill:
  sound: |
    ==> .claude-plugin/plugin.json <==
    {"name": "shop"}
    ==> SKILL.md <==
    ---
    name: tags
    description: Lists tags.
    ---
    List the tags.

server that only a build makes:
  broken: |
    ==> .claude-plugin/plugin.json <==
    {"name": "shop"}
    ==> .mcp.json <==
    {"db": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/dist/db.js"]}}
    ==> src/db.js <==
  alarms: warning script_missing .mcp.json:1
  loads: null
  mend:
    /dist/: /src/

two definitions of one plugin:
  broken: |
    ==> .claude-plugin/marketplace.json <==
    {"name": "shop", "owner": {"name": "Ada"}, "plugins": [{"name": "shop", "source": "./", "skills": ["./skills"],
      "strict": false}]}
    ==> .claude-plugin/plugin.json <==
    {"name": "shop", "skills": "./skills"}
    ==> skills/README.md <==
  alarms: error marketplace_entry_broken .claude-plugin/marketplace.json:2
  mend:
    'false': 'true'

permission rules that are skipped:
  broken: |
    ==> .claude/settings.json <==
    {"permissions": {"allow": [
      "Bash(ls",
      "mcp__*",
      "WebFetch(https://example.com)"]}}
  alarms:
  - warning permission_rule_ineffective .claude/settings.json:2
  - warning permission_rule_ineffective .claude/settings.json:3
  - warning permission_rule_ineffective .claude/settings.json:4
  mend:
    (ls: (ls)
    mcp__: mcp__db__
    'https://': 'domain:'
