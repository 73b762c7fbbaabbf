import { z } from 'zod';
import { buttonId } from '../../src/sdk/buttons.js';
import { ChannelError, type Template } from '../../src/sdk/channel.js';
import { lines } from '../../src/sdk/in-words.js';
import { each, maybe } from '../../src/sdk/lenient.js';
import type { Reply, TemplateUse } from '../../src/sdk/message.js';
import { problem } from '../../src/sdk/problem.js';
import { oneLine } from '../whatsapp-common/format.js';
import { CHECK_ACCOUNT, channelError } from './failure.js';
import type { GraphApi } from './graph-api.js';

const FRESH_MS = 5 * 60_000;
const PAGE_SIZE = 100;
/** Meta lets an account have 6,000 templates. */
const MAX_PAGES = 60;
const PARAMETER = /\{\{\s*(\w+)\s*\}\}/g;
const HEADERS = ['image', 'video', 'document', 'location'] as const;

const NO_ACCOUNT = problem(
  'templates_need_account',
  'Templates belong to the business account. Connect the number again with businessAccountId to list them.',
);

const text = maybe(z.string());
const listedSchema = z.object({
  name: z.string(),
  language: z.string(),
  category: z.string(),
  status: z.literal('APPROVED'),
  components: each(
    z.object({
      type: z.string(),
      format: text,
      text,
      buttons: each(z.object({ type: text, text, url: text })),
    }),
  ),
});
const pageSchema = z.object({
  data: z.array(maybe(listedSchema)),
  paging: maybe(z.object({ next: text, cursors: maybe(z.object({ after: text })) })),
});

/** A template, with where each of its parameters and quick replies goes in a send. */
export interface Layout extends Template {
  /** By the place of each of `parameters`: its component, or the place of its link button, and Meta's name for it. */
  slots: { part: 'header' | 'body' | number; name: string }[];
  /** The place of each quick reply among all the template's buttons. */
  quickReplies: number[];
}

/** The business account's approved templates. */
export class Templates {
  private latest: { at: number; list: Layout[] } | undefined;

  constructor(
    private readonly api: GraphApi,
    private readonly accountId: string | undefined,
  ) {}

  /** Asks Meta. Throws a `ChannelError`. */
  async list(): Promise<Layout[]> {
    if (!this.accountId) throw new ChannelError('refused', NO_ACCOUNT);
    const path = `${this.accountId}/message_templates?fields=name,language,category,status,components&limit=${PAGE_SIZE}`;
    const list: Layout[] = [];
    let after = '';
    for (let page = 0; page < MAX_PAGES; page++) {
      const answer = await this.api.call(path + after, pageSchema);
      if (answer.failure) throw channelError(answer.failure, CHECK_ACCOUNT);
      const { data, paging } = answer.value;
      list.push(...data.flatMap((approved) => (approved ? layoutOf(approved) : [])));
      // The cursor is used in place of the `next` URL, so that the token goes to no address that an answer names.
      if (!paging?.next || !paging.cursors?.after) break;
      after = `&after=${encodeURIComponent(paging.cursors.after)}`;
    }
    this.latest = { at: Date.now(), list };
    return list;
  }

  /**
   * The list for sending this template: a recent one if that has it. Undefined when Meta refuses to tell, since
   * a token that may only send can still send a template.
   */
  async recent(name: string, language: string): Promise<Layout[] | undefined> {
    const { at = 0, list = [] } = this.latest ?? {};
    const hasIt = list.some((one) => one.name === name && one.language === language);
    if (hasIt && Date.now() < at + FRESH_MS) return list;
    return this.list().catch((error: unknown) => {
      if (error instanceof ChannelError && error.kind === 'refused') return undefined;
      throw error;
    });
  }

  /** How Meta files a template, such as `utility`. Undefined when it does not say. */
  async categoryOf(name = '', language = ''): Promise<string | undefined> {
    const list = name ? await this.recent(name, language) : undefined;
    return list?.find((one) => one.name === name && one.language === language)?.category;
  }
}

function layoutOf({ name, language, category, components }: z.infer<typeof listedSchema>): Layout {
  const [header, body, footer, menu] = ['HEADER', 'BODY', 'FOOTER', 'BUTTONS'].map((type) =>
    components.find((component) => component.type === type),
  );
  const buttons = menu?.buttons ?? [];
  const slots = [
    ...namesIn(header?.text).map((name) => ({ part: 'header' as const, name })),
    ...namesIn(body?.text).map((name) => ({ part: 'body' as const, name })),
    ...buttons.flatMap(({ url }, part) => namesIn(url).map((name) => ({ part, name }))),
  ];
  const quickReplies = buttons.flatMap(({ type }, index) => (type === 'QUICK_REPLY' ? index : []));
  const named = (part: Layout['slots'][number]['part'], written?: string): string | undefined =>
    written?.replace(PARAMETER, (_, name: string) => `{{${nameOf({ part, name })}}}`);

  return {
    name,
    language,
    category: category.toLowerCase(),
    text: lines(
      named('header', header?.text),
      named('body', body?.text),
      footer?.text,
      ...buttons.map(({ url }, part) => named(part, url)),
    ),
    parameters: slots.map(nameOf),
    buttons: quickReplies.map((index) => buttons[index]?.text ?? ''),
    needs: HEADERS.find((kind) => kind === header?.format?.toLowerCase()),
    slots,
    quickReplies,
  };
}

/** Numbered parameters go by their numbers, wherever they stand in the text. */
function namesIn(written = ''): string[] {
  const names = [...new Set(Array.from(written.matchAll(PARAMETER), ([, name = '']) => name))];
  return names.every(isNumber) ? names.sort((a, b) => Number(a) - Number(b)) : names;
}

const isNumber = (name: string): boolean => /^\d+$/.test(name);

/** Each part counts its parameters from 1, so those outside the body say whose they are. */
function nameOf({ part, name }: Layout['slots'][number]): string {
  if (part === 'body') return name;
  return part === 'header' ? `header_${name}` : `link_${part + 1}`;
}

/** A template that Meta will not describe is taken to have numbered parameters in its body, and the reply's buttons. */
export function assumedLayout({ name, language, parameters }: TemplateUse, { buttons }: Reply): Layout {
  const names = parameters.map((_, index) => String(index + 1));
  return {
    name,
    language,
    // A customer's opt-out is kept when in doubt.
    category: 'marketing',
    text: [`[${name}]`, ...names.map((number) => `{{${number}}}`)].join(' '),
    parameters: names,
    buttons,
    slots: names.map((name) => ({ part: 'body', name })),
    quickReplies: buttons.map((_, index) => index),
  };
}

/** The message that sends a template, and its text as the customer reads it. `header` is its file or location. */
export function fillTemplate(
  layout: Layout,
  parameters: string[],
  deliveryId: string,
  header?: object,
): { message: object; text: string } {
  // Meta refuses a line break, a tab or a run of spaces in a parameter.
  const values = parameters.map(oneLine);
  const valuesOf = (wanted: Layout['slots'][number]['part']): object[] =>
    layout.slots.flatMap(({ part, name }, index) =>
      part === wanted
        ? { type: 'text', text: values[index], parameter_name: isNumber(name) ? undefined : name }
        : [],
    );
  const button = (kind: string, place: number, parameters: object[]) => ({
    type: 'button',
    sub_type: kind,
    index: String(place),
    parameters,
  });

  const components = [
    { type: 'header', parameters: header ? [header] : valuesOf('header') },
    { type: 'body', parameters: valuesOf('body') },
    ...layout.slots.flatMap(({ part }) =>
      typeof part === 'number' ? button('url', part, valuesOf(part)) : [],
    ),
    ...layout.quickReplies.map((place, index) =>
      button('quick_reply', place, [{ type: 'payload', payload: buttonId({ deliveryId, index }) }]),
    ),
  ].filter(({ parameters }) => parameters.length > 0);

  return {
    message: {
      type: 'template',
      template: { name: layout.name, language: { code: layout.language }, components },
    },
    text: layout.text.replace(
      PARAMETER,
      (whole, name: string) => values[layout.parameters.indexOf(name)] ?? whole,
    ),
  };
}
