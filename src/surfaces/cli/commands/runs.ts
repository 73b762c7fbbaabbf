import { type Command, InvalidArgumentError, Option } from 'commander';
import type { StepJson } from '../../../core/conversations/json.js';
import { PAGE_INFO } from '../api.js';
import { handle, subcommand, wholeNumber } from '../command.js';
import { details, localTime, table } from '../output.js';

const RUN =
  'id agentId agent { slug } sessionId version path status reason stepsUsed tokens { input output } inputMessage outputMessage durationMs createdAt';
const STEP =
  'type node reason ruleIndex model text tokens { input output } tool arguments result ok warning error durationMs';

interface Run {
  id: string;
  agent: { slug: string };
  session_id: string;
  version: number;
  path: string;
  status: string;
  reason: string | null;
  tokens: { input: number; output: number };
  input_message: string;
  output_message: string | null;
  duration_ms: number;
  created_at: string;
}

interface ListFlags {
  agent?: string;
  session?: string;
  path?: string;
  status?: string;
  since?: string;
  limit: number;
}

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000 };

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
    async ({ api, flags, show }, agent?: string) => {
      const rows = await api.list<Run>(
        `query ($agent: ID, $session: ID, $path: RunPath, $status: RunStatus, $from: DateTime, $first: Int, $after: String) {
          result: runs(agent: $agent, session: $session, path: $path, status: $status, from: $from, first: $first, after: $after) {
            nodes { ${RUN} } ${PAGE_INFO} } }`,
        {
          agent: agent ?? flags.agent,
          session: flags.session,
          path: flags.path?.toUpperCase(),
          status: flags.status?.toUpperCase(),
          from: flags.since,
        },
        flags.limit,
      );
      const text = table(
        rows,
        {
          id: (run) => run.id,
          time: (run) => localTime(run.created_at),
          agent: (run) => run.agent.slug,
          path: (run) => run.path,
          status: (run) => run.status,
          tokens: (run) => run.tokens.input + run.tokens.output,
          message: (run) => run.input_message,
        },
        'There are no runs.',
      );
      show(rows, text);
    },
  );

  handle(
    subcommand(runs, 'get <run>', 'Show a run, with its steps.', ['turno runs get $RUN_ID']),
    async ({ api, show }, id) => {
      const run = await api.graphql<Run & { steps: StepJson[] }>(
        `query ($id: ID!) { result: run(run: $id) { ${RUN} steps { ${STEP} } } }`,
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
        {
          step: (step) => step.type,
          name: (step) => step.tool ?? step.node ?? step.model ?? step.rule_index,
          ms: (step) => step.duration_ms,
          detail: (step) =>
            step.error ??
            step.warning ??
            step.reason ??
            step.text ??
            (step.tool && JSON.stringify(step.arguments)),
        },
        'It has no steps.',
      );
      show(run, `${summary}\n\n${steps}`);
    },
  );
}
