import type { IncomingHttpHeaders } from 'node:http';
import type { Attachment, ExternalType, InboundMessage, Reply } from './message.js';
import type { Problem } from './problem.js';

/**
 * A service that carries messages, such as Telegram. Dedupe, order, retries and splitting belong to the
 * core: a network only translates.
 */
export interface Network {
  /** Stored with each channel, so it never changes. */
  readonly kind: string;
  readonly externalType: ExternalType;
  /** Whether its channels get a webhook URL, when the gateway has a public one. */
  readonly usesWebhook: boolean;
  /** What it can do, where that is not the default. The core asks this, and never which network it is. */
  readonly can?: Partial<Capabilities>;
  /**
   * What broadcasts may use of a new account's limits, with room left for replies. `perDay` counts the people who get a
   * template. Without it, its channels carry no broadcasts.
   */
  readonly bulk?: { perSecond: number; perDay?: number };
  /** Whether this address is a group's. Needed only where a group can itself be a message's sender. */
  isGroup?(address: string): boolean;
  /** Asks the service whose credentials these are. Throws a `ChannelError` if it cannot tell. */
  identify(secrets: Secrets): Promise<Account>;
  /**
   * Does what must happen only once at the service, each time an admin connects the account. Gives the secrets
   * to store. When it throws a `ChannelError`, nothing is saved.
   */
  prepare?(secrets: Secrets): Promise<Secrets>;
  /** Called in every process that needs the channel. It does no I/O. */
  open(setup: ChannelSetup, host: ChannelHost): Channel;
}

export interface Capabilities {
  /** `send` carries a reply to the customer. If not, their page is told to read the transcript. True by default. */
  push: boolean;
  /** The customer can watch a model's answer being written. False by default. */
  stream: boolean;
  /** An account can write to someone who has never written to it. True by default. */
  writeFirst: boolean;
  /** Replies can have files and a location. False by default. */
  files?: boolean;
  /** The service says when a reply was delivered and read. False by default. */
  receipts?: boolean;
  /** Its channels list `templates`, and send a reply's `template`. False by default. */
  templates?: boolean;
}

/** Credentials by name. They are stored encrypted, and must reach no log and no error's text. */
export type Secrets = Record<string, string>;

export interface Account {
  /** Permanent, and unique on the service: a bot's id. */
  id: string;
  /** What people call it: a bot's username. */
  name: string;
}

export interface ChannelSetup {
  account: Account;
  secrets: Secrets;
  /** What the admin chose when connecting, as JSON. */
  options: Record<string, unknown>;
  /** Null when the gateway has no public URL. The secret is the same in every process. */
  webhook: { url: string; secret: string } | null;
}

/** One account on a network. */
export interface Channel {
  /**
   * The service is reached over the connection that `listen` holds. The core then calls `send`, `typing` and
   * `detach` in that process only, wherever the reply was written.
   */
  readonly needsListener?: boolean;
  /** What the admin should know although the channel works. It is shown as the reason while it is connected. */
  readonly caveat?: string | Problem;
  /** For how long after a customer's message the service takes free text, if not for ever. No follow-up goes later. */
  readonly windowMs?: number;
  /** Whether this Markdown goes out as one message. The core splits a reply until each part does. */
  fits(text: string): boolean;
  /** Whether this reply's text and buttons can go with a file, as one message. If not, they follow it. */
  fitsCaption?(reply: Reply): boolean;
  /**
   * Sends one message, once, and never throws. The core decides when to try again. The reply has at most one
   * file, or else a location and no text. `deliveryId` is at most 56 ASCII characters, so a button can carry it.
   * A channel that waits for anything first asks `mayLeave` last: once that is false, another process may be sending.
   */
  send(chat: string, reply: Reply, deliveryId: string, mayLeave?: () => boolean): Promise<SendResult>;
  /**
   * Asked before staff's message is queued, in any process. Throws a `ChannelError` if it is already known that the
   * service would refuse it. Gives the words of the template, if that is what would go.
   */
  vet?(chat: string, reply: Reply): Promise<Pick<Reply, 'text' | 'buttons'> | undefined>;
  /** The account's approved templates. Called in any process. Throws a `ChannelError`. */
  templates?(): Promise<Template[]>;
  /** Shows that an answer is being written. Called every 4 s while a model works. Never throws. */
  typing?(chat: string): Promise<void>;
  /** Fetches an attachment that has a `ref`, in any process. Throws a `ChannelError`, also past `maxBytes`. */
  download?(attachment: Attachment, limits: DownloadLimits): Promise<Buffer>;
  /** Called for each request to the webhook URL. It returns 200 only once `host.accept` has resolved. */
  receive?(request: WebhookRequest): Promise<WebhookResponse>;
  /**
   * Tells the service where to deliver. Called on connecting and after each start of the gateway, by one
   * process at a time. Throws a `ChannelError`.
   */
  attach?(): Promise<void>;
  /**
   * Fetches messages until the signal fires, and reports its health. One process at a time runs it, after
   * `attach`. When it throws, the core shows the error on the channel, waits, and calls both again.
   */
  listen?(signal: AbortSignal): Promise<void>;
  /**
   * Asks the service whether messages can arrive and leave, and changes nothing. Called in any process, when an
   * admin tests the channel. Throws a `ChannelError` if they cannot, and may give a caveat if they can.
   */
  check?(): Promise<string | Problem | undefined>;
  /** Tells the service to stop delivering. Called on disconnecting. Throws a `ChannelError`. */
  detach?(): Promise<void>;
}

/** A message that the service has approved, and so takes at any time. */
export interface Template {
  name: string;
  language: string;
  /** `utility`, `marketing` or `authentication`. */
  category: string;
  /** Its header, body and footer, with each parameter as `{{name}}`. */
  text: string;
  /** The names of its parameters, in the order in which their values are given. */
  parameters: string[];
  /** The labels of its quick replies. */
  buttons: string[];
  /** What its header shows, which the reply must then have. */
  needs?: 'image' | 'video' | 'document' | 'location';
}

/** A file that a reply carries. */
export interface OutgoingFile {
  name: string;
  mimeType: string;
  bytes: Buffer;
}

/** How far a reply has come. Reports repeat, and come in any order, even before `send` has resolved. */
export interface Receipt {
  chat: string;
  serviceId: string;
  /** Where the channel still knows it. */
  deliveryId?: string;
  status: 'delivered' | 'read';
}

/** What the business sent to a chat from its own phone. */
export interface OwnerMessage {
  chat: string;
  dedupeKey: string;
  text: string;
  serviceId?: string;
}

export interface DownloadLimits {
  maxBytes: number;
  signal: AbortSignal;
}

/** What the core gives to a channel. Every promise rejects when the database is away. */
export interface ChannelHost {
  /**
   * Stores the messages, in this order. Acknowledge them to the service only after it resolves. Let a
   * rejection pass through, so that the service delivers them again.
   */
  accept(messages: InboundMessage[]): Promise<void>;
  /** The service gave a chat a new address. Its conversation follows. Safe to repeat. */
  moveChat(from: string, to: string): Promise<void>;
  /** The channel's health, for the admin. Cheap to repeat: only a change is stored. Never throws. */
  report(health: Health): void;
  /**
   * Logs a failure that the channel goes on from, so that its cause is not lost. Neither the message nor the error
   * may hold a secret or a customer's text. Cheap to repeat: a message is logged once in ten minutes. Never throws.
   */
  warn(message: string, error?: unknown): void;
  /**
   * These ids are one person's. Gives the one to use as their `sender` and `chat`: the one that the tenant
   * already knows them by, or else the first.
   */
  identify(ids: [string, ...string[]]): Promise<string>;
  /** Every id of the person who is known by this one, itself included. */
  aliasesOf(id: string): Promise<string[]>;
  /** When the customer last wrote to this account. */
  lastHeardFrom(chat: string): Promise<Date | null>;
  /** The owner answered from their own device, and so takes the conversation over. Safe to repeat. */
  ownerReplied(message: OwnerMessage): Promise<void>;
  /** The customer stopped or resumed offers with the service's own switch. Safe to repeat. */
  marketingChosen?(chat: string, choice: { stopped: boolean }): Promise<void>;
  /** The service took a reply, and says later that it failed. The admin can then retry it. Safe to repeat. */
  deliveryFailed(deliveryId: string, reason: string): Promise<void>;
  /** Stores how far replies have come. Safe to repeat. */
  receipts(receipts: Receipt[]): Promise<void>;
  /** One of a reply's `files`. Null when it has been deleted. */
  file(id: string): Promise<OutgoingFile | null>;
  readonly store: ChannelStore;
}

/** What a channel keeps for itself. It is encrypted, shared by all processes, and deleted on disconnecting. */
export interface ChannelStore {
  /** Keys that have no value are left out. */
  get(keys: string[]): Promise<Record<string, string>>;
  /**
   * All or nothing. Null deletes a key. A value that is `about` a person, by any of their ids, is deleted when
   * that contact is erased. Give one id for all the values, or one for each key.
   */
  set(values: Record<string, string | null>, about?: string | Record<string, string>): Promise<void>;
  clear(): Promise<void>;
}

/** Why something failed, for the admin. With `problem`, whose message is the reason, the console can translate it. */
export interface Cause {
  reason: string;
  problem?: Problem;
}

/** Whether a channel works, as it reports to the core. */
export type Health =
  /** With `name`, the account has learned what it is called. */
  | { state: 'connected'; name?: string }
  /** The admin must scan the QR code, or type the code, on the account's phone. */
  | { state: 'pairing'; qr?: string; code?: string }
  | ({ state: 'error' } & Cause);

export type SendResult =
  | {
      outcome: 'sent';
      /** The service's id of the message, unique in its chat. */
      serviceId?: string;
      /** What the customer sees, when the reply's `template` went. The reply's other parts are then not sent. */
      asTemplate?: { text: string; buttons: string[] };
    }
  /** It may work later. `afterMs` is the service's own figure, where it gave one. */
  | ({ outcome: 'retry'; afterMs?: number } & Cause)
  /** Trying again cannot help: the customer blocked the bot, say. */
  | ({ outcome: 'failed' } & Cause);

export interface WebhookRequest {
  method: string;
  query: Record<string, unknown>;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface WebhookResponse {
  status: number;
  /** Sent as plain text. */
  body?: string;
}

/** A call to a service failed. The message is shown to the admin: it names the cause, says what to do and holds no secret. */
export class ChannelError extends Error {
  readonly problem: Problem;

  constructor(
    /** `refused`: the service answered no. `unreachable`: it gave no usable answer. */
    readonly kind: 'refused' | 'unreachable',
    cause: string | Problem,
    /** How long the service asked to be left alone. */
    readonly retryAfterMs?: number,
  ) {
    const problem =
      typeof cause === 'string' ? { code: 'channel_failed', params: {}, message: cause } : cause;
    super(problem.message);
    this.problem = problem;
  }
}
