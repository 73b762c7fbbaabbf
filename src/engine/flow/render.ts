import { asText, fillTemplate, loneField, valueAt } from '../template.js';
import { textKey } from '../text.js';
import { MAX_BUTTONS, MAX_LABEL_LENGTH, MAX_TEXT_LENGTH, type Say } from './shape.js';
import type { Offer } from './state.js';

/** Many placeholders of one large variable would otherwise outgrow memory. */
const MAX_FILLED_CHARACTERS = 500_000;

/** Fills a node's templates, and keeps a list of what was amiss. */
export class Renderer {
  readonly warnings = new Set<string>();
  private room = MAX_FILLED_CHARACTERS;

  constructor(private readonly variables: Record<string, unknown>) {}

  text(template: string, maxLength = MAX_TEXT_LENGTH): string {
    const { text, missing } = fillTemplate(template, this.variables, maxLength);
    for (const name of missing) this.warnings.add(`{{${name}}} has no value.`);
    if (text.length > maxLength) this.warnings.add(`A text was cut at ${maxLength} characters.`);
    return text.slice(0, maxLength).toWellFormed();
  }

  /** A string that is just one placeholder becomes the variable itself, whatever its type. */
  value(template: unknown): unknown {
    if (Array.isArray(template)) return template.map((item) => this.value(item));
    if (typeof template === 'object' && template !== null) {
      return Object.fromEntries(Object.entries(template).map(([key, item]) => [key, this.value(item)]));
    }
    if (typeof template !== 'string') return template;
    const only = loneField(template);
    if (this.room > 0) {
      const value = (only === undefined ? undefined : valueAt(this.variables, only)) ?? this.text(template);
      this.room -= asText(value).length;
      return value;
    }
    this.warnings.add(`The values passed ${MAX_FILLED_CHARACTERS} characters, so the rest were left empty.`);
    return '';
  }

  offers(buttons: Say['buttons'] = []): Offer[] {
    const items =
      typeof buttons === 'string' ? this.value(buttons) : buttons.map((label) => this.text(label));
    if (!Array.isArray(items)) {
      if (items !== '') this.warnings.add(`${buttons} is not a list.`);
      return [];
    }
    if (items.length > MAX_BUTTONS)
      this.warnings.add(`Only the first ${MAX_BUTTONS} of ${items.length} buttons were offered.`);

    const offers: Offer[] = [];
    for (const item of items.slice(0, MAX_BUTTONS)) {
      const written = typeof item === 'object' ? (valueAt(item, 'label') ?? '') : item;
      const base = asText(written).slice(0, MAX_LABEL_LENGTH).toWellFormed().trim();
      // A press arrives as its label, so no two may read alike.
      let label = base;
      for (let copy = 2; offers.some((offer) => offer.label === label); copy++) label = `${base} (${copy})`;
      if (base) offers.push({ label, item });
      else this.warnings.add('A button has no label, and was left out.');
    }
    return offers;
  }
}

/** Not every channel has buttons that can be pressed, so typing a label counts too. */
export function chosenOffer(offers: Offer[], text: string): Offer | undefined {
  if (offers.length === 0) return undefined;
  const key = textKey(text);
  return offers.find(({ label }) => label === text) ?? offers.find(({ label }) => textKey(label) === key);
}
