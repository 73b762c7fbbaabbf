import { getEventListeners } from 'node:events';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { fallbackChain } from '../../src/model/fallback-chain.js';
import { hang } from '../fakes/openai.js';
import { connect, failure, request } from './setup.js';

async function link(name, responder) {
  const { client, provider } = await connect();
  provider.answer(responder);
  return { name, model: client, requests: provider.requests };
}

const refusing = (error) => () => ({ status: 400, error });

describe('a fallback chain', () => {
  it('asks nobody else when the first model answers', async () => {
    const [main, spare] = [await link('main', () => 'One'), await link('spare', () => 'Two')];
    const asked = request();

    const reply = await fallbackChain([main, spare]).complete(asked);

    expect([reply.text, reply.warning]).toEqual(['One', undefined]);
    expect(spare.requests).toEqual([]);
    expect(getEventListeners(asked.signal, 'abort')).toEqual([]);
  });

  it("names each failure in the warning, beside the reply's own", async () => {
    const chain = fallbackChain([
      await link('a', refusing('Broken')),
      await link('b', refusing('Retired')),
      await link('c', () => ({ text: 'Half', finish: 'length' })),
    ]);
    expect(await chain.complete(request())).toMatchObject({
      text: 'Half',
      warning: expect.stringMatching(
        /^a failed: .*Broken \| b failed: .*Retired \| c answered, but .*cut off/,
      ),
    });
  });

  it('names them all when all fail', async () => {
    const chain = fallbackChain([await link('a', refusing('Broken')), await link('b', refusing('Retired'))]);
    expect(await failure(chain.complete(request()))).toMatch(/^a failed: .*Broken \| b failed: .*Retired$/);
  });

  it('says so when it is empty', async () => {
    expect(await failure(fallbackChain([]).complete(request()))).toContain('no model provider');
  });

  it('moves on from a provider that hangs', async () => {
    const chain = fallbackChain([await link('main', hang), await link('spare', () => 'Two')], 100);
    expect((await chain.complete(request())).warning).toBe(
      'main failed: it gave no answer in 0.1 s | spare answered',
    );
  });

  it.each([1, 2, 5])('reaches the last model with 20 s of a turn left when %i hang', async (count) => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const complete = ({ signal }) =>
      new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    const last = vi.fn(async () => ({ text: 'Here' }));
    const hanging = Array(count).fill({ name: 'slow', model: { complete } });

    fallbackChain([...hanging, { name: 'last', model: { complete: last } }]).complete(request());
    await vi.advanceTimersByTimeAsync(40_000);

    expect(last).toHaveBeenCalledOnce();
  });

  it('stays with the fallback for the rest of a turn, and starts over in the next', async () => {
    const main = await link('main', refusing('Broken'));
    const chain = fallbackChain([main, await link('spare', () => 'Two')]);
    const turn = request();

    await chain.complete(turn);
    await chain.complete(turn);
    expect(main.requests).toHaveLength(1);

    await chain.complete(request());
    expect(main.requests).toHaveLength(2);
  });

  it('stops when the signal fires', async () => {
    const turn = new AbortController();
    const main = await link('main', () => {
      turn.abort();
      return hang();
    });
    const complete = vi.fn();
    const chain = fallbackChain([main, { name: 'spare', model: { complete } }]);

    const error = await chain.complete(request({ signal: turn.signal })).catch((thrown) => thrown);

    expect(error).toBe(turn.signal.reason);
    expect(complete).not.toHaveBeenCalled();
  });

  it('does not hide a bug behind a fallback', async () => {
    const bug = new TypeError('a bug');
    const broken = { name: 'main', model: { complete: () => Promise.reject(bug) } };
    const chain = fallbackChain([broken, await link('spare', () => 'Two')]);
    await expect(chain.complete(request())).rejects.toBe(bug);
  });
});
