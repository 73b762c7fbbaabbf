import fc from 'fast-check';
import { expect, test } from 'vitest';
import { giveWay, rebase } from '../../src/console/app/draft/merge.js';
import { samplesOf } from '../../src/console/app/draft/pattern-samples.js';

const IDS = ['a', 'b', 'c'];
/** Each node's text. Null is a node that is not there. */
const texts = fc.array(fc.constantFrom('x', 'y', 'z', null), { minLength: 3, maxLength: 3 });
const valuesOf = (list) => ({
  flow: {
    entry_node_id: 'a',
    nodes: IDS.flatMap((id, index) => (list[index] ? { id, type: 'say', text: list[index] } : [])),
  },
});
const textsOf = ({ flow }) => IDS.map((id) => flow.nodes.find((node) => node.id === id)?.text ?? null);

test("no change to a node is lost in a merge unless it is named, and then either side's can be kept", () => {
  fc.assert(
    fc.property(texts, texts, texts, (base, mine, theirs) => {
      const saved = valuesOf(theirs);
      const { edits, clashes } = rebase(valuesOf(mine), valuesOf(base), saved);
      const preferring = (first, second) => first.map((text, at) => (text === base[at] ? second[at] : text));
      expect(textsOf({ ...saved, ...edits })).toEqual(preferring(mine, theirs));
      expect(textsOf({ ...saved, ...giveWay(edits, saved, clashes) })).toEqual(preferring(theirs, mine));
      expect(clashes.map(({ node }) => node).sort()).toEqual(
        IDS.filter((_, at) => new Set([base[at], mine[at], theirs[at]]).size === 3),
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.for([
  ['^(?:hola|buen[oa]s( dias)?)\\W*$', ['hola', 'buenos']],
  ['\\b(card|visa)\\b.*\\d{4}', ['card … 0000', 'visa … 0000']],
  ['(tengo|pongo) una? (queja|reclamo)', ['tengo un(a) queja', 'tengo un(a) reclamo']],
  ['h?ola|pas[ae]n?me con (una? )?persona', ['hola', 'pasame con … persona']],
  ['(?<code>a\\.b)+', ['a.b']],
  ['(', ['(']],
])('the pattern %s is shown as messages that fit it', ([pattern, samples]) => {
  expect(samplesOf([pattern])).toEqual(samples);
});
