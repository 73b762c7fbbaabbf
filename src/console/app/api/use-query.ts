import { useEffect, useState } from 'react';
import { useStore } from '../state/store.js';
import { type ApiError, asApiError, CHANGES, type Operation, request, type Variables } from './client.js';

export interface Query<Data> {
  data: Data | undefined;
  error: ApiError | undefined;
  reload(): void;
}

interface Options {
  /** Milliseconds between one answer and the next request. */
  every?: number;
  /** Keeps the last answer on screen while new variables are asked about. */
  keep?: boolean;
}

/** With null for variables, nothing is asked. */
export function useQuery<Data>(
  operation: Operation<Data>,
  variables: Variables | null = {},
  { every, keep }: Options = {},
): Query<Data> {
  const key = JSON.stringify(variables);
  const changes = useStore(CHANGES);
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ key: string; data?: Data; error?: ApiError }>();

  // biome-ignore lint/correctness/useExhaustiveDependencies: a change or a new attempt is a reason to read again
  useEffect(() => {
    if (key === 'null') return;
    let live = true;
    let timer: number | undefined;
    const read = async (again: boolean): Promise<void> => {
      try {
        if (!(again && document.hidden)) {
          const data = await request(operation, JSON.parse(key));
          if (live) setState({ key, data });
        }
      } catch (error) {
        if (live)
          setState((last) => ({
            key,
            data: last?.key === key ? last.data : undefined,
            error: asApiError(error),
          }));
      }
      if (live && every) timer = setTimeout(read, every, true);
    };
    void read(false);
    return () => {
      live = false;
      clearTimeout(timer);
    };
  }, [operation, key, every, changes, attempt]);

  const shown = state?.key === key || (keep && variables) ? state : undefined;
  return { data: shown?.data, error: shown?.error, reload: () => setAttempt(attempt + 1) };
}

/** The value, once it has stopped changing. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 300);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
