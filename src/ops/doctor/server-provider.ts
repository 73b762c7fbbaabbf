import type { ServerProvider } from '../../core/providers/model-source.js';
import { roundTrip } from '../../core/providers/round-trip.js';
import type { ModelCall } from '../../core/providers/token-usage.js';
import { ProviderClient } from '../../model/provider-client.js';
import type { Finding } from './findings.js';

/** Tests the provider that the environment names, and gives the calls that this made. */
export async function testServerProvider(
  provider: ServerProvider | null,
): Promise<{ finding: Finding; calls: ModelCall[] }> {
  const result = (status: Finding['status'], message: string, calls: ModelCall[] = []) => ({
    finding: { check: 'server_provider', status, message },
    calls,
  });
  if (!provider) {
    return result(
      'warning',
      'None, so a tenant with no provider of its own answers only by rules and flows. Set OPENAI_API_KEY and TURNO_MODEL.',
    );
  }
  const { model, extraBody } = provider;
  if (!model) return result('failed', 'No model is named. Set TURNO_MODEL.');

  const { ok, message, tokens } = await roundTrip(
    new ProviderClient({ ...provider, id: 'server', model }),
    extraBody,
  );
  const calls = tokens.input + tokens.output > 0 ? [{ asked: { provider: 'server', model }, tokens }] : [];
  return ok
    ? result('ok', `${model} called a tool and answered: ${message}`, calls)
    : result(
        'failed',
        `${model}: ${message.replace(/\.$/, '')}. Check OPENAI_API_KEY, OPENAI_BASE_URL and TURNO_MODEL.`,
        calls,
      );
}
