import { defineAction } from 'turno-gateway/sdk';
import { type Context, refuse, requireLength, type Sent, send } from '../webhook.js';

export default defineAction(
  (ctx: Context, input: { content: string; thread_name?: string }): Promise<Sent> => {
    if (!input.content.trim()) refuse('content must not be blank.');
    requireLength('content', input.content, 2000);
    return send(ctx, input);
  },
);
