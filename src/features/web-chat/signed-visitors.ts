import { createHmac, timingSafeEqual } from 'node:crypto';
import { defineEntity } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { contactInput } from '../../core/contacts/contact-input.js';
import { readPhone } from '../../engine/phone.js';
import type { SealedColumn } from '../../platform/cipher.js';
import { refusal, type TurnoError } from '../../platform/errors.js';
import { checkInput } from '../../platform/input.js';

/** A token cannot be taken back but by replacing the secret, so none may last longer. */
const MAX_DAYS = 7;
const SIGNED_BEARER = /^Bearer (([\w-]{1,200})\.([\w-]{1,2000}))\.([\w-]{43})$/i;

/** The secret with which an agent's site signs its visitors. */
export const SigningSecret = defineEntity({
  name: 'SigningSecret',
  tableName: 'web_signing_secrets',
  properties: (p) => ({ agentId: p.uuid().primary(), tenantId: p.uuid(), sealed: p.text() }),
});

export const signingSecretOwner = ({ id }: { id: string }): string => `web-signing:${id}`;

export const SIGNING_SECRETS: SealedColumn = {
  table: 'web_signing_secrets',
  column: 'sealed',
  id: 'agent_id',
  name: 'agent_id',
  owner: signingSecretOwner,
};

// The claims say "verified" so that no site passes on what a user typed into their profile without noticing.
const claims = z.object({
  sub: z.union([z.string().min(1).max(200), z.int().transform(String)]),
  exp: z.number(),
  name: contactInput.shape.name,
  verified_email: contactInput.shape.email,
  verified_phone: contactInput.shape.phone,
});

/** Who the site says that its visitor is. */
export interface SignedVisitor {
  /** The site's own id for them. */
  user: string;
  name?: string;
  phone?: string;
  email?: string;
}

/** Whether a request carries a site's token, and not one that the gateway gave out. */
export function isSigned(authorization = ''): boolean {
  return authorization.split('.').length > 2;
}

/** Reads a JSON Web Token that the site signed with HS256. The header is not asked for its algorithm. */
export function readSignedVisitor(authorization: string, secret: string | null): SignedVisitor {
  if (!secret) throw refused('this chat has no signing secret; make one with createWebSigningSecret');
  const [, signed = '', , payload = '', signature] = SIGNED_BEARER.exec(authorization) ?? [];
  const expected = createHmac('sha256', secret).update(signed).digest('base64url');
  if (!signature || !timingSafeEqual(Buffer.from(signature), Buffer.from(expected)))
    throw refused("it is not signed with HS256 and this chat's secret");

  const { data, issues } = checkInput(claims, jsonOf(payload));
  if (!data)
    throw refused(issues.map(({ path, message }) => `${path || 'its payload'}: ${message}`).join('; '));
  const daysLeft = (data.exp * 1000 - Date.now()) / 86_400_000;
  if (daysLeft <= 0) throw refused('it has expired');
  if (daysLeft > MAX_DAYS + 1 / 24)
    throw refused(`exp must be in seconds, and at most ${MAX_DAYS} days away`);
  const phone = data.verified_phone ? readPhone(data.verified_phone) : undefined;
  if (phone === null) throw refused('verified_phone must be a number with its country code');
  return { user: data.sub, name: data.name ?? undefined, phone, email: data.verified_email ?? undefined };
}

function jsonOf(payload: string): unknown {
  try {
    return JSON.parse(Buffer.from(payload, 'base64url').toString());
  } catch {
    throw refused('its payload is not JSON');
  }
}

function refused(cause: string): TurnoError {
  return refusal(
    'unauthorized',
    'bad_visitor_signature',
    "The site's token for this visitor is refused: {cause}.",
    { cause },
  );
}
