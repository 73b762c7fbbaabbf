import type { Command } from 'commander';
import type { Reply } from '../../../sdk/message.js';
import type { Api } from '../api.js';
import { handle, subcommand, wholeNumber } from '../command.js';
import { Failure } from '../failure.js';
import { counted, details, note, oneLine, table } from '../output.js';

export interface Answer {
  response: string | null;
  replies: Reply[];
  session_id: string;
  run_id: string;
  path: string;
  status: string;
  steps_used: number;
  tokens: { input: number; output: number };
  total_tokens: number;
}

export interface TurnFlags {
  draft?: boolean;
  session?: string;
  ref?: string;
  staff?: boolean;
  language?: string;
}

interface DryRun {
  version: number;
  path: string;
  replies: Reply[];
  reason: string | null;
  node: string | null;
  warnings: string[];
  rules: { index: number; matched: boolean; reason: string; rule: { type: string; pattern: string[] } }[];
}

const ANSWER = 'replies { text buttons } sessionId path status stepsUsed tokens { input output }';

const RUN = `mutation ($agent: ID!, $message: String!, $session: ID, $language: String, $ref: String, $staff: Boolean) {
  result: runAgent(agent: $agent, message: $message, sessionId: $session, language: $language, externalRef: $ref, staff: $staff) {
    response runId ${ANSWER} } }`;

const TRY = `mutation ($agent: ID!, $message: String!, $session: ID, $language: String) {
  result: tryAgent(agent: $agent, message: $message, sessionId: $session, language: $language) {
    response: outputMessage runId: id ${ANSWER} } }`;

export function withTurnOptions(command: Command): Command {
  return command
    .option('--draft', 'talk to the draft, not the published version')
    .option('--session <id>', 'go on with an earlier session')
    .option('--ref <id>', 'act for the customer who has this id of yours')
    .option('--staff', 'let the agent see every record')
    .option('--language <tag>', "the customer's language, such as es");
}

export async function takeTurn(api: Api, agent: string, message: string, flags: TurnFlags): Promise<Answer> {
  const { draft, session, language, ref, staff } = flags;
  if (draft && (ref || staff))
    throw new Failure('usage', '--draft has a customer of its own, so it takes no --ref or --staff.');
  const answer = await api.graphql<Answer>(draft ? TRY : RUN, {
    agent,
    message,
    session,
    language,
    ref,
    staff,
  });
  return { ...answer, total_tokens: answer.tokens.input + answer.tokens.output };
}

/** Buttons are numbered through all of a turn's replies. */
export function repliesText(replies: Reply[]): string {
  let number = 0;
  return replies
    .flatMap(({ text, buttons }) => [text, ...buttons.map((label) => `  [${++number}] ${oneLine(label)}`)])
    .join('\n');
}

export function turnSummary({ path, status, total_tokens, run_id }: Answer): string {
  const trouble = status === 'success' ? '' : `, ${status}; see: turno runs get ${run_id}`;
  return `${path}, ${counted(total_tokens, 'token')}${trouble}`;
}

export function addTrialCommands(agents: Command): void {
  handle<{ version?: number; node?: string; language?: string }>(
    subcommand(
      agents,
      'test <agent> <message...>',
      'Show what would answer a message, with no model call and no write.',
      ['turno agents test clinica "hola"', 'turno agents test clinica "hola" --version 1'],
    )
      .option('--version <number>', 'another version than the draft', wholeNumber)
      .option('--node <id>', "the flow's node to start from")
      .option('--language <tag>', "the customer's language, such as es"),
    async ({ api, flags: { version, node, language }, show }, agent, ...words) => {
      const result = await api.graphql<DryRun>(
        `query ($agent: ID!, $message: String!, $version: Int, $node: String, $language: String) {
          result: testAgent(agent: $agent, message: $message, version: $version, node: $node, language: $language) {
            version path response replies { text buttons } reason node nodes { id reason } warnings
            rules { index matched reason rule { type pattern } } } }`,
        { agent, message: words.join(' '), version, node, language },
      );
      show(result, dryRunText(result));
    },
  );

  handle<TurnFlags>(
    withTurnOptions(
      subcommand(agents, 'run <agent> <message...>', "Send a customer's message, and print the answer.", [
        'turno agents run clinica "When is my next appointment?" --ref patient-17',
      ]),
    ),
    async ({ api, flags, show }, agent, ...words) => {
      const answer = await takeTurn(api, agent, words.join(' '), flags);
      show(answer, repliesText(answer.replies));
      if (!flags.json) note(`(${turnSummary(answer)}; session ${answer.session_id})`);
      if (answer.status !== 'success') process.exitCode = 1;
    },
  );
}

function dryRunText({ version, path, node, reason, warnings, replies, rules }: DryRun): string {
  const summary = details({
    version,
    path,
    node: node ?? undefined,
    reason: reason ?? undefined,
    warnings: warnings.join('; ') || undefined,
  });
  const verdicts = table(
    rules,
    {
      rule: ({ index }) => index,
      type: ({ rule }) => rule.type,
      matched: ({ matched }) => matched,
      // It would only quote the regex, which says nothing more and fills the screen.
      why: (verdict) => (verdict.matched || verdict.rule.type !== 'regex' ? verdict.reason : null),
    },
    'The agent has no rules.',
  );
  const stopped = replies.length === 0 && (path === 'llm' || node !== null);
  const answer = stopped
    ? 'No reply so far. A dry run stops before the model or a tool is called.'
    : repliesText(replies);
  return [summary, answer, verdicts].filter(Boolean).join('\n\n');
}
