import { expect, test } from 'vitest';
import { markdownToHtml } from '../../../src/features/knowledge/reading/markdown.js';
import { readAs } from './read.js';

test.for([
  '90*190*25 cm',
  '90cm*190cm*25cm',
  '90 *190* 25',
  '10mm*M8*20',
  '5 €*2*3',
  '2**3**4',
  'de ~5~10 días',
  'Envío:\n> 10 kg: 5 €\n< 10 kg: 3 €',
  '>= 3 unidades: 9 €',
  '+ 5 € por envío',
  '15. de marzo, cerrado',
  '1. Llama\n2. Ven',
])('%j is read as it was typed', async (text) => {
  expect((await readAs('markdown', text)).text).toBe(text);
});

test('emphasis and struck text around figures are still read', () => {
  expect(markdownToHtml('**90** o *190*, ~~60~~ 45')).toBe(
    '<p><strong>90</strong> o <em>190</em>, <del>60</del> 45</p>\n',
  );
});
