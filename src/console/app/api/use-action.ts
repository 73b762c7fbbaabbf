import { useState } from 'react';
import { type ApiError, asApiError } from './client.js';

export interface Action {
  busy: boolean;
  error: ApiError | undefined;
  run(work: () => unknown): Promise<void>;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: ApiError }>({ busy: false });
  return {
    busy: state.busy,
    error: state.error,
    async run(work) {
      setState({ busy: true });
      try {
        await work();
        setState({ busy: false });
      } catch (error) {
        setState({ busy: false, error: asApiError(error) });
      }
    },
  };
}
