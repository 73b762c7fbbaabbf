import { expect, test } from 'vitest';
import { MAX_READ } from '../../../src/engine/language/read.js';
import { deskAfter, filled, QUESTIONS, UNITS } from './repeats.js';

// A pattern that backtracks exponentially never finishes these. `npm run bench:growth` finds milder growth.
test.each(QUESTIONS)(
  'a text that repeats itself is answered and writes nothing, at %s',
  async (_, before) => {
    for (const unit of UNITS) {
      const desk = await deskAfter(before);
      const { text, writes } = await desk.send(filled(unit, MAX_READ));
      expect(text, unit).not.toBe('');
      expect(writes, unit).toEqual([]);
    }
  },
);
