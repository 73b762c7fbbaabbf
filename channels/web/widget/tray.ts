import { button, element, icon } from './dom.js';
import { statusOf } from './gateway.js';
import { type EntryFile, MAX_FILE_MIB, MAX_FILES } from './protocol.js';
import type { Texts } from './texts.js';

interface Picked {
  chip: HTMLElement;
  /** Null if the upload fails. */
  stored: Promise<EntryFile | null>;
}

/** The files that a visitor has picked for their next message. Each is uploaded at once, while they write. */
export class Tray {
  private readonly chips = element('div', { class: 'chips' });
  private readonly note = element('p', { class: 'note', role: 'alert' });
  private readonly picker = element('input', { type: 'file', multiple: '', hidden: '' });
  readonly root = element('div', { class: 'tray' }, this.chips, this.note, this.picker);
  private picked: Picked[] = [];

  constructor(
    private readonly texts: Texts,
    private readonly upload: (file: File) => Promise<EntryFile>,
    private readonly changed: () => void,
  ) {
    this.picker.addEventListener('change', () => {
      this.add([...(this.picker.files ?? [])]);
      this.picker.value = '';
    });
  }

  get isEmpty(): boolean {
    return this.picked.length === 0;
  }

  pick(): void {
    this.picker.click();
  }

  add(files: File[]): void {
    this.warn('');
    for (const file of files) {
      if (this.picked.length >= MAX_FILES) this.warn(this.texts.tooManyFiles);
      else if (file.size > MAX_FILE_MIB * 2 ** 20) this.warn(`${file.name}: ${this.texts.fileTooLarge}`);
      else this.start(file);
    }
  }

  /** Waits for the uploads, and empties the tray. Null if one fails meanwhile, so that no message leaves without it. */
  async take(): Promise<EntryFile[] | null> {
    const taken = this.picked;
    const files = await Promise.all(taken.map(({ stored }) => stored));
    if (taken !== this.picked) return null;
    this.clear();
    return files.filter((file) => file !== null);
  }

  clear(): void {
    this.warn('');
    this.show([]);
  }

  warn(text: string): void {
    this.note.textContent = text;
  }

  private start(file: File): void {
    const remove = (): void => this.show(this.picked.filter((each) => each.chip !== chip));
    const chip = element(
      'div',
      { class: 'chip', 'aria-busy': 'true' },
      icon('file'),
      element('span', { dir: 'auto' }, file.name),
      button({ 'aria-label': `${this.texts.remove} ${file.name}` }, remove, icon('close')),
    );
    const stored = this.upload(file).then(
      (uploaded) => {
        chip.removeAttribute('aria-busy');
        return uploaded;
      },
      (error: unknown) => {
        this.warn(
          `${file.name}: ${statusOf(error) === 429 ? this.texts.filesLimited : this.texts.fileFailed}`,
        );
        remove();
        return null;
      },
    );
    this.show([...this.picked, { chip, stored }]);
  }

  private show(picked: Picked[]): void {
    this.picked = picked;
    this.chips.replaceChildren(...picked.map(({ chip }) => chip));
    this.changed();
  }
}
