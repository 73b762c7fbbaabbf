import { type Extent, middle, overlap } from './geometry.js';
import type { Line, Phrase } from './phrases.js';

const MAX_LABELS = 30;

/** Among the lines of a header with no borders, the names that stand over several others, each with those others. */
export function groupLabels(head: Line[]): Map<Phrase, Phrase[]> {
  const spans = new Map<Phrase, Phrase[]>();
  for (const [at, { phrases }] of head.entries()) {
    const below = head.slice(at + 1).find((line) => line.phrases.length > phrases.length)?.phrases ?? [];
    if (below.length > MAX_LABELS) continue;
    const groups = repeatedGroups(below);
    const names = phrases.filter(
      ({ right }) =>
        right > (below[below.length - groups.flat().length - 1]?.right ?? (groups[0]?.[0]?.left ?? 0) - 40),
    );
    if (groups.length > 1 && groups.length === names.length)
      for (const [index, name] of names.entries()) spans.set(name, groups[index] ?? []);
    else
      for (const phrase of phrases) {
        const run = centredOver(phrase, phrases, below);
        if (run) spans.set(phrase, run);
      }
  }
  return spans;
}

/** The groups at the end of a line that repeat each other, as in "Adult, Child, Adult, Child". */
function repeatedGroups(labels: Phrase[]): Phrase[][] {
  const last = labels.length - 1;
  const period = last - labels.findLastIndex(({ text }, at) => at < last && text === labels[last]?.text);
  const groups: Phrase[][] = [];
  const textOf = (group: Phrase[]): string => group.map(({ text }) => text).join();
  for (let end = labels.length; period > 1 && end >= period; end -= period) {
    const group = labels.slice(end - period, end);
    if (textOf(group) !== textOf(groups[0] ?? group)) break;
    groups.unshift(group);
  }
  return groups;
}

/** The run of labels that a name is centred over. None if it lines up with one, as the first line of a wrapped label does. */
function centredOver(phrase: Phrase, line: Phrase[], below: Phrase[]): Phrase[] | undefined {
  const offsets = (label: Extent): number[] => [
    label.left - phrase.left,
    label.right - phrase.right,
    middle(label) - middle(phrase),
  ];
  if (below.some((label) => offsets(label).some((offset) => Math.abs(offset) < 1.5))) return undefined;
  const distance = (label: Phrase, name: Phrase): number => Math.abs(middle(label) - middle(name));
  const isFree = (label: Phrase): boolean =>
    line.every((other) => distance(label, phrase) <= distance(label, other));

  let best: { run: Phrase[]; off: number } | undefined;
  for (const [from, first] of below.entries())
    for (const [to, last] of below.entries()) {
      const run = below.slice(from, to + 1);
      if (
        run.length < 2 ||
        !run.every(isFree) ||
        overlap({ left: first.left, right: last.right }, phrase) < 0
      )
        continue;
      // Cells are wider than their labels, which are set in their middle, at their left or at their right.
      const centres = [
        (first.left + last.right) / 2,
        (first.left + (below[to + 1]?.left ?? last.right)) / 2,
        ((below[from - 1]?.right ?? first.left) + last.right) / 2,
      ];
      const off =
        Math.min(...centres.map((centre) => Math.abs(centre - middle(phrase)))) +
        (run.length * phrase.size) / 3;
      if (!best || off < best.off) best = { run, off };
    }
  return best?.run;
}
