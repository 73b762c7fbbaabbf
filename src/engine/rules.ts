import { compileRegex } from './regex.js';
import { type FoldedText, fold } from './text.js';

export const RULE_TYPES = ['exact', 'contains', 'starts_with', 'regex'] as const;
export type RuleType = (typeof RULE_TYPES)[number];

export interface Rule {
  type: RuleType;
  pattern: string | string[];
  response: string;
  buttons?: string[] | null;
  action?: RuleAction | null;
}

export type RuleAction =
  { type: 'handoff' } | { type: 'tool'; tool: string; arguments?: Record<string, unknown> | null };

export interface CompiledRule extends Rule {
  terms: { text: string; matches: Matcher }[];
}

export interface RuleVerdict {
  index: number;
  rule: Rule;
  matched: boolean;
  reason: string;
}

type Matcher = (message: FoldedText) => boolean;

const UNSPACED_SCRIPT =
  '[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}\\p{sc=Tibetan}]';
/** Sticky, so it tests the one position that it is given. */
const WORD_START = new RegExp(
  `(?<![\\p{L}\\p{N}\\p{M}])|(?<=${UNSPACED_SCRIPT})|(?=${UNSPACED_SCRIPT})`,
  'uy',
);

/** Throws a `PatternError` for a regex that cannot be used. */
export function compileTerm(type: RuleType, pattern: string): Matcher {
  if (type === 'regex') {
    const regex = compileRegex(pattern);
    return (message) => regex.test(message.whole);
  }
  const { whole, words } = fold(pattern);
  switch (type) {
    case 'exact':
      return words ? (message) => message.words === words : (message) => message.whole === whole;
    case 'starts_with':
      return words
        ? (message) => message.words.startsWith(words)
        : (message) => message.whole.startsWith(whole);
    case 'contains':
      return words
        ? (message) => startsAWord(message.whole, words)
        : (message) => message.whole.includes(whole);
  }
}

function startsAWord(text: string, term: string): boolean {
  for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + 1)) {
    WORD_START.lastIndex = at;
    if (WORD_START.test(text)) return true;
  }
  return false;
}

export function compileRule(rule: Rule): CompiledRule {
  return {
    ...rule,
    terms: [rule.pattern].flat().map((text) => ({ text, matches: compileTerm(rule.type, text) })),
  };
}

function ruleMatches({ type, terms }: CompiledRule, message: FoldedText): boolean {
  return type === 'contains'
    ? terms.every((term) => term.matches(message))
    : terms.some((term) => term.matches(message));
}

/** The index of the rule that answers, or -1. */
export function firstMatch(rules: CompiledRule[], text: string): number {
  const message = fold(text);
  return rules.findIndex((rule) => ruleMatches(rule, message));
}

const PHRASES: Record<RuleType, { yes: string; no: string }> = {
  exact: { yes: 'The message is', no: 'The message is not' },
  contains: { yes: 'The message contains', no: 'No word of the message starts with' },
  starts_with: { yes: 'The message starts with', no: 'The message does not start with' },
  regex: { yes: 'The message matches', no: 'The message does not match' },
};

/** Says of every rule whether it matches and why, also of those that an earlier rule hides. */
export function explainRules(rules: CompiledRule[], text: string, passedOver = false): RuleVerdict[] {
  const message = fold(text);
  const winner = firstMatch(rules, text);
  return rules.map((rule, index) => {
    const matched = ruleMatches(rule, message);
    const deciding = rule.terms.filter((term) => term.matches(message) === matched);
    const listed = deciding.map((term) => `"${term.text}"`).join(matched ? ' and ' : ' or ');
    const obstacle = passedOver
      ? 'the flow passes rules over here'
      : index !== winner && `rules[${winner}] comes first and answers`;
    const hidden = matched && obstacle ? `, but ${obstacle}` : '';
    return {
      index,
      rule,
      matched,
      reason: `${PHRASES[rule.type][matched ? 'yes' : 'no']} ${listed}${hidden}.`,
    };
  });
}
