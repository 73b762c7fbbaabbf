import { randomUUID } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import type { Cipher } from '../../platform/cipher.js';
import { codeOf } from '../../platform/errors.js';
import { readAtMost } from '../../sdk/download.js';
import type { Finding } from './findings.js';

const LIMIT_MS = 10_000;
/** Under `/webhooks`, since a proxy may pass on nothing else. */
const PATH = '/webhooks/doctor';

/** Only a process with this gateway's secret key can give it, so another Turno at that address is noticed. */
function proofOf(cipher: Cipher, challenge: string): string {
  return cipher.derive(`public-url:${challenge}`);
}

/** Adds the route by which the doctor knows that the public URL leads to this gateway. */
export function registerProof(server: FastifyInstance, cipher: Cipher): void {
  server.post<{ Params: { challenge: string } }>(`${PATH}/:challenge`, async ({ params }) =>
    proofOf(cipher, params.challenge),
  );
}

/** Calls the public URL as Telegram and Meta do: with a POST, and following no redirect. */
export async function publicUrlFinding(publicUrl: string | null, cipher: Cipher): Promise<Finding> {
  const finding = (status: Finding['status'], message: string): Finding => ({
    check: 'public_url',
    status,
    message,
  });
  if (!publicUrl) {
    return finding(
      'warning',
      "None. Telegram polls without one, but WhatsApp's Cloud API needs it. Set TURNO_PUBLIC_URL to this gateway's https address.",
    );
  }
  const { origin, pathname, protocol } = new URL(publicUrl);
  const shown = origin + pathname.replace(/\/$/, '');
  const fault = await faultOf(publicUrl, cipher);
  if (fault) {
    return finding(
      'failed',
      `${shown} ${fault}. Correct TURNO_PUBLIC_URL, or the DNS, certificate or proxy that should lead from it to this gateway.`,
    );
  }
  return protocol === 'https:'
    ? finding('ok', `${shown} reaches this gateway`)
    : finding(
        'warning',
        `${shown} reaches this gateway, but Telegram and Meta call only https. Put a proxy with a certificate in front, and set TURNO_PUBLIC_URL to it.`,
      );
}

async function faultOf(publicUrl: string, cipher: Cipher): Promise<string | null> {
  const challenge = randomUUID();
  const signal = AbortSignal.timeout(LIMIT_MS);
  try {
    const { status, body } = await fetch(`${publicUrl}${PATH}/${challenge}`, {
      method: 'POST',
      redirect: 'manual',
      signal,
    });
    const bytes = await readAtMost(body, 1024);
    if (bytes && new TextDecoder().decode(bytes) === proofOf(cipher, challenge)) return null;
    if (status >= 300 && status < 400) return 'redirects, which a webhook does not follow';
    return status === 200
      ? 'is answered by another server'
      : `answers with HTTP ${status}, and not as this gateway does`;
  } catch (error) {
    if (signal.aborted) return `gave no answer in ${LIMIT_MS / 1000} s`;
    // The code alone, since a message may quote the URL with its password.
    return `cannot be reached from the gateway (${codeOf(error instanceof Error ? error.cause : error) ?? 'the request was not made'})`;
  }
}
