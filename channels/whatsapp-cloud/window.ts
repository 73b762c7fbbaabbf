import { ChannelError, type ChannelHost } from '../../src/sdk/channel.js';
import type { Reply, TemplateUse } from '../../src/sdk/message.js';
import { checkTemplate } from '../../src/sdk/templates.js';
import { type Composed, composeTemplate, MAX_TEMPLATE_TEXT } from './compose.js';
import { marketingBar } from './marketing.js';
import { NOTE } from './notes.js';
import type { Settings } from './settings.js';
import { assumedLayout, type Layout, type Templates } from './templates.js';

/** A minute short of 24 hours, because Meta's clock started before the message was stored. */
export const WINDOW_MS = (24 * 60 - 1) * 60_000;

const IS_CLOSED = 'The customer has not written in the last 24 hours, so WhatsApp takes only a template.';
const NO_TEMPLATE = `${IS_CLOSED} Connect the number again with templateName and templateLanguage, name a template in the message, or wait until they write.`;
const TOO_LONG = `${IS_CLOSED} That holds at most ${MAX_TEMPLATE_TEXT} characters. Send a shorter message, or wait until they write.`;
const NO_FILES = `${IS_CLOSED} Send a template whose header holds the file or location, or wait until they write.`;

/** Meta's 24-hour window, and which template may go outside it. A refusal is a `ChannelError`. */
export class ServiceWindow {
  constructor(
    private readonly templates: Templates,
    private readonly settings: Settings,
    private readonly host: ChannelHost,
  ) {}

  /** Whether the reply can go as it is. `notes` holds the chat's `closedAt`, if it has one. */
  takes(chat: string, reply: Reply, heardAt: Date | null, notes: Record<string, string>): boolean {
    const openAfter = Math.max(Date.now() - WINDOW_MS, Number(notes[NOTE.closedAt(chat)] ?? 0));
    return !reply.template?.always && heardAt !== null && heardAt.getTime() > openAfter;
  }

  /** The template that a reply names. */
  async layoutOf(reply: Reply, use: TemplateUse): Promise<Layout> {
    const approved = await this.templates.recent(use.name, use.language);
    return approved ? checkTemplate(approved, use, reply) : assumedLayout(use, reply);
  }

  async checkMarketing(chat: string, { category }: Layout): Promise<void> {
    const bar = category === 'marketing' && (await marketingBar(this.host.store, chat));
    if (bar) throw new ChannelError('refused', bar);
  }

  /** A reply's words as the one parameter of the channel's own template. */
  async inOwnTemplate(chat: string, reply: Reply): Promise<Composed> {
    const { templateName, templateLanguage } = this.settings;
    if (reply.files?.length || reply.location) throw new ChannelError('refused', NO_FILES);
    if (!templateName || !templateLanguage) throw new ChannelError('refused', NO_TEMPLATE);
    const template = composeTemplate(reply, templateName, templateLanguage);
    if (!template) throw new ChannelError('refused', TOO_LONG);

    const bar = await marketingBar(this.host.store, chat);
    if (bar && (await this.templates.categoryOf(templateName, templateLanguage)) !== 'utility')
      throw new ChannelError('refused', bar);
    return template;
  }
}
