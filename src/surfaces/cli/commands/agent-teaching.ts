import type { Command } from 'commander';
import { handle, subcommand, wholeNumber } from '../command.js';

const VERSIONS = 'slug currentVersion publishedVersion';
const DRAFT = ['--draft', 'save it in the draft, and do not publish'] as const;

const saved = (agent: { current_version: number; published_version: number }): string =>
  `Saved as version ${agent.current_version}, which is ${agent.current_version === agent.published_version ? 'published' : 'a draft'}.`;

export function addTeachingCommands(agents: Command): void {
  handle<{ limit: number; unknown?: boolean }>(
    subcommand(
      agents,
      'unanswered <agent>',
      'List what customers asked that the agent had no answer of its own for.',
      ['turno agents unanswered clinica --unknown'],
    )
      .option('--limit <number>', 'how many', wholeNumber, 20)
      .option('--unknown', `only what ended in "I don't know"`),
    async ({ api, flags, showTable }, agent) => {
      const rows = await api.graphql(
        `query ($agent: ID, $first: Int, $unknownOnly: Boolean) {
          result: unansweredMessages(agent: $agent, first: $first, unknownOnly: $unknownOnly) { text count unknown similar } }`,
        { agent, first: flags.limit, unknownOnly: flags.unknown },
      );
      showTable(
        rows,
        ({ count, unknown, text }) => ({ times: count, unknown, message: text }),
        'Every message had an answer.',
      );
    },
  );

  handle<{ draft?: boolean }>(
    subcommand(agents, 'example <agent> <intent> <message>', 'Make a message an example of an intent.', [
      'turno agents example clinica parking "where do I leave the car?"',
    ]).option(...DRAFT),
    async ({ api, flags, show }, agent, intent, message) => {
      const result = await api.graphql(
        `mutation ($agent: ID!, $intent: String!, $message: String!, $publish: Boolean) {
          result: addIntentExample(agent: $agent, intent: $intent, message: $message, publish: $publish) { ${VERSIONS} } }`,
        { agent, intent, message, publish: flags.draft ? false : null },
      );
      show(result, saved(result));
    },
  );

  handle<{ draft?: boolean }>(
    subcommand(
      agents,
      'answer <agent> <message> <response>',
      'Write the answer to a message, and to those like it.',
      ['turno agents answer clinica "is there parking?" "Yes, behind the building."'],
    ).option(...DRAFT),
    async ({ api, flags, show }, agent, message, response) => {
      const result = await api.graphql(
        `mutation ($agent: ID!, $message: String!, $response: String!, $publish: Boolean) {
          result: answerMessage(agent: $agent, message: $message, response: $response, publish: $publish) { ${VERSIONS} } }`,
        { agent, message, response, publish: flags.draft ? false : null },
      );
      show(result, saved(result));
    },
  );
}
