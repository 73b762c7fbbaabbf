import type { Reply } from '../../sdk/message.js';
import { callTool, nodeText, type OwnText } from '../dialogue-means.js';
import { endIfHandedOff, HANDOFF_TOOL } from '../handoff.js';
import { type Answer, findItems } from '../lookup/look-up.js';
import type { Found } from '../lookup/rank.js';
import { spokenLanguage } from '../texts.js';
import { languagesOf, type Ports, type Turn } from '../turn-types.js';
import type { Cart, ShopMemory } from './state.js';
import { SHOP_MENU, SHOP_TEXTS, type ShopButton, type ShopText } from './texts.js';

type OwnTexts = Partial<Record<ShopText, OwnText>>;

/** What the shop node works with in one turn: its state, its words and the tools. */
export class Counter {
  readonly memory: ShopMemory;
  /** Set when no order is left open. `other`: the message goes to another node. */
  outcome: 'ordered' | 'other' | 'none' | undefined;
  private paragraphs: string[] = [];
  /** The turn's searches, since several steps ask about the same words. */
  private readonly searches = new Map<string, Found | undefined>();
  private files: string[] | undefined;

  constructor(
    readonly turn: Turn,
    readonly ports: Ports,
    readonly place: { cart?: Cart },
    private readonly texts: OwnTexts,
  ) {
    turn.flow.shop ??= {};
    this.memory = turn.flow.shop;
  }

  text(name: ShopText, fields: object = {}, language = spokenLanguage(languagesOf(this.turn))): string {
    return nodeText(this.turn, { own: this.texts, builtIn: SHOP_TEXTS }, { name, fields, language });
  }

  /** Adds a paragraph to the turn's one reply. */
  say(name: ShopText, fields?: object): void {
    this.paragraphs.push(this.text(name, fields));
  }

  quote({ text, items, files }: Answer): void {
    this.paragraphs.push(text);
    this.files = files ?? this.files;
    if (items.length > 0) this.memory.shown = items;
  }

  /** Asks about the order, and waits. `labels` are the first buttons. */
  ask(
    cart: Cart,
    about: NonNullable<Cart['question']>['about'],
    text: string,
    buttons: ShopButton[],
    labels: string[] = [],
  ): void {
    cart.question = { about, reply: { text, buttons: [...labels, ...this.labels([...buttons, 'back'])] } };
    this.place.cart = cart;
    this.repeat(cart);
  }

  /** Asks the open question again. After two failures in a row, a person is among its buttons. */
  repeat({ question, failures = 0 }: Cart): void {
    if (!question) return;
    const buttons = [...question.reply.buttons, ...this.labels(failures >= 2 ? ['person'] : [])];
    this.send({ ...question.reply, buttons });
  }

  /** Tells a customer who fell silent that their order is still open, and asks its question again. */
  remind(cart: Cart): void {
    this.turn.message.language = this.memory.language ?? this.turn.message.language;
    this.say('still_open');
    this.repeat(cart);
  }

  /** Answers, with no order left open. */
  finish(name?: ShopText, buttons: readonly ShopButton[] = SHOP_MENU, labels: string[] = []): void {
    if (name) this.say(name);
    this.place.cart = undefined;
    this.outcome ??= 'none';
    const values =
      labels.length === 0 && buttons === SHOP_MENU && this.offered(buttons).map((one) => `menu:${one}`);
    this.send({ text: '', buttons: [...labels, ...this.labels(buttons)], ...(values && { values }) });
  }

  /** Passes the conversation to a person, which ends the turn. */
  async handOver(reason: string): Promise<void> {
    this.place.cart = undefined;
    if (this.turn.agent.config.handoff_enabled)
      endIfHandedOff(await callTool(this, HANDOFF_TOOL, { reason }));
    this.finish('no_person');
  }

  async products(text: string): Promise<Found | undefined> {
    const found = this.searches.get(text) ?? (await findItems(this, text, 'products'));
    this.searches.set(text, found);
    this.memory.money = found?.money ?? this.memory.money;
    return found;
  }

  private offered(buttons: readonly ShopButton[]): ShopButton[] {
    return buttons.filter((button) => button !== 'person' || this.turn.agent.config.handoff_enabled);
  }

  private labels(buttons: readonly ShopButton[]): string[] {
    return this.offered(buttons).map((button) => this.text(`button_${button}`));
  }

  private send(reply: Reply): void {
    const text = [...this.paragraphs, reply.text].filter(Boolean).join('\n\n');
    this.turn.replies.push({ ...reply, text, ...(this.files && { files: this.files }) });
    this.paragraphs = [];
  }
}
