id: agent-skills
title: a client of the Agent Skills spec
checked: "2026-08-09"
sources:
  - https://agentskills.io/specification and its client implementation guide

limits: {name_characters: 64, description_characters: 1024}

formats:
  skill:
    type: skill
    tier: 1
    syntax: markdown
    # The guide tells clients to load a skill whose name is wrong, so that is not listed.
    refuses: [bom, no-frontmatter, hidden-frontmatter, broken-yaml, loose-yaml, repeated-key, no-description,
              long-description]
    symptom: skips this skill, so it is missing from the skill list
    schema:
      effect: field
      additionalProperties: false
      properties:
        name: {}
        description: {}
        license: {}
        compatibility: {maxLength: 500}
        metadata: {type: object}
        allowed-tools: {type: [string, array]}
