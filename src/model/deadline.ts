/**
 * Runs `work` with a signal that fires when `signal` does, or after `ms` with `expired()` as its reason, and
 * then rejects with that reason. Unlike `AbortSignal.any`, it leaves nothing attached to `signal`.
 */
export async function withDeadline<T>(
  signal: AbortSignal,
  ms: number,
  expired: () => Error,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();

  const inner = new AbortController();
  const forward = () => inner.abort(signal.reason);
  const timer = setTimeout(() => inner.abort(expired()), ms);
  signal.addEventListener('abort', forward);

  try {
    return await work(inner.signal);
  } catch (error) {
    inner.signal.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', forward);
  }
}

/** A duration in seconds, as text for an error message. */
export function seconds(ms: number): string {
  return `${Number((ms / 1000).toFixed(1))} s`;
}
