import { expect, test } from 'vitest';
import { markdownToHtml } from '../../../src/features/knowledge/reading/markdown.js';

test.for(['90*190*25 cm', '90cm*190cm*25cm', '2**3**4', 'de ~5~10 días'])(
  '%s stays as it was typed',
  (text) => {
    expect(markdownToHtml(text)).toBe(`<p>${text}</p>\n`);
  },
);

test('emphasis and struck text around figures are still read', () => {
  expect(markdownToHtml('**90** o *190*, ~~60~~ 45')).toBe(
    '<p><strong>90</strong> o <em>190</em>, <del>60</del> 45</p>\n',
  );
});
