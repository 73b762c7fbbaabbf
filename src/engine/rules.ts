import type { Attached } from './attached.js';
import { isOverBudget, type MatchBudget } from './budget.js';
import { Intents } from './language/intents/intents.js';
import type { Work } from './pace.js';
import { regexFinds, regexFindsAtOnce } from './regex/match.js';
import { type FoldedText, fold } from './text.js';

export const RULE_TYPES = ['exact', 'contains', 'starts_with', 'regex', 'intent'] as const;
export type RuleType = (typeof RULE_TYPES)[number];
/** The types that compare a message's text with a pattern. */
type TextType = Exclude<RuleType, 'intent'>;

const NO_INTENTS = new Intents();

/** A fixed answer to the messages that match a pattern. It needs no model. */
export interface Rule extends Attached {
  type: RuleType;
  pattern: string | string[];
  response: string;
  buttons?: string[] | null;
  action?: RuleAction | null;
}

export type RuleAction =
  { type: 'handoff' } | { type: 'tool'; tool: string; arguments?: Record<string, unknown> | null };

/** A rule whose patterns are ready to be matched. */
export interface CompiledRule extends Rule {
  terms: Term[];
}

/** One pattern of a rule or a condition. It is folded when first tried, since an agent may have 50,000. */
export interface Term {
  text: string;
  folded?: FoldedText;
}

/** Whether one rule matches a message, and why, as a dry run reports it. */
export interface RuleVerdict {
  index: number;
  rule: Rule;
  matched: boolean;
  reason: string;
}

const UNSPACED_SCRIPT =
  '[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}\\p{sc=Tibetan}]';
/** Sticky, so it tests the one position that it is given. */
const WORD_START = new RegExp(
  `(?<![\\p{L}\\p{N}\\p{M}])|(?<=${UNSPACED_SCRIPT})|(?=${UNSPACED_SCRIPT})`,
  'uy',
);

/** Decides the usual cases without the cost of a generator. Undefined for those that may take long. */
function matchesAtOnce(
  type: TextType,
  term: Term,
  message: FoldedText,
  budget: MatchBudget,
): boolean | undefined {
  if (type === 'regex') return regexFindsAtOnce(term.text, message, budget);
  term.folded ??= fold(term.text);
  const { whole, words } = term.folded;
  budget.charge(20 + ((whole.length + (type === 'contains' ? message.whole.length : 0)) >> 3));
  switch (type) {
    case 'exact':
      return words ? message.words === words : message.whole === whole;
    case 'starts_with':
      return words ? message.words.startsWith(words) : message.whole.startsWith(whole);
    case 'contains':
      if (!message.whole.includes(words || whole)) return false;
      return words ? undefined : true;
  }
}

function* matchesInSlices(
  type: TextType,
  term: Term,
  message: FoldedText,
  budget: MatchBudget,
): Work<boolean> {
  if (type === 'regex') return yield* regexFinds(term.text, message, budget);
  const { words } = term.folded ?? fold(term.text);
  for (let at = message.whole.indexOf(words); at >= 0; at = message.whole.indexOf(words, at + 1)) {
    WORD_START.lastIndex = at;
    if (WORD_START.test(message.whole)) return true;
    if (budget.spend(10 + words.length / 2)) yield;
  }
  return false;
}

/** Whether one pattern matches the message, in the way that a rule of this type compares. */
export function* termMatches(
  type: TextType,
  term: Term,
  message: FoldedText,
  budget: MatchBudget,
): Work<boolean> {
  if (budget.spend()) yield;
  return matchesAtOnce(type, term, message, budget) ?? (yield* matchesInSlices(type, term, message, budget));
}

export function compileRule(rule: Rule): CompiledRule {
  return { ...rule, terms: [rule.pattern].flat().map((text) => ({ text })) };
}

function* findRule(rules: CompiledRule[], text: string, budget: MatchBudget, intents: Intents): Work<number> {
  const message = yield* budget.fold(text);
  let intent: string | null | undefined;
  // Iterators cost more than the matching does in a generator.
  for (let index = 0, rule = rules[0]; rule; rule = rules[++index]) {
    const { type, terms } = rule;
    budget.place = index;
    if (type === 'intent') {
      if (intent === undefined) intent = yield* intents.find(text);
      if (terms.some((term) => term.text === intent)) return index;
      continue;
    }
    // A contains rule needs all of its terms, and any other rule one.
    const needsAll = type === 'contains';
    let matched = needsAll;
    for (let at = 0, term = terms[0]; term && matched === needsAll; term = terms[++at]) {
      matched =
        matchesAtOnce(type, term, message, budget) ?? (yield* matchesInSlices(type, term, message, budget));
      if (budget.spend()) yield;
    }
    if (matched) return index;
  }
  return -1;
}

/** The index of the rule that answers, or -1. */
export function firstMatch(
  rules: CompiledRule[],
  text: string,
  budget: MatchBudget,
  intents = NO_INTENTS,
): Promise<number> {
  return budget.run(findRule(rules, text, budget, intents));
}

const PHRASES: Record<RuleType, { yes: string; no: string }> = {
  exact: { yes: 'The message is', no: 'The message is not' },
  contains: { yes: 'The message contains', no: 'No word of the message starts with' },
  starts_with: { yes: 'The message starts with', no: 'The message does not start with' },
  regex: { yes: 'The message matches', no: 'The message does not match' },
  intent: { yes: 'The message has the intent', no: 'The message does not have the intent' },
};

/** Says of every rule whether it matches and why, also of those that an earlier rule hides. */
export async function explainRules(
  rules: CompiledRule[],
  text: string,
  budget: MatchBudget,
  passedOver = false,
  intents = NO_INTENTS,
): Promise<RuleVerdict[]> {
  const verdicts: RuleVerdict[] = [];
  function* explain(): Work<void> {
    const message = yield* budget.fold(text);
    const intent = yield* intents.find(text);
    for (const [index, rule] of rules.entries()) {
      const found: boolean[] = [];
      for (const term of rule.terms)
        found.push(
          rule.type === 'intent'
            ? term.text === intent
            : yield* termMatches(rule.type, term, message, budget),
        );
      const matched = rule.type === 'contains' ? !found.includes(false) : found.includes(true);
      const deciding = rule.terms.filter((_, at) => found[at] === matched);
      const listed = deciding.map((term) => `"${term.text}"`).join(matched ? ' and ' : ' or ');
      const winner = verdicts.find((earlier) => earlier.matched);
      const obstacle = passedOver
        ? 'the flow passes rules over here'
        : winner && `rules[${winner.index}] comes first and answers`;
      const hidden = matched && obstacle ? `, but ${obstacle}` : '';
      const reason = `${PHRASES[rule.type][matched ? 'yes' : 'no']} ${listed}${hidden}.`;
      verdicts.push({ index, rule, matched, reason });
    }
  }
  try {
    await budget.run(explain());
  } catch (error) {
    if (!isOverBudget(error)) throw error;
  }
  const reason = `Not decided: matching passed its limit of work at rules[${verdicts.length}].`;
  return rules.map((rule, index) => verdicts[index] ?? { index, rule, matched: false, reason });
}
