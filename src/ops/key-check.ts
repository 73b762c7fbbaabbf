import { Channel, channelSecretsOwner } from '../core/channels/entities.js';
import { Provider, providerKeyOwner } from '../core/providers/entities.js';
import { Installation, installationOwner } from '../features/integrations/entities.js';
import type { Cipher } from '../platform/cipher.js';
import type { Database } from '../platform/database.js';
import { StartupError } from '../platform/errors.js';

/**
 * With the wrong key no reply could be sent, so the start is refused. The secret that was saved last decides,
 * which lets a new key take over as soon as one secret has been entered again.
 */
export async function checkSecretKey(database: Database, cipher: Cipher): Promise<void> {
  const em = database.em();
  const channel = await em.findOne(Channel, { secrets: { $ne: null } }, { orderBy: { connectedAt: 'desc' } });
  const provider = await em.findOne(
    Provider,
    { sealedKey: { $ne: null } },
    { orderBy: { keySavedAt: 'desc' } },
  );
  const installation = await em.findOne(
    Installation,
    { sealedConfig: { $ne: null } },
    { orderBy: { configuredAt: 'desc' } },
  );
  const [latest] = [
    channel && { at: channel.connectedAt, sealed: channel.secrets, owner: channelSecretsOwner(channel) },
    provider && { at: provider.keySavedAt, sealed: provider.sealedKey, owner: providerKeyOwner(provider) },
    installation && {
      at: installation.configuredAt,
      sealed: installation.sealedConfig,
      owner: installationOwner(installation),
    },
  ]
    .filter((secret) => secret !== null)
    .sort((a, b) => Number(b.at) - Number(a.at));
  if (!latest || cipher.open(latest.sealed ?? '', latest.owner) !== null) return;
  throw new StartupError(
    'TURNO_SECRET_KEY is not the key that the stored secrets were saved under. Restore that key, or run `turno rotate-key` again if it was cut short. If it is lost, start with --new-secret-key and enter each token again.',
  );
}
