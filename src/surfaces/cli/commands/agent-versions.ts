import type { Command } from 'commander';
import type { AgentJson, VersionJson } from '../../../core/agents/json.js';
import { handle, subcommand, wholeNumber } from '../command.js';
import { localTime } from '../output.js';
import { agentPath, showSaved } from './agent-json.js';

export function addVersionCommands(agents: Command): void {
  handle<{ force?: boolean; expectedVersion?: number }>(
    subcommand(agents, 'publish <agent>', 'Give customers the draft, if its checks pass.', [
      'turno agents publish clinica',
    ])
      .option('--force', 'publish without running the checks')
      .option('--expected-version <number>', 'refuse if the draft is no longer this version', wholeNumber),
    async (context, agent) => {
      const { force, expectedVersion } = context.flags;
      const body = { force, expected_version: expectedVersion };
      showSaved(context, 'Published', await context.api.rest('POST', `${agentPath(agent)}/publish`, body));
    },
  );

  handle(
    subcommand(agents, 'versions <agent>', "List an agent's versions, newest first.", [
      'turno agents versions clinica',
    ]),
    async ({ api, showTable }, agent) => {
      const path = `/api/agents-config/${encodeURIComponent(agent)}/versions`;
      const { versions } = await api.rest<{ versions: VersionJson[] }>('GET', path);
      showTable(
        versions,
        ({ version, published, created_at, author, restored_from }) => ({
          version,
          published: published || null,
          saved: localTime(created_at),
          by: author,
          'restored from': restored_from,
        }),
        'There are no versions.',
      );
    },
  );

  handle<{ from?: number; to?: number }>(
    subcommand(agents, 'diff <agent>', 'Show what a publish would change, or how two versions differ.', [
      'turno agents diff clinica',
      'turno agents diff clinica --from 2 --to 5',
    ])
      .option('--from <number>', 'the published version if left out', wholeNumber)
      .option('--to <number>', 'the draft if left out', wholeNumber),
    async ({ api, flags, show }, agent) => {
      const { published_version, current_version } = await api.rest<AgentJson>('GET', agentPath(agent));
      const { from = published_version, to = current_version } = flags;
      const changes = await api.graphql(
        `query ($agent: ID!, $from: Int!, $to: Int!) {
          result: versionDiff(agent: $agent, from: $from, to: $to) { field patch } }`,
        { agent, from, to },
      );
      const text = changes
        .map(({ field, patch }) => patch ?? `${field} changed nearly everywhere.\n`)
        .join('');
      show(changes, text.trimEnd() || 'There is no difference.');
    },
  );

  handle(
    subcommand(agents, 'rollback', 'Copy an old version to a new one, and publish it.', [
      'turno agents rollback clinica 3',
    ])
      .argument('<agent>')
      .argument('<version>', 'its number, from "turno agents versions"', wholeNumber),
    async (context, agent, version) => {
      const path = `/api/agents-config/${encodeURIComponent(agent)}/rollback/${version}`;
      showSaved(context, 'Rolled back', await context.api.rest('POST', path));
    },
  );
}
