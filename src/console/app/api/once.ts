/** After this long, the same save is taken to be meant again. */
const RETRY_MS = 600_000;

/** For each mutation, its latest sending, while that has had no answer. */
const UNANSWERED = new Map<string, { variables: string; key: string; at: number }>();

/** A new Idempotency-Key. `randomUUID` is missing on a page that is served without HTTPS. */
export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

/** Sends a mutation with an Idempotency-Key, which stays the same until the gateway has answered it. */
export async function sendOnce<Data>(
  mutation: string,
  values: unknown,
  send: (key: string) => Promise<Data>,
  unanswered: (error: unknown) => boolean,
): Promise<Data> {
  const variables = JSON.stringify(values);
  const last = UNANSWERED.get(mutation);
  const isRepeat = last?.variables === variables && Date.now() - last.at < RETRY_MS;
  const key = isRepeat ? last.key : randomKey();
  UNANSWERED.set(mutation, { variables, key, at: Date.now() });
  const answered = (): void => {
    if (UNANSWERED.get(mutation)?.key === key) UNANSWERED.delete(mutation);
  };
  try {
    const data = await send(key);
    answered();
    return data;
  } catch (error) {
    if (!unanswered(error)) answered();
    throw error;
  }
}
