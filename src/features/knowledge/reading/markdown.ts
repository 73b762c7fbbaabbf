import { Marked } from 'marked';

/** Whether the star that starts `rest` stands between measures, as in 90*190*25, 10mm*M8*20 or 90 *190* 25. */
function multiplies(before: string, rest: string): boolean {
  return (
    (/\d/.test(before) && /^\*\*\d/.test(rest)) ||
    (/[\p{L}\p{N}\p{Sc}%*]/u.test(before) && /^\*[\p{L}\p{N}\p{Sc}]/u.test(rest)) ||
    /^\*[\d.,]{1,20}\* ?\d/.test(rest)
  );
}

/** A tokenizer here gives `undefined` to leave a mark as text, and `false` to let marked read it. */
const MARKED = new Marked({
  breaks: true,
  tokenizer: {
    emStrong: (src, _masked, before = '') => (multiplies(before, src) ? undefined : false),
    // "> 10 kg" is a limit, and no quotation.
    blockquote: (src) => (/^ *> ?(?:[=\d]|\p{Sc})/u.test(src) ? undefined : false),
    // A list would lose its own numbers, and turn the plus of "+ 5 €" into a dash.
    list: (src) => (/^ *(?:\d|\+ +(?:\d|\p{Sc}))/u.test(src) ? undefined : false),
    // One tilde means "about".
    del: (src) => (src.startsWith('~~') ? false : undefined),
  },
});

/** Typed text as HTML. Marks that are more likely part of a figure stay as they were typed. */
export function markdownToHtml(text: string): string {
  return MARKED.parse(text, { async: false });
}
