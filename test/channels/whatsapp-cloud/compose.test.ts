import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compose, fits, readChoiceId } from '../../../channels/whatsapp-cloud/compose.js';
import { contentSchema } from '../../fakes/whatsapp-cloud-shapes.js';

const LONGEST_ID = 'd'.repeat(56);

const labels = (count, length = 8) =>
  Array.from({ length: count }, (_, index) => `${index}`.padEnd(length, 'x'));

test.each([
  [1024, labels(3, 20), 'button'],
  [1024, labels(3, 21), 'list'],
  [10, labels(4), 'list'],
  [10, labels(10), 'list'],
  [10, labels(11), 'text'],
  [1025, labels(1), 'text'],
  [10, labels(1, 139), 'text'],
])('a text of %i characters takes the richest form that holds its buttons (%#)', (length, buttons, form) => {
  const { message } = compose({ text: 'a'.repeat(length), buttons }, LONGEST_ID);
  expect(message.interactive?.type ?? message.type).toBe(form);
});

test('the limit counts the text as WhatsApp gets it', () => {
  expect(fits(`**${'a'.repeat(4094)}**`)).toBe(true);
  expect(fits(`**${'a'.repeat(4095)}**`)).toBe(false);
});

test("every reply stays within Meta's limits, and every label can be chosen whole", () => {
  const piece = fc.constantFrom('a', 'b', ' ', '\n', '👨‍👩‍👧', '😀', 'Limpieza dental profunda');
  const label = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(''));
  const length = fc.constantFrom(0, 10, 1024, 1025, 4096);
  fc.assert(
    fc.property(length, fc.array(label, { maxLength: 20, size: 'max' }), (size, buttons) => {
      const { lead, message, numbered } = compose({ text: 'a'.repeat(size), buttons }, LONGEST_ID);
      for (const content of [lead ?? message, message]) contentSchema.parse(content);

      const { buttons: replies, sections } = message.interactive?.action ?? {};
      const choices = replies?.map(({ reply }) => reply) ?? sections?.[0].rows;
      if (!choices) return void expect(numbered).toEqual(buttons.some((text) => text.trim()) ? buttons : []);
      const offered = choices.map(({ id }) => readChoiceId(id));
      expect(offered.map(({ label }) => label)).toEqual([
        ...new Set(buttons.map((text) => text.trim()).filter(Boolean)),
      ]);
      for (const { label, button } of offered)
        expect([button.deliveryId, buttons[button.index].trim()]).toEqual([LONGEST_ID, label]);
    }),
    { seed: 6, numRuns: 500 },
  );
});
