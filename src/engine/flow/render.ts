import { type Problem, problem, type Worded } from '../../sdk/problem.js';
import { asText, fillTemplate, loneField, mapTexts, valueAt } from '../template.js';
import { textKey } from '../text.js';
import { MAX_LABEL_LENGTH, MAX_TEXT_LENGTH } from '../text-limits.js';
import { MAX_BUTTONS, type Say } from './shape.js';
import type { OfferedButton } from './state.js';

/** Many placeholders of one large variable would otherwise outgrow memory. */
const MAX_FILLED_CHARACTERS = 500_000;

/** Fills a node's templates from variables, and collects warnings such as a variable with no value. */
export class Renderer {
  /** By message, so that each is there once. */
  readonly warnings = new Map<string, Problem>();
  private room = MAX_FILLED_CHARACTERS;

  constructor(private readonly variables: Record<string, unknown>) {}

  text(template: string, maxLength = MAX_TEXT_LENGTH): string {
    const { text, missing } = fillTemplate(template, this.variables, maxLength);
    for (const name of missing)
      this.warn('variable_unset', '{placeholder} has no value.', { placeholder: `{{${name}}}` });
    if (text.length > maxLength)
      this.warn('text_cut', 'A text was cut at {maximum} characters.', { maximum: maxLength });
    return text.slice(0, maxLength).toWellFormed();
  }

  /** A string that is just one placeholder becomes the variable itself, whatever its type. */
  value(template: unknown): unknown {
    return mapTexts(template, (text) => this.valueOfText(text));
  }

  private valueOfText(template: string): unknown {
    const only = loneField(template);
    if (this.room > 0) {
      const value = (only === undefined ? undefined : valueAt(this.variables, only)) ?? this.text(template);
      this.room -= asText(value).length;
      return value;
    }
    this.warn('values_cut', 'The values passed {maximum} characters, so the rest were left empty.', {
      maximum: MAX_FILLED_CHARACTERS,
    });
    return '';
  }

  offers(buttons: Say['buttons'] = []): OfferedButton[] {
    const items =
      typeof buttons === 'string' ? this.value(buttons) : buttons.map((label) => this.text(label));
    if (!Array.isArray(items)) {
      if (items !== '')
        this.warn('buttons_not_list', '{placeholder} is not a list.', { placeholder: buttons });
      return [];
    }
    if (items.length > MAX_BUTTONS)
      this.warn('buttons_cut', 'Only the first {maximum} of {count} buttons were offered.', {
        maximum: MAX_BUTTONS,
        count: items.length,
      });

    const offers: OfferedButton[] = [];
    for (const item of items.slice(0, MAX_BUTTONS)) {
      const written = typeof item === 'object' ? (valueAt(item, 'label') ?? '') : item;
      const base = asText(written).slice(0, MAX_LABEL_LENGTH).toWellFormed().trim();
      // A press arrives as its label, so no two may read alike.
      let label = base;
      for (let copy = 2; offers.some((offer) => offer.label === label); copy++) label = `${base} (${copy})`;
      if (base) offers.push({ label, item });
      else this.warn('button_without_label', 'A button has no label, and was left out.');
    }
    return offers;
  }

  private warn<Text extends string>(...worded: Worded<Text>): void {
    const warning = problem<Text>(...worded);
    this.warnings.set(warning.message, warning);
  }
}

/** The offered button that a message presses. Typing its label counts too, since not every channel has buttons. */
export function pressedButton(offers: OfferedButton[], text: string): OfferedButton | undefined {
  if (offers.length === 0) return undefined;
  const key = textKey(text);
  return offers.find(({ label }) => label === text) ?? offers.find(({ label }) => textKey(label) === key);
}
