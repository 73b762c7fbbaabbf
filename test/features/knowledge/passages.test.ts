import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cutIntoPassages, MAX_PASSAGE_LENGTH } from '../../../src/features/knowledge/cut.js';
import { fuseRankings, rankByMeaning, rankByWords } from '../../../src/features/knowledge/ranking.js';
import { termsOf, wordsOf } from '../../../src/features/knowledge/terms.js';
import { cosine, packVector } from '../../../src/features/knowledge/vectors.js';

const SEEDED = { seed: 5, numRuns: 150 };
const cut = (text) => [...cutIntoPassages(text)];
const spanish = (text) => termsOf(wordsOf(text), 'es');

describe('cutting', () => {
  test('gives each passage the headings above it, and keeps a heading that stands alone', () => {
    expect(cut('Hola\r\n# A\r\n## B\r\nuno\r\n \r\ndos\r\n## Tel. 555\r\n# C\r\ntres\r\n#4 no')).toEqual([
      { heading: '', content: 'Hola' },
      { heading: 'A › B', content: 'uno\n\ndos' },
      { heading: 'A', content: 'Tel. 555' },
      { heading: 'C', content: 'tres\n#4 no' },
    ]);
  });

  test('keeps a question with its answer', () => {
    const answer = 'Sí, claro. '.repeat(60).trim();
    expect(cut(`¿Abren hoy?\n\n${answer}\n\n¿Y mañana?\n\n${answer}`).map(({ content }) => content)).toEqual([
      `¿Abren hoy?\n\n${answer}`,
      `¿Y mañana?\n\n${answer}`,
    ]);
  });

  test('cuts a long paragraph between sentences, and a long list between lines', () => {
    for (const unit of ['Le atiende la Dra. Ruiz en la sala 3. ', 'Filtro de aceite 12.50\n']) {
      const pieces = cut(unit.repeat(200));
      expect(pieces.length).toBeGreaterThan(2);
      for (const { content } of pieces) expect(content.replaceAll(unit.trim(), '').trim()).toBe('');
    }
  });

  test('loses nothing, repeats nothing, and makes no passage too long', () => {
    const part = fc.constantFrom(
      'palabra',
      ' ',
      '. A',
      '?',
      ':',
      '\n',
      '\n\n',
      '\r\n',
      '😀',
      'x'.repeat(700),
      '😀'.repeat(401),
    );
    fc.assert(
      fc.property(fc.array(part, { maxLength: 80, size: 'max' }), (parts) => {
        const contents = cut(parts.join('')).map(({ content }) => content);
        expect(contents.join('').replace(/\s/g, '')).toBe(parts.join('').replace(/\s/g, ''));
        for (const content of contents) {
          expect(content.trim() && content.length <= MAX_PASSAGE_LENGTH && content.isWellFormed()).toBe(true);
        }
      }),
      SEEDED,
    );
  });
});

describe('terms', () => {
  test.for([
    'cancelación cancelacion cancelaciones cancelar canceló cancelado',
    'garantía garantia garantías GARANTIAS',
    'devolución devolucion devoluciones',
    'recibió recibio recibir recibían',
    'día dias',
    'año años anos',
    'precio precios',
    'país paises',
  ])('are one for: %s', (family) => {
    expect(spanish(family)).toEqual(family.split(' ').map(() => spanish(family)[0]));
  });

  test('do not depend on accents, case or Unicode form', () => {
    const syllable = fc.constantFrom(
      'ción',
      'ía',
      'ió',
      'ñ',
      'ü',
      'ar',
      'é',
      'á',
      's',
      'mos',
      'log',
      'cas',
      ' ',
    );
    fc.assert(
      fc.property(fc.array(syllable), fc.constantFrom('es', 'en'), (parts, language) => {
        const text = parts.join('');
        for (const typed of [
          text.normalize('NFD'),
          text.normalize('NFD').replace(/\p{M}/gu, '').toUpperCase(),
        ]) {
          expect(termsOf(wordsOf(typed), language)).toEqual(termsOf(wordsOf(text), language));
        }
      }),
      SEEDED,
    );
  });
});

describe('ranking', () => {
  const passage = (id, terms = [], vector = null) => ({
    id,
    language: 'es',
    terms: Int32Array.from(terms),
    space: '',
    vector,
  });

  test("by words gives the scores of BM25's formula, best first", async () => {
    // The last two share the low bits that the quick filter goes by.
    const terms = fc.array(fc.constantFrom(1, 2, 3, -4, 5, 65_541));
    await fc.assert(
      fc.asyncProperty(fc.array(terms), terms, async (texts, query) => {
        const mean = texts.flat().length / texts.length;
        const scoreOf = (text) =>
          [...new Set(query)].reduce((sum, term) => {
            const count = text.filter((each) => each === term).length;
            const spread = texts.filter((other) => other.includes(term)).length;
            const rarity = Math.log((texts.length + 1) / (spread + 0.5));
            return sum + (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * text.length) / mean));
          }, 0);
        const expected = texts
          .map(scoreOf)
          .filter((score) => score > 0)
          .sort((a, b) => b - a)
          .slice(0, 3);
        const { hits } = await rankByWords(
          texts.map((text, id) => passage(id, text)),
          { es: query, en: [] },
          3,
        );
        expect(hits.map(({ score }) => score)).toEqual(expected.map((score) => expect.closeTo(score)));
        for (const hit of hits) expect(hit.score).toBeCloseTo(scoreOf(texts[hit.passage.id]));
      }),
      SEEDED,
    );
  });

  test('by meaning stays within 0.01 of the true cosine', async () => {
    const vector = fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: 67, maxLength: 67 });
    await fc.assert(
      fc.asyncProperty(vector, vector, async (a, b) => {
        const truth =
          a.reduce((sum, value, at) => sum + value * b[at], 0) / Math.hypot(...a) / Math.hypot(...b);
        const [hit] = await rankByMeaning(
          [passage(1, [], packVector(a.map((value) => value / 1e5)))],
          packVector(b),
          1,
        );
        expect(Math.abs((hit?.score ?? 0) - Math.max(0, truth))).toBeLessThan(0.01);
      }),
      SEEDED,
    );
  });

  test.for([0, 1, 3])(
    'by meaning finds the true first five of 6,000 through its shortlist (shared part: %d)',
    async (shared) => {
      const numbers = fc.sample(fc.noBias(fc.integer({ min: -1000, max: 1000 })), {
        seed: 5,
        numRuns: 10_007,
      });
      const noise = (n) =>
        Array.from({ length: 384 }, (_, at) => numbers[(n * (at + 1) + at * at) % numbers.length]);
      // Many models give all their vectors a large part in common.
      const common = noise(0);
      const vectorOf = (n) => packVector(noise(n).map((value, at) => value + shared * common[at]));
      const passages = Array.from({ length: 6000 }, (_, id) => passage(id, [], vectorOf(id + 1)));
      for (const query of [7001, 7002, 7003].map(vectorOf)) {
        const best = passages.map(({ vector }) => cosine(vector, query)).sort((a, b) => b - a);
        expect((await rankByMeaning(passages, query, 5)).map(({ score }) => score)).toEqual(best.slice(0, 5));
      }
    },
  );

  test('fused keeps the first of each ranking among the first five', () => {
    const hits = Array.from({ length: 12 }, (_, id) => ({ passage: passage(id), score: 1 }));
    const ranking = fc.shuffledSubarray(hits, { minLength: 1 });
    fc.assert(
      fc.property(ranking, ranking, (byWords, byMeaning) => {
        const ids = fuseRankings(byWords, byMeaning, () => true, 5).map(({ passage }) => passage.id);
        expect(ids).toEqual(expect.arrayContaining([byWords[0].passage.id, byMeaning[0].passage.id]));
      }),
      SEEDED,
    );
  });
});
