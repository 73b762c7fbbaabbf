import type { EntityManager } from '@mikro-orm/postgresql';
import type { Caller } from '../../core/access/caller.js';
import { Cipher } from '../../platform/cipher.js';
import type { Database } from '../../platform/database.js';
import { refusal } from '../../platform/errors.js';
import { pause } from '../../platform/waiting.js';

const MAX_KEY_LENGTH = 200;
const WAIT_MS = 20_000;
const LOOK_EVERY_MS = 200;

export interface KeyedRequest {
  /** The Idempotency-Key. */
  key: string;
  /** The token or the cookie that it came with. */
  credential: string;
  body: string;
}

interface Stored {
  request_print: string;
  state: 'running' | 'answered' | 'forgotten';
  sealed_answer: string | null;
  abandoned: boolean;
}

/**
 * Runs a request once for its key, in any process, and gives a repeat the first answer. An answer can hold a new
 * secret, so it is sealed under the request's own credential and key, neither of which is stored.
 */
export class Once {
  constructor(
    private readonly database: Database,
    private readonly cipher: Cipher,
  ) {}

  async run({ tenantId }: Caller, request: KeyedRequest, work: () => Promise<string>): Promise<string> {
    if (request.key.length > MAX_KEY_LENGTH) {
      throw refusal(
        'invalid_input',
        'request_key_too_long',
        'An Idempotency-Key has at most {maximum} characters.',
        {
          maximum: MAX_KEY_LENGTH,
        },
      );
    }
    const own = new Cipher(this.cipher.derive(JSON.stringify([tenantId, request.credential, request.key])));
    const [hash, print] = [own.derive('key'), own.derive(`body ${request.body}`)];
    const claimed = await this.database.query(
      'insert into request_keys (hash, tenant_id, request_print) values ($1, $2, $3) on conflict do nothing returning 1',
      [hash, tenantId, print],
    );
    if (claimed.length === 0) return this.firstAnswer(own, hash, print);

    const answer = await work();
    await this.database.retry(() =>
      this.database.query(
        "update request_keys set state = 'answered', sealed_answer = $2 where hash = $1 and state = 'running'",
        [hash, own.seal(answer, hash)],
      ),
    );
    return answer;
  }

  /** Drops a tenant's answers, since any may quote an erased contact. Their keys stay used. */
  async forget(em: EntityManager, tenantId: string): Promise<void> {
    await this.database.query(
      "update request_keys set state = 'forgotten', sealed_answer = null where tenant_id = $1 and state <> 'forgotten'",
      [tenantId],
      em,
    );
  }

  async sweep(): Promise<void> {
    await this.database.query("delete from request_keys where created_at < now() - interval '1 day'");
  }

  private async firstAnswer(own: Cipher, hash: string, print: string): Promise<string> {
    for (const until = performance.now() + WAIT_MS; performance.now() < until; await pause(LOOK_EVERY_MS)) {
      const [first] = await this.database.query<Stored>(
        `select request_print, state, sealed_answer, created_at < now() - interval '5 minutes' as abandoned
         from request_keys where hash = $1`,
        [hash],
      );
      if (first && first.request_print !== print)
        throw refusal('conflict', 'request_key_reused', 'This Idempotency-Key was used for another request.');
      const answer = first?.sealed_answer && own.open(first.sealed_answer, hash);
      if (answer) return answer;
      if (first?.state !== 'running' || first.abandoned) {
        throw refusal(
          'conflict',
          'request_answer_lost',
          'This was already received, and its answer is gone. See whether it was saved before sending it anew.',
        );
      }
    }
    throw refusal(
      'unavailable',
      'request_running',
      'This was already received, and has not finished. Try again in a moment.',
    );
  }
}
