import type { ChannelTemplate } from './channels.js';

export function templateJson({ channelId, needs, ...template }: ChannelTemplate) {
  return { ...template, needs: needs ?? null, channel_id: channelId };
}
