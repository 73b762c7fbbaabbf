import { defineAction } from 'turno-gateway/sdk';
import { type Context, refuse, requireLength, type Sent, send } from '../webhook.js';

interface Input {
  title?: string;
  description?: string;
  color?: number;
  fields?: { name: string; value: string; inline?: boolean }[];
  footer?: string;
  timestamp?: string;
  thread_name?: string;
}

export default defineAction((ctx: Context, { footer, thread_name, ...embed }: Input): Promise<Sent> => {
  const texts: [name: string, text: string, limit: number][] = [
    ['title', embed.title ?? '', 256],
    ['description', embed.description ?? '', 4096],
    ['footer', footer ?? '', 2048],
  ];
  for (const [index, { name, value }] of (embed.fields ?? []).entries()) {
    texts.push([`fields[${index}].name`, name, 256], [`fields[${index}].value`, value, 1024]);
  }
  for (const [name, text, limit] of texts) requireLength(name, text, limit);
  const whole = texts.map(([, text]) => text).join('');
  requireLength('The embed', whole, 6000);
  if (!whole.trim()) refuse('The embed needs a title, a description, a field or a footer.');

  return send(ctx, { thread_name, embeds: [{ ...embed, footer: footer ? { text: footer } : undefined }] });
});
