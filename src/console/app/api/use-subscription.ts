import { useEffect, useEffectEvent, useState } from 'react';
import {
  type ApiError,
  asApiError,
  dataOf,
  type Operation,
  postOperation,
  type Variables,
} from './client.js';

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

/** The gateway ends streams now and then, so this opens it again. It returns what is keeping it closed. */
export function useSubscription<Data>(
  operation: Operation<Data>,
  variables: Variables,
  onData: (data: Data) => void,
): ApiError | undefined {
  const key = JSON.stringify(variables);
  const [error, setError] = useState<ApiError>();
  const receive = useEffectEvent(onData);
  useEffect(() => {
    const stop = new AbortController();
    let timer: number | undefined;
    const open = async (): Promise<void> => {
      try {
        const response = await postOperation(operation, JSON.parse(key), 'text/event-stream', stop.signal);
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
