import { failedOutcome, TurnFailure } from './failure.js';
import { skipsRules, walkFlow } from './flow/walk.js';
import { converse } from './model-loop.js';
import { firstMatch } from './rules.js';
import { builtInText, fallbackText } from './texts.js';
import { languagesOf, type Outcome, type Ports, type RunPath, type Turn } from './turn-types.js';

/** Decides what a message is answered with: rules, then the flow, then the fallback. It rejects only when a port does. */
export async function runTurn(turn: Turn, ports: Ports): Promise<Outcome> {
  const { agent, message, trace, replies } = turn;
  const answer = (path: RunPath, text?: string, buttons: string[] = []): Outcome => ({
    path,
    status: 'success',
    replies: text === undefined ? replies : [...replies, { text, buttons }],
  });

  try {
    if (!message.text.trim()) {
      const reason = { code: 'no_text', message: 'The message has no text.' } as const;
      return { ...answer('fallback', builtInText('unreadable', languagesOf(turn))), reason };
    }

    const index = agent.flow && skipsRules(agent.flow, turn) ? -1 : firstMatch(agent.rules, message.text);
    const rule = agent.rules[index];
    if (rule) {
      trace.note({ type: 'rule', index });
      return answer('rule', rule.response, rule.buttons ?? []);
    }

    if (agent.flow && (await walkFlow(agent.flow, turn, ports)) === 'rested') {
      return answer(trace.has('model') ? 'llm' : 'flow');
    }

    switch (agent.config.fallback_mode) {
      case 'silent':
        return answer('fallback');
      case 'message':
        return answer('fallback', fallbackText(agent.config.fallback_messages, languagesOf(turn)));
      case 'llm':
        return answer('llm', (await converse(turn, ports)).text);
    }
  } catch (error) {
    if (error instanceof TurnFailure) return failedOutcome(turn, error);
    throw error;
  }
}
