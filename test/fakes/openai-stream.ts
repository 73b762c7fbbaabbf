import type { ServerResponse } from 'node:http';

/**
 * To hold a stream half way, answer with `hold`. The text up to the end of `after` goes out as one chunk, and the
 * rest once `until` resolves. If `until` rejects, the connection is cut there.
 *
 *     provider.answer(() => ({ text: 'Hola, Ana', hold: { after: 'Hola,', until: released } }));
 *
 * Turno shows nothing early from a model that it does not know yet, since untagged text may be reasoning. So let the
 * model give one whole answer first, or start the text with `<think></think>`, or name the model `gpt-4o`.
 */
export interface Hold {
  after: string;
  until: Promise<unknown>;
}

const inWords = (text: string): string[] => text.match(/\s*\S+|\s+/g) ?? [];

/** What the `filler` dialect puts in each field of a message or a delta that it does not use. */
export const FILLERS = {
  content: '',
  refusal: '',
  reasoning_content: '',
  reasoning_details: [],
  function_call: { name: '', arguments: '' },
  tool_calls: [{ index: 0, id: '', type: 'function', function: { name: '', arguments: '' } }],
};

export const event = (data: unknown) => `data: ${JSON.stringify(data)}\n\n`;

/** A whole completion as the chunks of a stream. Mistral and Gemini give calls no index. */
export function chunksOf(completion, { dialect = 'openai', withUsage = true, cut = inWords } = {}) {
  const { model, choices, usage } = completion;
  const [{ message, finish_reason }] = choices;
  const deltas = [
    { role: 'assistant', content: '' },
    ...cut(message.reasoning_content ?? '').map((piece) => ({ reasoning_content: piece })),
    ...(message.reasoning_details ?? [])
      .flatMap(({ text, signature, ...block }) =>
        text ? [...cut(text).map((piece) => ({ ...block, text: piece })), { ...block, signature }] : [block],
      )
      .map((piece) => ({ reasoning_details: [piece] })),
    ...cut(message.content ?? '').map((piece) => ({ content: piece })),
    ...(message.tool_calls ?? []).flatMap(({ id, type, function: call, extra_content }, position) => {
      const index = ['mistral', 'gemini'].includes(dialect) ? undefined : position;
      return [
        { id, type, function: { name: call.name, arguments: '' } },
        ...cut(call.arguments).map((piece) => ({ function: { arguments: piece } })),
        ...(extra_content ? [{ extra_content }] : []),
      ].map((delta) => ({ tool_calls: [{ index, ...delta }] }));
    }),
  ].map((delta) => (dialect === 'filler' ? { ...FILLERS, ...delta } : delta));
  const last = { model, choices: [{ index: 0, delta: {}, finish_reason }] };
  const ending =
    dialect === 'groq'
      ? [{ ...last, x_groq: { usage } }]
      : [last, ...(withUsage ? [{ model, choices: [], usage }] : [])];
  return [
    ...deltas.map((delta) => ({ model, choices: [{ index: 0, delta, finish_reason: null }], usage: null })),
    ...ending,
  ];
}

export async function sendStream(response: ServerResponse, completion, options, hold?: Hold) {
  const content = completion.choices[0].message.content ?? '';
  const end = hold ? content.indexOf(hold.after) + hold.after.length : 0;
  const head = content.slice(0, end);
  const cut = (text) => (hold && text === content ? [head, ...inWords(text.slice(end))] : inWords(text));
  let waiting = hold?.until;

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const chunk of chunksOf(completion, { ...options, cut })) {
    response.write(event(chunk));
    if (!waiting || chunk.choices[0]?.delta.content !== head) continue;
    await waiting.catch(() => response.destroy());
    waiting = undefined;
  }
  response.end('data: [DONE]\n\n');
}
