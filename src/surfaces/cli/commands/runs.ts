import { type Command, InvalidArgumentError, Option } from 'commander';
import type { RunJson } from '../../../core/conversations/json.js';
import { handle, subcommand, wholeNumber } from '../command.js';
import { type Like, PAGE_INFO } from '../graphql.js';
import { details, localTime, table } from '../output.js';

const RUN =
  'id agentId agent { slug } sessionId version path status reason stepsUsed tokens { input output } inputMessage outputMessage durationMs createdAt';

interface ListFlags {
  agent?: string;
  session?: string;
  path?: RunJson['path'];
  status?: RunJson['status'];
  since?: string;
  limit: number;
}

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000 };

/** A flag's value as GraphQL spells an enum. The cast holds because `toUpperCase` is what `Uppercase` models. */
function enumValue<Value extends string>(value: Value | undefined): Uppercase<Value> | undefined {
  return value?.toUpperCase() as Uppercase<Value> | undefined;
}

function timeAgo(text: string): string {
  const [, count, unit = ''] = /^(\d{1,4})([mhd])$/.exec(text) ?? [];
  if (!UNIT_MS[unit]) throw new InvalidArgumentError('It must be like 30m, 12h or 7d.');
  return new Date(Date.now() - Number(count) * UNIT_MS[unit]).toISOString();
}

export function addRunCommands(program: Command): void {
  const runs = subcommand(program, 'runs', 'See what agents were asked, and how they answered.', [
    'turno runs list --status error --since 1d',
  ]);

  handle<ListFlags>(
    subcommand(runs, 'list [agent]', 'List runs, newest first.', [
      'turno runs list clinica --path llm --limit 50',
      'turno runs list --status error --since 1d',
    ])
      .option('--agent <agent>', "only this agent's")
      .option('--session <id>', "only this session's")
      .addOption(
        new Option('--path <path>', 'what answered').choices(['rule', 'flow', 'llm', 'fallback', 'human']),
      )
      .addOption(
        new Option('--status <status>', 'how it ended').choices(['success', 'error', 'timeout', 'max_steps']),
      )
      .option('--since <time>', 'such as 30m, 12h or 7d', timeAgo)
      .option('--limit <number>', 'how many', wholeNumber, 20),
    async ({ api, flags, showTable }, agent?: string) => {
      const rows = await api.list(
        `query ($agent: ID, $session: ID, $path: RunPath, $status: RunStatus, $from: DateTime, $first: Int, $after: String) {
          result: runs(agent: $agent, session: $session, path: $path, status: $status, from: $from, first: $first, after: $after) {
            nodes { ${RUN} } ${PAGE_INFO} } }`,
        {
          agent: agent ?? flags.agent,
          session: flags.session,
          path: enumValue(flags.path),
          status: enumValue(flags.status),
          from: flags.since,
          first: flags.limit,
        },
      );
      showTable(
        rows,
        (run) => ({
          id: run.id,
          time: localTime(run.created_at),
          agent: run.agent.slug,
          path: run.path,
          status: run.status,
          tokens: run.tokens.input + run.tokens.output,
          message: run.input_message,
        }),
        'There are no runs.',
      );
    },
  );

  handle(
    subcommand(runs, 'get <run>', 'Show a run, with its steps.', ['turno runs get $RUN_ID']),
    async ({ api, show }, id) => {
      const run = await api.graphql(
        `query ($id: ID!) { result: run(run: $id) { ${RUN} steps {
          type node reason problem { code params message } ruleIndex model text tokens { input output } tool arguments result ok warning error durationMs } } }`,
        { id },
      );
      const summary = details({
        time: localTime(run.created_at),
        agent: `${run.agent.slug}, version ${run.version}`,
        session: run.session_id,
        path: run.path,
        status: run.status,
        reason: run.reason ?? undefined,
        tokens: `${run.tokens.input} in, ${run.tokens.output} out`,
        took: `${run.duration_ms} ms`,
        message: run.input_message,
        answer: run.output_message,
      });
      const steps = table(
        run.steps,
        (step) => ({
          step: step.type,
          name: step.tool ?? step.node ?? step.model ?? step.rule_index,
          ms: step.duration_ms,
          detail:
            step.error ??
            step.warning ??
            step.reason ??
            step.text ??
            (step.tool && JSON.stringify(step.arguments)),
        }),
        'It has no steps.',
      );
      show(run satisfies Like<RunJson>, `${summary}\n\n${steps}`);
    },
  );
}
