import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { type Context, handle, subcommand } from '../command.js';
import { Failure, report } from '../failure.js';
import { jsonText, note, say } from '../output.js';
import { repliesText, type TurnFlags, takeTurn, turnSummary, withTurnOptions } from './agent-trials.js';

/** The errors that do not end a person's chat, since the next line may well work. */
const NOT_FATAL = [
  'invalid_input',
  'too_large',
  'rate_limited',
  'session_busy',
  'unavailable',
  'unreachable',
];

export function addChatCommand(program: Command): void {
  handle<TurnFlags>(
    withTurnOptions(
      subcommand(program, 'chat <agent>', 'Talk to an agent in the terminal, as a customer would.', [
        'turno chat clinica',
        'turno chat clinica --draft',
        "printf 'hola\\n1\\n' | turno chat clinica --json",
      ]),
    ),
    chat,
  );
}

async function chat({ api, flags }: Context<TurnFlags>, agent: string): Promise<void> {
  const isPerson = Boolean(process.stdin.isTTY);
  if (isPerson) {
    // A wrong name should show before anything is typed. A run key may talk to an agent, but not read it.
    await api
      .graphql('query ($agent: ID!) { result: agent(agent: $agent) { id } }', { agent })
      .catch((error) => {
        if (!(error instanceof Failure && error.code === 'forbidden')) throw error;
      });
    note("A button's number presses it. /new starts again as a new customer, and /quit or Ctrl-D leaves.");
  }

  const lines = createInterface({ input: process.stdin, output: isPerson ? process.stderr : undefined });
  let isOpen = true;
  lines.once('close', () => {
    isOpen = false;
  });
  let { session, ref } = flags;
  let buttons: string[] = [];

  const answerTo = async (typed: string): Promise<void> => {
    const pressed = /^\d+$/.test(typed) && !buttons.includes(typed) ? buttons[Number(typed) - 1] : undefined;
    const answer = await takeTurn(api, agent, pressed ?? typed, { ...flags, session, ref });
    session = answer.session_id;
    buttons = answer.replies.flatMap((reply) => reply.buttons);
    if (flags.json) return console.log(jsonText(answer, 0));
    if (answer.replies.length > 0) say(repliesText(answer.replies));
    note(`(${answer.replies.length > 0 ? '' : 'no reply: '}${turnSummary(answer)})\n`);
  };

  try {
    lines.prompt();
    for await (const line of lines) {
      const typed = line.trim();
      if (typed === '/quit') break;
      if (typed === '/new') [session, ref, buttons] = [undefined, undefined, []];
      else if (typed) {
        await answerTo(typed).catch((error) => {
          if (!(isPerson && error instanceof Failure && NOT_FATAL.includes(error.code))) throw error;
          report(error, Boolean(flags.json));
        });
      }
      if (isOpen) lines.prompt();
    }
  } finally {
    lines.close();
    process.stdin.destroy();
  }
}
