import { isObject } from './json.js';

const TAG = /<(\/?)(think|thinking|thought)>/;

/** What a customer may read of a message's `content`, which is text, a list of parts, or missing. */
export function visibleText(content: unknown): string {
  return withoutReasoning(contentText(content).trim());
}

/** The text parts of `content`, with any tagged reasoning still in them. */
export function contentText(content: unknown): string {
  const parts: unknown[] = Array.isArray(content) ? content : [content];
  return parts.map(partText).join('');
}

/** Whether the first reasoning tag of a text, such as `<think>`, is a closing one. Null if it has none. */
export function firstTag(text: string): { closes: boolean } | null {
  const tag = TAG.exec(text);
  return tag && { closes: tag[1] === '/' };
}

function partText(part: unknown): string {
  if (typeof part === 'string') return part;
  if (!isObject(part) || typeof part.text !== 'string' || part.thought === true) return '';
  return part.type === undefined || part.type === 'text' || part.type === 'output_text' ? part.text : '';
}

/** Only reasoning at the start is removed. A block further on is more likely an answer about the tag. */
function withoutReasoning(text: string): string {
  let rest = text;

  // Some chat templates put the opening tag in the prompt, so the reply has only the closing one.
  const first = TAG.exec(rest);
  if (first?.[1]) rest = rest.slice(first.index + first[0].length).trimStart();

  for (let tag = TAG.exec(rest); tag?.index === 0 && !tag[1]; tag = TAG.exec(rest)) {
    const closing = `</${tag[2]}>`;
    const end = rest.indexOf(closing);
    if (end === -1) return '';
    rest = rest.slice(end + closing.length).trimStart();
  }
  return rest;
}
