import { type Attributes, unescapeText } from './xml.js';

/** What a font says about the meaning of its text. */
export interface Font {
  bold?: boolean;
  struck?: boolean;
  raised?: boolean;
}

/** A stretch of a cell's text in one font. */
export interface Run extends Font {
  text: string;
}

/** A text, with its runs if some of it is struck or raised. */
export interface RichText {
  text: string;
  runs?: Run[];
}

/** Notes in `font` what one of its child elements says. */
export function readFontProperty(font: Font, name: string, { val }: Attributes): void {
  if (val === '0' || val === 'false') return;
  if (name === 'b') font.bold = true;
  if (name === 'strike') font.struck = true;
  if (name === 'vertAlign' && val === 'superscript') font.raised = true;
}

/** Collects the text of a shared or an inline string. */
export class RichTextReader {
  private runs: Run[] = [];
  private font: Font = {};

  open(name: string, attributes: Attributes, parent: string | undefined): void {
    if (parent === 'rPr') readFontProperty(this.font, name, attributes);
  }

  close(name: string, text: string, parent: string | undefined): void {
    // `rPh` holds a Japanese text's pronunciation.
    if (name !== 't' || parent === 'rPh') return;
    this.runs.push({ text: unescapeText(text), ...this.font });
    this.font = {};
  }

  /** What has been collected since the last call. */
  take(): RichText {
    const { runs } = this;
    this.runs = [];
    const text = runs.map((run) => run.text).join('');
    return runs.some(({ struck, raised }) => struck || raised) ? { text, runs } : { text };
  }
}
