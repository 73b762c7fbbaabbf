/** What the playground opens on. They work in this order, on any tenant. */
export const EXAMPLES = `# Welcome to Turno.
#
# 1. In Headers, below, paste your token.
#    Turno printed where it is at the start.
# 2. Press play and pick an operation.
#    They work from top to bottom.
# 3. For completion and the docs, press
#    the round arrows at the bottom left.

query Agents {
  agents {
    nodes { slug name status publishedVersion }
  }
}

mutation CreateAgent {
  createAgent(input: {
    name: "Front desk"
    systemPrompt: "You work at the front desk of a dental clinic."
    rules: [
      { type: EXACT, pattern: ["hola", "hello"], response: "Hi! How can I help?", buttons: ["Opening hours"] }
      { type: CONTAINS, pattern: "hours", response: "We open **Monday to Friday**." }
    ]
  }) { slug publishedVersion }
}

query TestRules {
  testAgent(agent: "front-desk", message: "What are your hours?") {
    path
    response
    rules { matched reason }
  }
}

mutation Talk {
  runAgent(agent: "front-desk", message: "¡Hola!", externalRef: "ana") {
    path
    replies { text buttons }
  }
}

mutation ChangeAndPublish {
  updateAgent(agent: "front-desk", input: { fallbackMode: MESSAGE }, publish: true) {
    versions { version published author }
  }
}

query Runs {
  runs(first: 5) {
    totalCount
    nodes { inputMessage outputMessage path status reason durationMs }
  }
}
`;
