import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import { distinctTags, tag } from '../../core/contacts/contact-input.js';
import { contentFields, replyOf, requireContent } from '../../core/conversations/message-input.js';
import { sendableFiles } from '../../core/files/find-files.js';
import { invalidInput } from '../../platform/errors.js';
import { filledText } from '../../platform/input.js';
import type { Reply } from '../../sdk/message.js';
import { placeholderIssues } from './wording.js';

const { text, buttons, files, template } = contentFields;

export const broadcastInput = z.strictObject({
  agent: z.string().describe('The id or slug of the agent that it comes from, and that gets the answers.'),
  name: filledText(200).describe('For staff. No customer sees it.'),
  tags: z
    .array(tag)
    .max(50)
    .transform(distinctTags)
    .nullish()
    .describe('It goes to those who have agreed and have any of these. With none, to all who have agreed.'),
  text: text.describe(
    'Markdown. {{name}} and {{first_name}} are filled in, and {{name|friend}} has a fallback.',
  ),
  buttons,
  files,
  template,
});

/** The message that an input makes. Its files must be the business's own. */
export async function readContent(
  em: EntityManager,
  tenantId: string,
  given: z.output<typeof broadcastInput>,
): Promise<Reply> {
  const reply = replyOf(given);
  requireContent(reply);
  const issues = placeholderIssues(reply);
  if (issues.length > 0) throw invalidInput(issues.slice(0, 20));
  if (reply.files) reply.files = await sendableFiles(em, tenantId, reply.files, () => false);
  return reply;
}
