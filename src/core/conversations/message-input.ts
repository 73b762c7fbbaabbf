import { z } from 'zod';
import { attachedShape, attachedTo } from '../../engine/attached.js';
import { invalidField, refusal, type TurnoError } from '../../platform/errors.js';
import { filledText } from '../../platform/input.js';
import type { Reply } from '../../sdk/message.js';
import { MAX_REPLY_LENGTH } from '../agents/agent-input.js';

export const buttonsInput = z.array(filledText(100)).max(20);

export const templateInput = z.strictObject({
  name: filledText(512),
  language: filledText(20).describe('As the list of templates has it, such as es_MX.'),
  parameters: z
    .array(filledText(1024))
    .max(50)
    .nullish()
    .describe("In the order of the template's parameters."),
});

/** What a message that staff start can hold. */
export const contentFields = {
  text: filledText(MAX_REPLY_LENGTH).nullish().describe('Markdown.'),
  buttons: buttonsInput.nullish().describe('Labels to offer.'),
  ...attachedShape,
  template: templateInput
    .nullish()
    .describe(
      'An approved WhatsApp template. It goes when the 24-hour window is closed, or when there is no text.',
    ),
};

/** The reply that these fields make, without the parts that are empty. */
export function replyOf(given: z.infer<z.ZodObject<typeof contentFields>>): Reply {
  const { text, buttons, template } = given;
  return {
    text: text ?? '',
    buttons: buttons ?? [],
    ...attachedTo(given),
    ...(template && {
      template: { ...template, parameters: template.parameters ?? [], ...(!text && { always: true }) },
    }),
  };
}

/** Refuses a reply that would show the customer nothing, or only buttons. */
export function requireContent({ text, template, files, location, buttons }: Reply): void {
  if (text || template) return;
  if (!files && !location)
    throw invalidField(
      'text',
      'nothing_to_send',
      'is required, unless there is a template, a file or a location',
    );
  if (buttons.length > 0) throw invalidField('text', 'buttons_need_text', 'is required with buttons');
}

/** Whether the reply has no words but its template's. */
export function onlyTemplate({ text, template }: Reply): boolean {
  return template !== undefined && text === '';
}

export function keyReused(): TurnoError {
  const text = 'This Idempotency-Key was used for a different request. Use a new key for each message.';
  return refusal('conflict', 'idempotency_key_reused', text);
}
