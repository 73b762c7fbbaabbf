import { afterEach, beforeEach, vi } from 'vitest';
import { telegramNetwork } from '../../../channels/telegram/network.js';
import { startTelegram } from '../../fakes/telegram.js';

// Each test of a file that imports this has its own fake Telegram, a bot on it, and a host that notes its calls.
export let telegram;
export let bot;
export let host;

beforeEach(async () => {
  telegram = await startTelegram();
  bot = telegram.addBot();
  bot.knows(5);
  host = {
    file: vi.fn(async () => null),
    accept: vi.fn(async () => {}),
    moveChat: vi.fn(async () => {}),
    report: vi.fn(),
    warn: vi.fn(),
  };
});
afterEach(() => telegram.close());

export function open(setup = {}) {
  const account = { id: String(bot.id), name: bot.username };
  const defaults = { account, secrets: { botToken: bot.token }, options: {}, webhook: null };
  return telegramNetwork({ apiRoot: telegram.url }).open({ ...defaults, ...setup }, host);
}
