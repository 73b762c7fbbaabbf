import { useEffect, useEffectEvent, useState } from 'react';
import { asApiError, dataOf, postOperation } from './client.js';
import type { Operation } from './graphql.js';

const REOPEN_MS = 1500;

async function readEvents<Data>(response: Response, receive: (data: Data) => void): Promise<void> {
  if (!response.body || !response.headers.get('content-type')?.includes('event-stream'))
    return receive(dataOf(await response.json()));
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) if (line.startsWith('data: {')) receive(dataOf(JSON.parse(line.slice(6))));
  }
}

/** Calls `onData` with each event, and reopens a stream that ends. It returns the error while closed. */
export function useSubscription<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  onData: (data: Data) => void,
): Error | undefined {
  const key = JSON.stringify(variables);
  const [error, setError] = useState<Error>();
  const receive = useEffectEvent(onData);
  useEffect(() => {
    const stop = new AbortController();
    let timer: number | undefined;
    const open = async (): Promise<void> => {
      try {
        const response = await postOperation(operation, JSON.parse(key), {
          accept: 'text/event-stream',
          signal: stop.signal,
        });
        await readEvents<Data>(response, (data) => {
          setError(undefined);
          receive(data);
        });
      } catch (cause) {
        if (!stop.signal.aborted) setError(asApiError(cause));
      }
      if (!stop.signal.aborted) timer = setTimeout(open, REOPEN_MS);
    };
    void open();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [operation, key]);
  return error;
}
