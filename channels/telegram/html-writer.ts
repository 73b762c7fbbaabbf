/** The opening and closing text of an HTML element. */
export interface Tag {
  open: string;
  close: string;
}

export function escapeHtml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Takes runs of text with the tags that apply to each, so its HTML is always balanced and escaped. */
export class HtmlWriter {
  /** What the reader will see. */
  text = '';
  private html = '';
  private open: Tag[] = [];

  write(text: string, tags: Tag[]): void {
    if (text === '') return;
    this.switchTo(tags);
    this.html += escapeHtml(text);
    this.text += text;
  }

  finish(): string {
    this.switchTo([]);
    return this.html;
  }

  private switchTo(tags: Tag[]): void {
    let shared = 0;
    while (shared < tags.length && tags[shared] === this.open[shared]) shared++;

    for (const tag of this.open.slice(shared).reverse()) this.html += tag.close;
    for (const tag of tags.slice(shared)) this.html += tag.open;
    this.open = tags;
  }
}
