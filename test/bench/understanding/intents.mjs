// Scores the intents, and prints totals only.
//
//   npm run bench:intents -- <banking77-train.csv> <banking77-test.csv> [off-topic file or set…]
//
// An off-topic file is a .tsv whose first column is a message, or SQuAD-style .json, whose questions are taken. A set
// is .json: { language: { intents: [{ name, examples, tests }], off_topic } }.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { classify } from '../../../dist/src/engine/language/intents/classify.js';
import { Intents } from '../../../dist/src/engine/language/intents/intents.js';
import { learn } from '../../../dist/src/engine/language/intents/learn.js';
import { Pace } from '../../../dist/src/engine/pace.js';

const [trainPath, testPath, ...others] = process.argv.slice(2);
const share = (marks) =>
  marks.length > 0 ? +(marks.filter(Boolean).length / marks.length).toFixed(3) : null;

function byIntent(path) {
  const rows = readFileSync(path, 'utf8').matchAll(/(?:"((?:[^"]|"")*)"|([^,\n"]*)),([\w?]+)(?:\r?\n|$)/g);
  const texts = new Map();
  for (const [, quoted, bare, name] of [...rows].slice(1))
    texts.set(name, [...(texts.get(name) ?? []), quoted?.replaceAll('""', '"') ?? bare]);
  return texts;
}

const offTopic = {};
const sets = {};
for (const path of others) {
  const [name, text] = [basename(path), readFileSync(path, 'utf8')];
  const json = path.endsWith('.json') && JSON.parse(text);
  if (!json)
    offTopic[name] = text
      .trim()
      .split('\n')
      .slice(1)
      .map((row) => row.split('\t')[0]);
  else if (json.data)
    offTopic[name] = json.data.flatMap(({ paragraphs }) =>
      paragraphs.flatMap(({ qas }) => qas.map((qa) => qa.question)),
    );
  else sets[name] = Object.values(json);
}

/** Makes agents of `size` intents from each group, and pools their marks. The intents left out are neighbours. */
async function score(groups, size, mostAgents) {
  const marks = {};
  const mark = (name, found) => {
    marks[name] = (marks[name] ?? []).concat(found);
  };
  for (const { intents, off } of groups) {
    for (let from = 0; from + size <= intents.length && from < mostAgents * size; from += size) {
      const own = intents.slice(from, from + size);
      const classifier = await new Pace().run(learn(own.map(({ examples }) => examples)));
      const taken = (texts) => texts.map((text) => classify(classifier, text).sure);
      const guesses = own.flatMap(({ tests }, index) =>
        tests.map((text) => ({ ...classify(classifier, text), index })),
      );
      mark(
        'right',
        guesses.map(({ intent, index }) => intent === index),
      );
      mark(
        'right and taken',
        guesses.map(({ intent, index, sure }) => sure && intent === index),
      );
      for (const [name, texts] of Object.entries(off)) mark(name, taken(texts));
      mark('neighbours', taken(intents.flatMap((one) => (own.includes(one) ? [] : one.tests.slice(0, 8)))));
    }
  }
  return Object.fromEntries(Object.entries(marks).map(([name, found]) => [name, share(found)]));
}

const [train, test] = [byIntent(trainPath), byIntent(testPath)];
// Like intents are listed together, and an agent's are not all alike.
const names = [...train.keys()].map((_, at, all) => all[(at * 31) % all.length]);
const banking = (count) =>
  names.map((name) => ({ name, examples: train.get(name).slice(0, count), tests: test.get(name) }));

const table = {};
for (const [size, count] of [
  [77, 20],
  [1, 5],
  [3, 5],
  [10, 5],
  [77, 5],
  [1, 200],
  [3, 200],
  [10, 200],
  [77, 200],
])
  table[`${size} × ${count}`] = await score([{ intents: banking(count), off: offTopic }], size, 7);
console.log('Banking77, intents × examples at most. The last columns are off-topic messages taken.');
console.table(table);

for (const [name, languages] of Object.entries(sets)) {
  const groups = languages.map(({ intents, off_topic }) => ({ intents, off: { 'off topic': off_topic } }));
  const rows = {};
  for (const size of [1, 2, 4, 8]) rows[`${size} × 5`] = await score(groups, size, 8);
  console.log(name);
  console.table(rows);
}

for (const [name, list] of Object.entries({ '77 × 20': banking(20), '77 × 200': banking(200) })) {
  const intents = new Intents(list);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const started = performance.now();
  await intents.prepare();
  const learned = performance.now();
  delay.disable();
  const messages = [...test.values()].flat();
  const before = process.cpuUsage();
  for (const text of messages) await intents.of(text);
  const each = process.cpuUsage(before).user / 1000 / messages.length;
  console.log(
    `${name}: learned in ${Math.round(learned - started)} ms, with the event loop held for at most`,
    `${Math.round(delay.max / 1e6)} ms; ${each.toFixed(2)} ms a message`,
  );
}
