import { z } from 'zod';
import { COLOR, LANGUAGES, POSITIONS } from '../../../channels/web/widget/protocol.js';
import { filledText, says } from '../../platform/input.js';

export const ANY_ORIGIN = '*';

// Narrow enough to be a source in a Content-Security-Policy header as it is.
const ORIGIN = /^https?:\/\/([\p{L}\p{N}._-]+|\[[0-9a-f:]+\])(:\d+)?\/?$/iu;

const origin = z
  .string()
  .trim()
  .max(300)
  .refine(
    (text) => text === ANY_ORIGIN || (ORIGIN.test(text) && URL.canParse(text)),
    says(
      'bad_origin',
      'must be an origin such as "https://example.com", with no path or wildcard, or "*" for any site',
    ),
  )
  .transform((text) => (text === ANY_ORIGIN ? text : new URL(text).origin));

const limit = (usual: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(1_000_000).default(usual);

/** A web channel's options. */
export const webSettings = z.strictObject({
  allowed_origins: z.array(origin).max(100).default([]),
  title: filledText(80).optional(),
  color: z.string().regex(COLOR, says('bad_color', 'must be a colour such as "#0f766e"')).default('#4f46e5'),
  position: z.enum(POSITIONS).default('right'),
  welcome: filledText(2000).optional(),
  welcome_buttons: z.array(filledText(100)).max(10).default([]),
  language: z.enum(LANGUAGES).optional(),
  allow_files: z.boolean().default(true),
  address_files_per_hour: limit(30),
  visitor_messages_per_minute: limit(30),
  address_messages_per_minute: limit(120),
  address_visitors_per_hour: limit(60),
  visitor_streams: limit(10),
  address_streams: limit(100),
});
export type WebSettings = z.infer<typeof webSettings>;
