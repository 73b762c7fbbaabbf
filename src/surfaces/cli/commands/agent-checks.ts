import type { Command } from 'commander';
import { handle, subcommand } from '../command.js';
import { counted, oneLine, table } from '../output.js';

export function addCheckCommands(agents: Command): void {
  handle(
    subcommand(
      agents,
      'check <agent>',
      "Hold the draft's example conversations. Exits with 1 if one fails.",
      ['turno agents check clinica'],
    ),
    async ({ api, show }, agent) => {
      const results = await api.graphql(
        `mutation ($agent: ID!) {
          result: runChecks(agent: $agent) { name passed turns { message path node response shortfalls } } }`,
        { agent },
      );
      const lines = results.flatMap(({ name, passed, turns }) => [
        `${passed ? 'passed' : 'FAILED'}  ${oneLine(name)}`,
        ...turns.flatMap(({ message, shortfalls }) =>
          shortfalls.map((shortfall) => `        ${oneLine(`"${message}": ${shortfall}`)}`),
        ),
      ]);
      show(results, lines.join('\n') || 'The agent has no checks.');
      if (results.some(({ passed }) => !passed)) process.exitCode = 1;
    },
  );

  handle(
    subcommand(
      agents,
      'preview <agent>',
      "List the recent real messages whose answer the draft's rules would change.",
      ['turno agents preview clinica'],
    ),
    async ({ api, show }, agent) => {
      const preview = await api.graphql(
        `query ($agent: ID!) {
          result: previewDraft(agent: $agent) {
            replayed changes { message count before { response buttons } after { response buttons } } } }`,
        { agent },
      );
      const changes = table(
        preview.changes,
        ({ count, message, before, after }) => ({
          times: count,
          message,
          published: before?.response ?? '(no rule)',
          draft: after?.response ?? '(no rule)',
        }),
        'No answer would change.',
      );
      show(preview, `Replayed ${counted(preview.replayed, 'message')}.\n${changes}`);
    },
  );
}
