import { Marked } from 'marked';

/** A tokenizer here gives `undefined` to leave a mark as text, and `false` to let marked read it. */
const MARKED = new Marked({
  breaks: true,
  tokenizer: {
    // A star between figures multiplies them, as in 90*190*25 or 90cm*190cm.
    emStrong: (src, _masked, before = '') =>
      (/\d/.test(before) && /^\*\*\d/.test(src)) || (/[\p{L}\p{N}*]/u.test(before) && /^\*\d/.test(src))
        ? undefined
        : false,
    // One tilde means "about".
    del: (src) => (src.startsWith('~~') ? false : undefined),
  },
});

/** Typed text as HTML. Marks that are more likely part of a figure stay as they were typed. */
export function markdownToHtml(text: string): string {
  return MARKED.parse(text, { async: false });
}
