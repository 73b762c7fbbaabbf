import { failedOutcome, TurnFailure } from './failure.js';
import { converse } from './model-loop.js';
import { firstMatch } from './rules.js';
import type { RuleStep } from './steps.js';
import { builtInText, fallbackText } from './texts.js';
import { languagesOf, type Outcome, type Ports, type Turn } from './turn-types.js';

/** Decides what a message is answered with. It rejects only when a port does. */
export async function runTurn(turn: Turn, ports: Ports): Promise<Outcome> {
  try {
    if (!turn.message.text.trim()) return askForText(turn);
    return (await answerByRule(turn)) ?? (await answerByFallback(turn, ports));
  } catch (error) {
    if (error instanceof TurnFailure) return failedOutcome(turn, error);
    throw error;
  }
}

function askForText(turn: Turn): Outcome {
  return {
    path: 'fallback',
    status: 'success',
    replies: [{ text: builtInText('unreadable', languagesOf(turn)), buttons: [] }],
    reason: { code: 'no_text', message: 'The message has no text.' },
  };
}

async function answerByRule({ agent, message, trace }: Turn): Promise<Outcome | null> {
  const index = firstMatch(agent.rules, message.text);
  const rule = agent.rules[index];
  if (!rule) return null;
  await trace.step<RuleStep>('rule', () => ({ type: 'rule', index }));
  return { path: 'rule', status: 'success', replies: [{ text: rule.response, buttons: rule.buttons ?? [] }] };
}

async function answerByFallback(turn: Turn, ports: Ports): Promise<Outcome> {
  const { fallback_mode, fallback_messages } = turn.agent.config;
  switch (fallback_mode) {
    case 'silent':
      return { path: 'fallback', status: 'success', replies: [] };
    case 'message': {
      const text = fallbackText(fallback_messages, languagesOf(turn));
      return { path: 'fallback', status: 'success', replies: [{ text, buttons: [] }] };
    }
    case 'llm':
      return {
        path: 'llm',
        status: 'success',
        replies: [{ text: await converse(turn, ports), buttons: [] }],
      };
  }
}
