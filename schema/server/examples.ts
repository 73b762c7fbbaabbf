/** What the playground opens on. They work in this order, on any tenant. */
export const EXAMPLES = `# Welcome to Turno.
#
# 1. In Headers, below, put your token in place of PASTE_YOUR_TOKEN.
#    Turno said where the admin token is when it started.
# 2. Press the play button and pick an operation. Go from top to bottom.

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
