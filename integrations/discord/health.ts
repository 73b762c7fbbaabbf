import { defineAction } from 'turno-gateway/sdk';
import { type Context, request, webhookUrl } from './webhook.js';

/** Reads the webhook, which posts nothing. */
export default defineAction(async (ctx: Context): Promise<void> => {
  await request(ctx, webhookUrl(ctx));
});
