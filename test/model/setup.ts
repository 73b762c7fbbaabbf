import { expect, onTestFinished } from 'vitest';
import { ModelError } from '../../src/engine/model.js';
import { ProviderClient } from '../../src/model/provider-client.js';
import { startProvider } from '../fakes/openai.js';

/** A fake provider for the length of the test, and a client of it that hardly pauses between tries. */
export async function connect({ dialect = undefined, serverKey = undefined, ...settings } = {}) {
  const provider = await startProvider({ dialect, apiKey: serverKey });
  onTestFinished(() => provider.close());

  const client = new ProviderClient({
    id: dialect ?? 'main',
    baseUrl: provider.url,
    apiKey: provider.apiKey,
    model: 'small',
    extraBody: {},
    ...settings,
    limits: { backoffMs: 1, ...settings.limits },
  });
  return { provider, client, sent: () => provider.requests.at(-1).body };
}

export const user = (text) => ({ role: 'user', text });
export const assistant = (text, calls = [], memo = undefined) => ({ role: 'assistant', text, calls, memo });
export const call = (id, name = 'look', args = '{}') => ({ id, name, arguments: args });
export const result = (callId, text = 'done') => ({ role: 'tool', callId, result: text });
export const tool = (name) => ({ name, description: 'Does a thing.', parameters: { type: 'object' } });

export const request = (fields = {}) => ({
  system: 'Be brief.',
  messages: [user('hi')],
  tools: [],
  signal: new AbortController().signal,
  ...fields,
});

/** The message of the `ModelError` that the promise must reject with. */
export async function failure(promise) {
  const error = await promise.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ModelError);
  return error.message;
}
