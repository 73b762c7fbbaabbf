import { z } from 'zod';
import { ChannelError, type Secrets } from '../../src/sdk/channel.js';
import { problem } from '../../src/sdk/problem.js';

const settingsSchema = z
  .object({
    // It becomes part of a URL's path, and the token part of a header.
    phoneNumberId: z
      .string()
      .regex(
        /^\d{1,32}$/,
        'must be the digits of the "Phone number ID" on the API Setup page of the Meta app',
      ),
    accessToken: z.string().regex(/^[!-~]{1,2000}$/, 'must be copied whole, with no spaces'),
    appSecret: z.string().regex(/^[!-~]{1,200}$/, "must be copied whole from the Meta app's basic settings"),
    verifyToken: z.string().regex(/^.{1,500}$/, 'must be a phrase of your own, of 1 to 500 characters'),
    businessAccountId: z
      .string()
      .regex(/^\d{1,32}$/, 'must be the digits of the "WhatsApp Business Account ID" on the API Setup page')
      .optional(),
    pin: z
      .string()
      .regex(/^\d{6}$/, 'must be six digits')
      .optional(),
    templateName: z
      .string()
      .regex(/^[a-z0-9_]{1,512}$/, 'must have only lower-case letters, digits and underscores')
      .optional(),
    templateLanguage: z
      .string()
      .regex(/^[a-z]{2,3}(_[A-Z]{2,3})?$/, 'must be a code such as "es" or "es_MX"')
      .optional(),
  })
  .refine((given) => (given.templateName === undefined) === (given.templateLanguage === undefined), {
    path: ['templateName'],
    error: 'must be given together with templateLanguage',
  });

export type Settings = z.infer<typeof settingsSchema>;

/** Checks what the admin entered to connect. Throws a `ChannelError` that names each wrong field. */
export function readSettings(secrets: Secrets): Settings {
  const settings = settingsSchema.safeParse(secrets);
  if (settings.success) return settings.data;

  const { issues } = settings.error;
  const message = issues.map(({ path, message }) => `${path.join('.')} ${message}.`).join(' ');
  const fields = issues.map(({ path }) => path.join('.'));
  throw new ChannelError('refused', problem('bad_cloud_settings', message, { fields }));
}
