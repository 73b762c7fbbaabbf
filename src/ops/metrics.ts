import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { type Caller, requireRole } from '../core/access/caller.js';
import { Channel } from '../core/channels/entities.js';
import { countTokens } from '../engine/steps.js';
import type { Database } from '../platform/database.js';
import type { FinishedTurn } from '../turns/sql/commit.js';
import { measureBacklog } from '../turns/sql/sweep.js';

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];

/** What `/metrics` shows. Counters and histograms are this process's own; gauges come from the database, and cover all. */
export class Metrics {
  readonly contentType = Registry.PROMETHEUS_CONTENT_TYPE;
  private readonly registry = new Registry();
  private readonly registers = [this.registry];

  private readonly turns = new Counter({
    name: 'turno_turns_total',
    help: 'Turns committed.',
    labelNames: ['path', 'status'],
    registers: this.registers,
  });
  private readonly tokens = new Counter({
    name: 'turno_tokens_total',
    help: 'Model tokens used.',
    labelNames: ['direction'],
    registers: this.registers,
  });
  private readonly latency = new Histogram({
    name: 'turno_turn_latency_seconds',
    help: 'Time from accepting a message to committing its turn.',
    labelNames: ['path'],
    buckets: SECONDS,
    registers: this.registers,
  });

  constructor(private readonly database: Database) {
    collectDefaultMetrics({ register: this.registry });
  }

  count({ outcome: { path, status }, message, steps }: FinishedTurn): void {
    const { input, output } = countTokens(steps);
    this.turns.inc({ path, status });
    this.latency.observe({ path }, Math.max(0, Date.now() - Date.parse(message.acceptedAt)) / 1000);
    if (input + output === 0) return;
    this.tokens.inc({ direction: 'input' }, input);
    this.tokens.inc({ direction: 'output' }, output);
  }

  async render(caller: Caller): Promise<string> {
    requireRole(caller, 'root');
    const now = new Registry();
    const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
      new Gauge({ name, help, labelNames, registers: [now] });

    const backlog = await measureBacklog(this.database);
    gauge('turno_queue_depth', 'Messages whose turn has not ended.').set(backlog.waitingMessages);
    gauge('turno_oldest_waiting_message_seconds', 'The age of the oldest of them.').set(
      backlog.oldestWaitSeconds,
    );
    gauge('turno_waiting_replies', 'Replies that have not left yet.').set(backlog.waitingReplies);
    gauge('turno_failed_replies', 'Replies that could not be delivered.').set(backlog.failedReplies);
    gauge('turno_failed_jobs', 'Jobs whose last attempt failed.').set(backlog.failedJobs);

    const up = gauge('turno_channel_up', '1 when the channel is connected and healthy.', [
      'channel',
      'kind',
      'name',
    ]);
    const channels = await this.database.em().find(Channel, { state: { $ne: 'disconnected' } });
    for (const { id, kind, name, state } of channels)
      up.set({ channel: id, kind, name }, Number(state === 'connected'));
    return Registry.merge([this.registry, now]).metrics();
  }
}
