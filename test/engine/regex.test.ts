import fc from 'fast-check';
import { RE2JS } from 're2js';
import { expect, test } from 'vitest';
import { MAX_STEPS, MatchBudget } from '../../src/engine/budget.js';
import { newFlowState } from '../../src/engine/flow/state.js';
import { groupsIn, regexFinds } from '../../src/engine/regex/match.js';
import { compileRule, explainRules, firstMatch } from '../../src/engine/rules.js';
import { fold } from '../../src/engine/text.js';
import { agentWith, takeTurn } from './flow/chat.js';
import { COSTLY, noise } from './noise.js';

const rulesOf = (count, type, pattern) =>
  Array.from({ length: count }, () => compileRule({ type, pattern, response: 'Yes' }));

const { part } = fc.letrec((tie) => ({
  part: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(
      ...String.raw`a B k Σ Ж 😀 1 \x20 . \d \w \W [ab] [^a] \pL \b \B ^ $ (?m:^) (?-i:B) (?s:.) (?:)`.split(
        ' ',
      ),
    ),
    fc.array(tie('part'), { minLength: 2, maxLength: 4 }).map((parts) => parts.join('')),
    fc.tuple(tie('part'), tie('part')).map(([a, b]) => `(${a}|${b})`),
    fc
      .tuple(tie('part'), fc.constantFrom('*', '+', '?', '*?', '+?', '??', '{2}', '{0,3}'))
      .map(([inner, times]) => `(?:${inner})${times}`),
  ),
}));
const unit = fc.constantFrom(...'aabbk1 _.σж😀');
const text = fc.oneof(fc.string({ unit, maxLength: 8 }), fc.string({ unit, minLength: 300, maxLength: 330 }));

test('a regex finds what RE2 finds, and its groups take the same parts', async () => {
  await fc.assert(
    fc.asyncProperty(part, part, part, text, async (first, second, third, message) => {
      const pattern = `(?<x>${first})${second}(?<y>${third})*`;
      const folded = fold(message);
      const expected = RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE).matcher(folded.whole);
      const found = expected.find();
      const budget = new MatchBudget();
      expect(await budget.run(regexFinds(pattern, folded, budget))).toBe(found);
      expect(Object.fromEntries(await budget.run(groupsIn(pattern, folded.whole, budget)))).toEqual(
        found
          ? Object.fromEntries(
              ['x', 'y'].map((name) => [name, expected.group(name) ? expected.group(name).trim() : null]),
            )
          : {},
      );
    }),
    { seed: 12, numRuns: 1500 },
  );
});

test('a match that spans several stretches of work is found, and no stretch is long', () => {
  const budget = new MatchBudget();
  const work = regexFinds(
    '^x.*y.{900}z$',
    fold(`x${noise(3000).replaceAll('a', 'y')}y${'b'.repeat(900)}z`),
    budget,
  );
  const stretches = [];
  for (let before = 0; ; before = budget.spent) {
    const { done, value } = work.next();
    stretches.push(budget.spent - before);
    if (!done) continue;
    expect(value).toBe(true);
    break;
  }
  expect(stretches.filter((steps) => steps > 100_000).length).toBeGreaterThan(1);
  expect(Math.max(...stretches)).toBeLessThan(500_000);
});

test.for([200, 3000])(
  'a message of %i characters costs the same whatever was matched before',
  async (length) => {
    const rules = rulesOf(1, 'regex', `\\b.{1,${length / 10}}\\d{3}\\b`);
    const cost = async () => {
      const budget = new MatchBudget();
      await firstMatch(rules, noise(length), budget);
      return budget.spent;
    };
    expect(await cost()).toBe(await cost());
  },
);

test('500 everyday regexes read the longest message well within the budget', async () => {
  const message =
    'Hola, quería saber si mañana a las 10 tienen lugar para una limpieza con la doctora. '.repeat(190);
  const rules = rulesOf(500, 'regex', '\\b(precio|cuanto (sale|cuesta)|tarifas?)\\b.*\\bimplantes?\\b');
  const budget = new MatchBudget();
  expect(await firstMatch(rules, message, budget)).toBe(-1);
  expect(budget.spent).toBeLessThan(MAX_STEPS / 3);
});

/** A budget that is nearly used up, so that a test need not do all the work. */
function nearlySpent() {
  const budget = new MatchBudget();
  budget.spend(MAX_STEPS - 1_000_000);
  return budget;
}

test.for([
  ['regex', COSTLY, noise(16_000)],
  ['contains', 'a'.repeat(500), `b${'a'.repeat(16_000)}`],
])('%s rules stop at the budget, naming the rule', async ([type, pattern, message]) => {
  const rules = [...rulesOf(2, 'exact', 'hi'), ...rulesOf(15, type, pattern)];
  await expect(firstMatch(rules, message, nearlySpent())).rejects.toMatchObject({
    code: 'match_limit',
    message: expect.stringContaining('rules[2]'),
  });
  const reasons = (await explainRules(rules, message, nearlySpent())).map(({ reason }) => reason);
  expect(reasons[1]).toBe('The message is not "hi".');
  expect(reasons[16]).toBe('Not decided: matching passed its limit of work at rules[2].');
});

test('named groups are read within the budget', async () => {
  const budget = nearlySpent();
  await expect(
    budget.run(groupsIn(`(?<all>${COSTLY})`, `${noise(16_000)} 123`, budget)),
  ).rejects.toMatchObject({
    code: 'match_limit',
  });
});

test('matching ends when the time of the turn is up', async () => {
  const budget = new MatchBudget('', { signal: AbortSignal.abort() });
  await expect(firstMatch(rulesOf(15, 'regex', COSTLY), noise(16_000), budget)).rejects.toMatchObject({
    code: 'timeout',
  });
});

test("a flow's conditions share the turn's budget, and the reason names the node", async () => {
  const condition = { type: 'variable', name: 'reply', operator: 'matches', value: Array(15).fill(COSTLY) };
  const agent = agentWith({
    entry_node_id: 'sort',
    nodes: [
      { id: 'sort', type: 'set_variables', variables: { a: 1 }, edges: [{ to: 'end', condition }] },
      { id: 'end', type: 'say', text: 'Found' },
    ],
  });
  expect(await takeTurn(agent, newFlowState(), noise(16_000), null)).toMatchObject({
    status: 'error',
    reason: { code: 'match_limit', message: expect.stringContaining('the node "sort"') },
  });
});

test('a short message is matched before the costly ones that came first', async () => {
  const rules = rulesOf(15, 'regex', COSTLY);
  const order = [];
  const long = noise(16_000);
  const costly = Array.from({ length: 20 }, () => {
    const budget = new MatchBudget(long);
    budget.spend(MAX_STEPS - 1_000_000);
    return firstMatch(rules, long, budget).catch(() => order.push('costly'));
  });
  await new Promise(setImmediate);
  order.push(await firstMatch(rules, 'room 101', new MatchBudget('room 101')));
  await Promise.all(costly);
  expect(order).toEqual([0, ...Array(20).fill('costly')]);
});

test('a short message costs the same before and after its regex is compiled', async () => {
  const rules = rulesOf(1, 'regex', 'seen (only|just) here');
  const [cold, warm] = [new MatchBudget(), new MatchBudget()];
  for (const budget of [cold, warm]) expect(await firstMatch(rules, 'Seen just here', budget)).toBe(0);
  expect(warm.spent).toBe(cold.spent);
});
