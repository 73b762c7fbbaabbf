import type { Command } from 'commander';
import type { Reply } from '../../../sdk/message.js';
import type { answerJson } from '../../rest/shapes.js';
import type { Api } from '../api.js';
import { handle, subcommand, wholeNumber } from '../command.js';
import { Failure } from '../failure.js';
import type { Result } from '../graphql.js';
import { counted, details, note, oneLine, table } from '../output.js';

type Answer = Awaited<ReturnType<typeof answerJson>>;
type DryRun = Result<typeof DRY_RUN>;

const ANSWER = 'replies { text buttons } sessionId path status stepsUsed tokens { input output }';

const RUN =
  `mutation ($agent: ID!, $message: String!, $session: ID, $language: String, $ref: String, $staff: Boolean) {
  result: runAgent(agent: $agent, message: $message, sessionId: $session, language: $language, externalRef: $ref, staff: $staff) {
    response runId ${ANSWER} } }` as const;

const TRY = `mutation ($agent: ID!, $message: String!, $session: ID, $language: String) {
  result: tryAgent(agent: $agent, message: $message, sessionId: $session, language: $language) {
    response: outputMessage runId: id ${ANSWER} } }` as const;

const DRY_RUN = `query ($agent: ID!, $message: String!, $version: Int, $node: String, $language: String) {
  result: testAgent(agent: $agent, message: $message, version: $version, node: $node, language: $language) {
    version path response replies { text buttons } reason node nodes { id reason } warnings
    rules { index matched reason rule { type pattern } } } }`;

/** The flags of `withTurnOptions`. */
export interface TurnFlags {
  draft?: boolean;
  session?: string;
  ref?: string;
  staff?: boolean;
  language?: string;
}

/** Adds the options that say who is talking, and to which version. */
export function withTurnOptions(command: Command): Command {
  return command
    .option('--draft', 'talk to the draft, not the published version')
    .option('--session <id>', 'go on with an earlier session')
    .option('--ref <id>', 'act for the customer who has this id of yours')
    .option('--staff', 'let the agent see every record')
    .option('--language <tag>', "the customer's language, such as es");
}

/** Sends a customer's message to the agent, and gives its answer. */
export async function takeTurn(api: Api, agent: string, message: string, flags: TurnFlags): Promise<Answer> {
  const { draft, session, language, ref, staff } = flags;
  if (draft && (ref || staff))
    throw new Failure('usage', '--draft has a customer of its own, so it takes no --ref or --staff.');
  const turn = { agent, message, session, language };
  const answer = await (draft ? api.graphql(TRY, turn) : api.graphql(RUN, { ...turn, ref, staff }));
  return { ...answer, total_tokens: answer.tokens.input + answer.tokens.output };
}

/** A turn's replies as text, with the buttons numbered across all of them. */
export function repliesText(
  replies: (Pick<Reply, 'text' | 'buttons'> & Pick<Answer['replies'][number], 'files' | 'location'>)[],
): string {
  let number = 0;
  return replies
    .flatMap(({ text, buttons, files = [], location }) => [
      ...files.map(({ name, url }) => `[${oneLine(name)}] ${url}`),
      ...(location ? [`[${location.latitude}, ${location.longitude}] ${oneLine(location.name ?? '')}`] : []),
      text,
      ...buttons.map((label) => `  [${++number}] ${oneLine(label)}`),
    ])
    .join('\n');
}

/** One line on what answered a turn, what it cost, and where to look if it failed. */
export function turnSummary({ path, status, total_tokens, run_id }: Answer): string {
  const trouble = status === 'success' ? '' : `, ${status}; see: turno runs get ${run_id}`;
  return `${path}, ${counted(total_tokens, 'token')}${trouble}`;
}

/** Adds `agents test` and `agents run`. */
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
      const result = await api.graphql(DRY_RUN, { agent, message: words.join(' '), version, node, language });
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
    ({ index, rule, matched, reason }) => ({
      rule: index,
      type: rule.type,
      matched,
      // A regex's reason would only quote it, which says nothing more and fills the screen.
      why: matched || rule.type !== 'regex' ? reason : null,
    }),
    'The agent has no rules.',
  );
  const stopped = replies.length === 0 && (path === 'llm' || node !== null);
  const answer = stopped
    ? 'No reply so far. A dry run stops before the model or a tool is called.'
    : repliesText(replies);
  return [summary, answer, verdicts].filter(Boolean).join('\n\n');
}
