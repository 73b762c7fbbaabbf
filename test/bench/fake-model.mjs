import { serveJson } from './wire.mjs';
import { MODEL } from './workload.mjs';

const COMPLETION = {
  id: 'chatcmpl-bench',
  object: 'chat.completion',
  model: 'bench',
  choices: [{ index: 0, message: { role: 'assistant', content: MODEL.answer }, finish_reason: 'stop' }],
  usage: { prompt_tokens: 500, completion_tokens: 20, total_tokens: 520 },
};

/** A provider for one subject. It answers at once, unless `onRequest(body, answer)` is replaced. */
export async function startFakeModel(scope) {
  const model = { url: undefined, onRequest: (_body, answer) => answer() };
  model.url = await serveJson(scope, (_head, body, respond) =>
    model.onRequest(body, () => respond(COMPLETION)),
  );
  return model;
}
