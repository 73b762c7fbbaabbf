import { Lexer, type MarkedToken, type Token, Tokenizer, type Tokens, type TokensList } from 'marked';

/** More than a message can hold, so a text with more marks than this is about to be split anyway. */
const MAX_MARKS = 4096;
const MARKS = /[*_~`[(<>|\n]/g;
const MAX_DEPTH = 16;
/** How many times over the text may be read. Each level of nesting reads its content again. */
const MAX_READS = 24;
/** The search for a closing mark that is not there reads the rest of the paragraph. */
const MAX_UNCLOSED = 24;
const OPENING_MARK = /^(?:\*+[^\s*]|_+[^\s_]|~~\S)/;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** Markdown as people and models write it in a chat: what is more likely meant literally stays text. */
class ChatTokenizer extends Tokenizer {
  private unclosed = 0;

  override html(): undefined {}
  override tag(): undefined {}
  /** Indented lines are not code. */
  override code(): undefined {}
  /** A line of dashes does not turn the lines above it into a heading. */
  override lheading(): undefined {}
  /** `[1]: https://…` is a source that the reader should see. */
  override def(): undefined {}

  override del(src: string, masked: string, before?: string): Tokens.Del | undefined {
    // One tilde means "about".
    return src.startsWith('~~') ? this.span(src, () => super.del(src, masked, before)) : undefined;
  }

  override emStrong(src: string, masked: string, before = ''): Tokens.Em | Tokens.Strong | undefined {
    const isProduct = /\d/.test(before) && /^\*{1,2}\d/.test(src);
    const isSnakeCase = src.startsWith('_') && WORD_CHARACTER.test(before);
    return isProduct || isSnakeCase ? undefined : this.span(src, () => super.emStrong(src, masked, before));
  }

  private span<T>(src: string, read: () => T | undefined): T | undefined {
    if (this.unclosed >= MAX_UNCLOSED || !OPENING_MARK.test(src)) return undefined;
    const token = read();
    if (!token) this.unclosed++;
    return token;
  }
}

class TooTangled extends Error {}

/** marked recurses for each level of nesting, and rereads as it goes. This one gives up instead. */
class BoundedLexer extends Lexer {
  private depth = 0;

  constructor(private budget: number) {
    super({ gfm: true, tokenizer: new ChatTokenizer() });
  }

  override blockTokens(src: string, tokens?: Token[], clipped?: boolean): TokensList {
    // marked's two overloads differ only in type: both return the array that they were given.
    return this.nested(src, () => super.blockTokens(src, tokens, clipped)) as TokensList;
  }

  override inlineTokens(src: string, tokens?: Token[]): Token[] {
    return this.nested(src, () => super.inlineTokens(src, tokens));
  }

  override inline(src: string, tokens?: Token[]): Token[] {
    // Short table rows are padded with empty cells, which cost work that no source text accounts for.
    this.spend(MAX_READS / 2);
    return super.inline(src, tokens);
  }

  private nested(src: string, read: () => Token[]): Token[] {
    this.spend(src.length);
    if (++this.depth > MAX_DEPTH) throw new TooTangled();
    const tokens = read();
    this.depth--;
    return tokens;
  }

  private spend(work: number): void {
    this.budget -= work;
    if (this.budget < 0) throw new TooTangled();
  }
}

/** Splits Markdown into tokens. Null if that would take too long, since a customer can make a model write anything. */
export function lex(markdown: string): MarkedToken[] | null {
  if ((markdown.match(MARKS)?.length ?? 0) > MAX_MARKS) return null;

  try {
    return known(new BoundedLexer(markdown.length * MAX_READS).lex(markdown));
  } catch {
    // Besides TooTangled, marked throws when none of its rules matches. Plain text serves then too.
    return null;
  }
}

/** The same tokens, typed as marked's built-in ones. */
export function known(tokens: Token[] | undefined): MarkedToken[] {
  // `Token` also allows for extensions' tokens, which defeats narrowing. No extension is installed.
  return (tokens ?? []) as MarkedToken[];
}

/** The blocks, each with the spacing that it was written with: a blank line before it, or none. */
export function spacedBlocks(tokens: Token[]): { gap: string; block: MarkedToken }[] {
  const blocks = [];
  let gap = '';
  for (const block of known(tokens)) {
    if (block.type === 'space') {
      if (gap && block.raw.split('\n').length > 2) gap = '\n\n';
      continue;
    }
    blocks.push({ gap, block });
    gap = block.type === 'checkbox' ? '' : gapAfter(block);
  }
  return blocks;
}

/** The line breaks that followed a block in its source. */
export function gapAfter({ raw }: Token): string {
  return raw.endsWith('\n\n') ? '\n\n' : '\n';
}

/** Whether a text shows anything. Chat services refuse a message of only spaces and invisible characters. */
export function isVisible(text: string): boolean {
  return /[^\s\p{Cc}\p{Default_Ignorable_Code_Point}\u2800]/u.test(text);
}

/** A plain text as the Markdown that shows it unchanged. */
export function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_~[\]<>]/g, '\\$&');
}
