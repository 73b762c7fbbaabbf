import { z } from 'zod';
import { refuseIfOver } from '../../core/setup/limits.js';
import { says } from '../../platform/input.js';

/** One file of a set-up's folder, as every surface carries it. */
export const setupFile = z
  .strictObject({
    path: z.string().min(1).max(500).describe('Within the folder, such as agents/clinica.json.'),
    text: z.string().nullish().describe('Its content, if that is UTF-8 text.'),
    base64: z.string().nullish().describe('Its content otherwise.'),
  })
  .refine(
    ({ text, base64 }) => (text == null) !== (base64 == null),
    says('text_or_base64', 'must have either text or base64'),
  );
export type SetupFile = z.infer<typeof setupFile>;

export function bytesOf({ text, base64 }: SetupFile): Buffer {
  return text == null ? Buffer.from(base64 ?? '', 'base64') : Buffer.from(text);
}

export function refuseIfTooLarge(files: SetupFile[]): void {
  const size = ({ text, base64 }: SetupFile): number =>
    Buffer.byteLength(text ?? '') + Buffer.byteLength(base64 ?? '', 'base64');
  refuseIfOver(
    files.length,
    files.reduce((sum, file) => sum + size(file), 0),
  );
}

/** A text as every system writes it: with no byte order mark, with \n between lines and none after, and with composed accents. */
export function plainLines(text: string): string {
  return text
    .replace(/^\ufeff+/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/(?<!\n)\n+$/, '')
    .normalize();
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
