import { storableText } from '../sdk/storable.js';
import type { Progress } from './stream.js';
import { firstTag, visibleText } from './visible-text.js';

/** What may turn out to be a tag, or is the first half of an emoji. */
const UNSETTLED_END = /<\/?[a-z]{0,8}$|[\ud800-\udbff]$/;

/** Each look reads the whole text, so a long one is looked at only after it has grown by this part. */
const GROWTH = 1 + 1 / 256;

/** Families whose providers never leave reasoning in the text without an opening tag. */
const KNOWN_TO_ANSWER_FIRST = /(^|\/)(gpt-\d|o\d|claude-|gemini-)/;

/**
 * Which models begin with their answer. Where a chat template opens `<think>` itself, reasoning looks like an
 * answer until the closing tag comes. So untagged text is streamed only from a model that has shown otherwise.
 */
export class AnswerFirstModels {
  private readonly seen = new Map<string, boolean>();

  answersFirst(model: string): boolean {
    return this.seen.get(model) ?? KNOWN_TO_ANSWER_FIRST.test(model);
  }

  /** Takes the content of a reply that came to its end. One lone closing tag counts for good. */
  learn(model: string, content: string): void {
    if (firstTag(content)?.closes) this.seen.set(model, false);
    else if (content.trim() && !this.seen.has(model)) this.seen.set(model, true);
  }
}

/** Passes on the part of a streaming reply that the customer may see, with no reasoning in it. */
export class StreamedText {
  private shown = '';
  private lookedAt = 0;

  constructor(
    private readonly onText: (text: string) => void,
    private readonly answersFirst: boolean,
  ) {}

  follow({ content, reasonsApart, hasCalls }: Progress): void {
    if (hasCalls) {
      this.show('');
    } else if (content.length > this.lookedAt * GROWTH) {
      this.lookedAt = content.length;
      const settled = storableText(content.replace(UNSETTLED_END, ''));
      if (this.answersFirst || reasonsApart || firstTag(settled)) this.show(visibleText(settled));
    }
  }

  show(text: string): void {
    if (text === this.shown) return;
    this.shown = text;
    this.onText(text);
  }
}
