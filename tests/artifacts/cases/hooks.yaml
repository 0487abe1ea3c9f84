permission syntax:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash(git tag *)",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_never_fires .claude/settings.json:3
  mend:
    (git tag *): ''

permission syntax with a colon:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash(npm:*)",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_never_fires .claude/settings.json:3
  mend:
    (npm:*): ''

an expression:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "tool == Bash",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_never_fires .claude/settings.json:3
  mend:
    'tool == ': ''

lower case:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "edit|write",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_never_fires .claude/settings.json:3
  mend:
    edit|write: Edit|Write

lower case in a pattern:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "^bash$",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_never_fires .claude/settings.json:3
  mend:
    bash: Bash

bare server:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "mcp__db",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_never_fires .claude/settings.json:3
  mend:
    mcp__db: mcp__db__.*

plugin's own server by its key:
  broken: |
    ==> .claude-plugin/plugin.json <==
    {"name": "shop"}
    ==> .mcp.json <==
    {"db": {"command": "db-server"}}
    ==> hooks/hooks.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "mcp__db__.*",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_never_fires hooks/hooks.json:3
  mend:
    mcp__db: mcp__plugin_shop_db

one dead alternative:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Edit|write",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: warning hook_never_fires .claude/settings.json:3
  loads: true
  mend:
    write: Write

value that the event never has:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "SessionStart": [{
        "matcher": "start",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_never_fires .claude/settings.json:3
  mend:
    start": startup"

glob:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "*.py",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_matcher_invalid .claude/settings.json:3
  mend:
    '*.py': Edit

inline flag:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "(?i)bash",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_matcher_invalid .claude/settings.json:3
  mend:
    (?i)b: '[Bb]'

list as matcher:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": ["Edit"],
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_shape_invalid .claude/settings.json:3
  mend:
    '["Edit"]': '"Edit"'

condition on another event:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "SessionStart": [{
        "matcher": "*",
        "hooks": [
          {"type": "command", "command": "date", "if": "Bash(git *)"}]}]}}
  alarms: error hook_never_fires .claude/settings.json:5
  mend:
    SessionStart: PreToolUse

two conditions:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "date", "if": "Bash(git *)|Bash(gh *)"}]}]}}
  alarms: error hook_never_fires .claude/settings.json:5
  mend:
    '|Bash(gh *)': ''

event in the wrong case:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "preToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_event_unknown .claude/settings.json:2
  mend:
    preT: PreT

invented event:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreCommit": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: warning hook_event_unknown .claude/settings.json:2
  loads: null
  mend:
    PreCommit: PreToolUse

Claude Code's event in Gemini CLI:
  broken: |
    ==> .gemini/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "*",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_event_unknown .gemini/settings.json:2
  mend:
    PreToolUse: BeforeTool

Claude Code's tool in Gemini CLI:
  broken: |
    ==> .gemini/settings.json <==
    {"hooks": {
      "BeforeTool": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "date"}]}]}}
  alarms: error hook_never_fires .gemini/settings.json:3
  mend:
    Bash: run_shell_command

seconds in Gemini CLI:
  broken: |
    ==> .gemini/settings.json <==
    {"hooks": {
      "BeforeTool": [{
        "matcher": "*",
        "hooks": [
          {"type": "command", "command": "date", "timeout": 30}]}]}}
  alarms: warning hook_timeout_unit .gemini/settings.json:5
  mend:
    ': 30': ': 30000'

no type:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"command": "date"}]}]}}
  alarms: error hook_type_invalid .claude/settings.json:5
  mend:
    '{"command': '{"type": "command", "command'

prompt at the start of a session:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "SessionStart": [{
        "matcher": "",
        "hooks": [
          {"type": "prompt", "prompt": "Check."}]}]}}
  alarms: error hook_type_invalid .claude/settings.json:5
  mend:
    SessionStart: Stop

field of another type:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "prompt": "date"}]}]}}
  alarms: error hook_shape_invalid .claude/settings.json:5
  mend:
    '"prompt"': '"command"'

timeout as text:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "date", "timeout": "5"}]}]}}
  alarms: error hook_shape_invalid .claude/settings.json:5
  mend:
    '"5"': '5'

relative path in a plugin:
  broken: |
    ==> .claude-plugin/plugin.json <==
    {"name": "shop"}
    ==> stamp.sh (executable) <==
    #!/bin/sh
    ==> hooks/hooks.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "./stamp.sh"}]}]}}
  alarms: error script_path_relative hooks/hooks.json:5
  mend:
    ./stamp.sh: \"${CLAUDE_PLUGIN_ROOT}\"/stamp.sh

missing script:
  broken: |
    ==> stamp.sh (executable) <==
    #!/bin/sh
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "bash \"$CLAUDE_PROJECT_DIR/stmp.sh\""}]}]}}
  alarms: error script_missing .claude/settings.json:5
  mend:
    stmp: stamp

script without the execute bit:
  broken: |
    ==> stamp.sh <==
    #!/bin/sh
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/stamp.sh"}]}]}}
  alarms: error script_not_executable .claude/settings.json:5
  mend:
    stamp.sh <: stamp.sh (executable) <

script with Windows line ends:
  broken: |
    ==> stamp.sh (executable) <==
    #!/bin/sh{U+000D}
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/stamp.sh"}]}]}}
  alarms: error script_not_executable .claude/settings.json:5
  mend:
    '{U+000D}': ''

plugin's variable in a project:
  broken: |
    ==> stamp.sh (executable) <==
    #!/bin/sh
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/stamp.sh\""}]}]}}
  alarms: error variable_never_set .claude/settings.json:5
  mend:
    PLUGIN_ROOT: PROJECT_DIR

input as a variable:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "echo \"$CLAUDE_TOOL_INPUT\""}]}]}}
  alarms: warning variable_never_set .claude/settings.json:5
  loads: true
  mend:
    $CLAUDE_TOOL_INPUT: $(cat)

input as a variable in the script:
  broken: |
    ==> guard.py <==
    import os
    print(os.environ["TOOL_INPUT"])
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "python3 \"$CLAUDE_PROJECT_DIR/guard.py\""}]}]}}
  alarms: warning variable_never_set guard.py:2
  file: .claude/settings.json
  loads: true
  mend:
    os.environ["TOOL_INPUT"]: input()

handler without a group:
  broken: |
    ==> .claude/settings.json <==
    {"hooks": {"Stop": [
      {"type": "command", "command": "date"}]}}
  alarms: error hook_shape_invalid .claude/settings.json:2
  mend:
    '  {': '  {"hooks": [{'
    '"}]': '"}]}]'

no wrapper:
  broken: |
    ==> .claude-plugin/plugin.json <==
    {"name": "shop"}
    ==> hooks/hooks.json <==
    {
      "Stop": []}
  alarms: error hook_shape_invalid hooks/hooks.json:2
  mend:
    '"Stop": []': '"hooks": {"Stop": []}'

list of hooks:
  broken: |
    ==> .claude/settings.json <==
    {
      "hooks": [{"event": "Stop"}]}
  alarms: error hook_shape_invalid .claude/settings.json:2
  mend:
    '[{"event": "Stop"}]': '{}'

hook in TOML:
  broken: |
    ==> .codex/config.toml <==
    [[hooks.Stop]]
    [[hooks.Stop.hooks]]
    type = "command"
    command = "date"
    [[hooks.Stop.hooks]]
    type = "prompt"
    command = "date"
  alarms: error hook_type_invalid .codex/config.toml:6
  mend:
    prompt: command

Cursor script from the wrong folder:
  broken: |
    ==> .cursor/hooks.json <==
    {"version": 1, "hooks": {"stop": [
      {"command": "./hooks/stamp.sh"}]}}
    ==> .cursor/hooks/stamp.sh (executable) <==
    #!/bin/sh
  alarms: error script_missing .cursor/hooks.json:2
  mend:
    ./hooks: .cursor/hooks

matchers that work:
  sound: |
    ==> .claude/settings.json <==
    {"hooks": {"PreToolUse": [
      {"matcher": "", "hooks": []},
      {"matcher": "*", "hooks": []},
      {"matcher": ".*", "hooks": []},
      {"matcher": "Edit, Write", "hooks": []},
      {"matcher": "Edit|MultiEdit", "hooks": []},
      {"matcher": "^Notebook", "hooks": []},
      {"matcher": "Bash(.*)", "hooks": []},
      {"matcher": "mcp__.*__write.*", "hooks": []},
      {"matcher": "mcp__db__*", "hooks": []},
      {"matcher": "mcp__my-db__query", "hooks": []},
      {"matcher": "(?<kind>Read|Grep)", "hooks": []},
      {"matcher": "^(?!Bash).*", "hooks": []},
      {"matcher": ".*search.*", "hooks": []}]}}

a guard that searches for danger:
  sound: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "jq -r .tool_input.command | grep -q 'rm -rf' && exit 2"}]}]}}

variables that are set:
  sound: |
    ==> .claude/settings.json <==
    {"hooks": {
      "SessionStart": [{
        "matcher": "startup",
        "hooks": [
          {"type": "command", "command": "FILE_PATH=a; echo \"$FILE_PATH $HOME $CLAUDE_CODE_REMOTE\" '$TOOL_NAME' >> \"$CLAUDE_ENV_FILE\""}]}]}}

scripts of the user's project:
  sound: |
    ==> .claude-plugin/plugin.json <==
    {"name": "shop"}
    ==> hooks/hooks.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "./gradlew check && node scripts/lint.js"}]}]}}

a script that is tested for:
  sound: |
    ==> .claude/settings.json <==
    {"hooks": {
      "PreToolUse": [{
        "matcher": "Bash",
        "hooks": [
          {"type": "command", "command": "[ -x \"$CLAUDE_PROJECT_DIR/local.sh\" ] && \"$CLAUDE_PROJECT_DIR/local.sh\""}]}]}}

Copilot hooks:
  sound: |
    ==> .github/hooks/log.json <==
    {"version": 1, "hooks": {"sessionStart": [{"bash": "./stamp.sh"}]}}
    ==> stamp.sh (executable) <==
    #!/bin/sh
