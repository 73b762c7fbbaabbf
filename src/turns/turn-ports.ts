import type { Tool } from '../core/agents/tool.js';
import { specsOf } from '../core/agents/tool-call.js';
import type { Toolbox } from '../core/agents/toolbox.js';
import type { ChannelRegistry } from '../core/channels/registry.js';
import type { ConversationEvents } from '../core/conversations/conversation-events.js';
import type { TurnHooks, TurnParties } from '../core/conversations/turn-hooks.js';
import type { ModelSource } from '../core/providers/model-source.js';
import type { PastTurn } from '../engine/history.js';
import type { Image, ToolSpec } from '../engine/model.js';
import { onlyAgrees } from '../engine/short-words.js';
import { refusedCall, type ToolRequest, type ToolStep, type TranscriptStep } from '../engine/steps.js';
import { spokenLanguage } from '../engine/texts.js';
import { languagesOf, type ModelAccess, type Ports, type Turn } from '../engine/turn-types.js';
import type { Batched } from '../platform/batch.js';
import type { Stopwatch } from '../platform/stopwatch.js';
import type { Attachment } from '../sdk/message.js';
import type { Journal, Retry } from './journal.js';
import type { Media, MediaRequest } from './media.js';
import type { HistoryReader } from './sql/load-history.js';
import type { WaitingMessage, Work } from './sql/load-work.js';

const TYPING_EVERY_MS = 4000;
const DRAFT_EVERY_MS = 60;
/** How often a turn that is nearly out of time looks whether its clock runs again. */
const STOPPED_CLOCK_MS = 50;

/** The services that every turn's ports draw on. */
export interface PortSources {
  models: ModelSource;
  toolbox: Toolbox;
  hooks: TurnHooks[];
  media: Media;
  events: ConversationEvents;
  registry: ChannelRegistry;
  loadHistory: Batched<HistoryReader, PastTurn[]>;
}

/** The turn that a set of ports serves. */
export interface TurnContext {
  work: Work;
  message: WaitingMessage;
  turn: Turn;
  parties: TurnParties;
  version: number;
  journal: Journal;
  retry: Retry;
  clock: Stopwatch;
  limitMs: number;
}

/**
 * What the engine can do to the outside in one turn: models, tools, history and media. Each is set up when first asked
 * for, so a rule's turn pays for none.
 */
export class TurnPorts implements Ports {
  private access: Promise<ModelAccess> | undefined;
  private past: Promise<PastTurn[]> | undefined;
  private known: Promise<string[]> | undefined;
  private idle: Promise<string[]> | undefined;
  private seen: Promise<Image[]> | undefined;
  private unfollow: (() => void) | undefined;
  private draftAt = 0;
  private draftTimer: NodeJS.Timeout | undefined;
  private limit: AbortController | undefined;
  private limitTimer: NodeJS.Timeout | undefined;
  private typingTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly sources: PortSources,
    private readonly context: TurnContext,
  ) {}

  get signal(): AbortSignal {
    if (!this.limit) {
      const limit = new AbortController();
      this.limit = limit;
      this.abortWhenDue(limit);
      // The takeover has fenced this turn out. Stopping it only saves the wait and the tokens.
      this.unfollow = this.sources.events.follow(
        this.context.work.conversationId,
        ({ type }) => type === 'taken' && limit.abort(),
      );
    }
    return this.limit.signal;
  }

  now(): Date {
    return new Date();
  }

  model(): Promise<ModelAccess> {
    const {
      work,
      message,
      parties: { config },
    } = this.context;
    const asker = { tenantId: work.tenantId, revision: work.tenantRevision, contactId: message.contactId };
    this.access ??= this.context
      .retry(() => this.sources.models.access(asker, config))
      .then(async (access) => {
        if (!access.model) return access;
        // A draft would show the customer what a guard may yet hold back.
        const guarded = config.check_claims || config.confirm_writes;
        const streams =
          !guarded &&
          (await this.context.retry(() => this.sources.registry.can(message.channelId, 'stream')));
        return {
          failing: access.failing,
          model: {
            complete: (request) => {
              this.showTyping();
              const onText = streams && !request.unseen ? (text: string) => this.showDraft(text) : undefined;
              return access.model.complete({ ...request, onText });
            },
          },
        };
      });
    return this.access;
  }

  history(): Promise<PastTurn[]> {
    const { work, parties, message } = this.context;
    // A follow-up has the number of the last message, which is history by now.
    const seq = message.timeoutId ? message.seq + 1 : message.seq;
    this.past ??=
      work.session?.id === parties.sessionId || message.noticeSeq !== null
        ? this.context.retry(() => this.sources.loadHistory({ ...parties, seq }, work.tenantId))
        : Promise.resolve([]);
    return this.past;
  }

  background(): Promise<string[]> {
    const { retry, parties } = this.context;
    this.known ??= Promise.all(
      this.sources.hooks.map(async (hook) => (await retry(async () => hook.background?.(parties))) ?? ''),
    );
    return this.known;
  }

  async tools(): Promise<ToolSpec[]> {
    return specsOf(await this.ownTools(), this.context.work.audience === 'staff');
  }

  idleTools(): Promise<string[]> {
    const { retry, work, parties } = this.context;
    this.idle ??= retry(() =>
      this.sources.toolbox.idle(work.tenantId, parties.config, work.audience === 'staff'),
    );
    return this.idle;
  }

  async runTool(request: ToolRequest, options?: { proposing: boolean }): Promise<ToolStep> {
    const { work, message, turn, journal } = this.context;
    const tool = (await this.ownTools()).find(({ name }) => name === request.name);
    if (!tool) return refusedCall(request, 'This tool is not available.');
    const byModel = request.callId !== undefined;
    const step = await journal.run(tool, request, {
      ...options,
      tenantId: work.tenantId,
      agentId: work.agentId,
      contactId: message.contactId,
      conversationId: work.conversationId,
      channelId: message.channelId,
      timezone: turn.agent.config.timezone,
      staff: work.audience === 'staff',
      acknowledgesNotice:
        byModel &&
        message.noticeSeq === message.seq - 1 &&
        (message.pressedButton || onlyAgrees(turn.message.text)),
      earlierCalls: byModel ? turn.trace.soFar.filter((step) => step.type === 'tool') : [],
      language: spokenLanguage(languagesOf(turn)),
      idempotencyKey: `${message.id}:${turn.trace.steps.length}`,
      signal: this.signal,
    });
    // A write changes what the model is told of the customer, and may give an entity its first record.
    if (step.receipt) this.known = this.idle = undefined;
    return step;
  }

  transcribe(attachment: Attachment): Promise<TranscriptStep> {
    this.showTyping();
    return this.context.retry(() => this.sources.media.transcribe(attachment, this.mediaRequest()));
  }

  images(): Promise<Image[]> {
    const images = this.context.turn.message.attachments.filter(({ kind }) => kind === 'image');
    this.seen ??=
      images.length > 0
        ? this.context.retry(() => this.sources.media.images(images, this.mediaRequest()))
        : Promise.resolve([]);
    return this.seen;
  }

  close(): void {
    this.unfollow?.();
    clearTimeout(this.limitTimer);
    clearTimeout(this.draftTimer);
    clearInterval(this.typingTimer);
  }

  private ownTools(): Promise<Tool[]> {
    const {
      work,
      parties: { config },
      version,
    } = this.context;
    return this.context.retry(() => this.sources.toolbox.ofVersion({ ...work, config, version }));
  }

  private abortWhenDue(limit: AbortController): void {
    const leftMs = this.context.limitMs - this.context.clock.runningMs;
    if (leftMs <= 0) limit.abort();
    else this.limitTimer = setTimeout(() => this.abortWhenDue(limit), Math.max(leftMs, STOPPED_CLOCK_MS));
  }

  private mediaRequest(): MediaRequest {
    const { work, message } = this.context;
    return {
      tenantId: work.tenantId,
      contactId: message.contactId,
      channelId: message.channelId,
      signal: this.signal,
    };
  }

  /** Each draft holds the whole text so far, so those that are skipped or lost cost nothing. */
  private showDraft(text: string): void {
    clearTimeout(this.draftTimer);
    if (this.signal.aborted) return;
    const earlyByMs = text ? this.draftAt + DRAFT_EVERY_MS - performance.now() : 0;
    if (earlyByMs > 0) {
      this.draftTimer = setTimeout(() => this.showDraft(text), earlyByMs);
      return;
    }
    this.draftAt = text ? performance.now() : 0;
    const { work, message } = this.context;
    this.sources.events.announce(work.conversationId, { type: 'draft', messageId: message.id, text });
  }

  private showTyping(): void {
    const { work, message } = this.context;
    const { channelId } = message;
    if (!channelId || this.typingTimer) return;
    const show = (): void => {
      this.sources.registry
        .find(channelId)
        .then((channel) => channel?.adapter?.typing?.(work.chat))
        // The sign is a courtesy, and a channel that fails shows when the reply is sent.
        .catch(() => {});
    };
    show();
    this.typingTimer = setInterval(show, TYPING_EVERY_MS);
  }
}
