import { z } from 'zod';
import { bodyWithoutTokens, FILL_IN, filledIn, secretIn, withoutTokens } from '../../../core/setup/hidden.js';
import { type SetupPart, setupPart, type Thing, withNulls } from '../../../core/setup/part.js';
import type { Cipher } from '../../../platform/cipher.js';
import { invalidField } from '../../../platform/errors.js';
import { problem } from '../../../sdk/problem.js';
import type { HttpTool } from '../entities.js';
import { NEVER_SECRET, openHeaders } from './headers.js';
import type { HttpTools } from './http-tools.js';
import { fileOf, httpToolInput } from './input.js';
import { parseTemplate } from './request.js';

const schema = httpToolInput.extend({ enabled: z.boolean().default(true) });

/** HTTP tools as files. Their headers' values, and what looks like a token in a URL or a body, are secrets. */
export function httpToolsPart(cipher: Cipher, tools: HttpTools): SetupPart {
  const thingOf = (tool: HttpTool): Thing => {
    const [url, body] = [withoutTokens(tool.url), tool.body ? bodyWithoutTokens(tool.body) : null];
    const secrets = { ...secretIn('url', tool.url, url), ...secretIn('body', tool.body ?? '', body ?? '') };
    const { header_names: _, ...fields } = fileOf(tool);
    const headers = openHeaders(cipher, tool);
    for (const [name, value] of Object.entries(headers)) {
      if (value && NEVER_SECRET.test(name)) continue;
      secrets[`headers.${name}`] = value || null;
      headers[name] = FILL_IN;
    }
    return {
      id: tool.id,
      data: { ...fields, url, body, headers, enabled: tool.status === 'active' },
      secrets,
    };
  };

  return setupPart({
    kind: 'tools',
    layout: 'folder',
    schema,
    nameOf: ({ slug }) => slug,
    read: async (caller) => (await tools.list(caller)).map(thingOf),

    async save({ enabled, ...data }, { caller, secrets }, old) {
      // A key that cannot be read back must not follow the tool to another host.
      const kept = old && parseTemplate(old.data).origin === parseTemplate(data).origin ? old : undefined;
      const headers: Record<string, string | null> = {};
      for (const [name, written] of Object.entries(data.headers ?? {})) {
        const field = `headers.${name}`;
        if (written !== FILL_IN && !NEVER_SECRET.test(name)) {
          const text = 'may be a secret; write "{mark}" here, and give its value with the secrets';
          throw invalidField(field, 'setup_header_in_file', text, { mark: FILL_IN });
        }
        headers[name] = written === FILL_IN ? (secrets[field] ?? kept?.secrets?.[field] ?? '') : written;
      }
      const input = {
        ...withNulls(httpToolInput, data),
        url: filledIn('url', data.url, secrets, kept),
        body: data.body ? filledIn('body', data.body, secrets, kept) : null,
      };
      if (!old) await tools.create(caller, { ...input, headers });
      const gone = Object.fromEntries(Object.keys(old?.data.headers ?? {}).map((name) => [name, null]));
      await tools.update(caller, data.slug, { ...input, headers: { ...gone, ...headers }, enabled });
    },
    losses: async () => [problem('setup_tool_losses', 'Its secrets and its log go with it.')],
    remove: ({ id }, { caller }) => tools.delete(caller, id),
  });
}
