import { z } from 'zod';
import type { DatabaseTool, ToolContext } from '../../core/agents/tool.js';
import { best, FIND_TOOL, type Found, type Money } from '../../engine/lookup/rank.js';
import type { Database } from '../../platform/database.js';
import { entitiesOf, isNamed } from '../records/index.js';
import { settingsOf } from '../scheduling/index.js';
import { shortlist } from './shortlist.js';

const MAX_SHOWN = 6;
const MEXICO =
  /^America\/(Mexico_City|Monterrey|Cancun|Merida|Tijuana|Chihuahua|Hermosillo|Mazatlan|Matamoros)/;
/** For a tenant that has set no currency. Elsewhere a price is a bare number. */
const SIGNS: [RegExp, string][] = [
  [/^Europe\/London/, '£'],
  [/^(Europe\/(Madrid|Dublin|Lisbon|Paris|Berlin|Rome|Amsterdam)|Atlantic\/Canary|Africa\/Ceuta)/, '€'],
  [/^America\/Lima/, 'S/ '],
  [/^America\/(Asuncion|Caracas|Costa_Rica|Guatemala|La_Paz|Managua|Sao_Paulo|Tegucigalpa)/, ''],
  [/^(America\/|US\/|Australia\/|(Etc\/)?UTC)/, '$'],
];

function moneyOf(currency: string | null, { language, timezone }: ToolContext): Money {
  return {
    locale: language === 'es' && MEXICO.test(timezone) ? 'es-MX' : language,
    currency,
    sign: SIGNS.find(([zones]) => zones.test(timezone))?.[1] ?? '',
  };
}

/** The tool `find_records`, over those of the `queried` entities that all customers may read. */
export function findTool(
  database: Database,
  queried: string[],
): DatabaseTool<{ text: string; entity?: string }> {
  return {
    name: FIND_TOOL,
    description:
      'Finds the shared records that match most words of a text. With no words, it gives the first few that are for sale.',
    input: z.object({ text: z.string().max(1000), entity: z.string().max(100).optional() }),
    reaches: 'database',
    hidden: true,
    async run({ text, entity: only }, context, em) {
      const entities = (await entitiesOf(em, context.tenantId)).filter(
        (entity) =>
          entity.access === 'shared' &&
          entity.source === 'records' &&
          entity.slug === (only ?? entity.slug) &&
          queried.some((name) => isNamed(entity, name)),
      );
      const fits = await shortlist(database, em, entities, text);
      const forSale = fits.flatMap(({ item }) => (item.price === undefined ? [] : item));
      const ranking = text ? best(fits, text) : { items: forSale, missed: [] };
      const result: Found = {
        ...ranking,
        items: ranking.items.slice(0, MAX_SHOWN),
        total: ranking.items.length,
        money: moneyOf((await settingsOf(em, context.tenantId)).currency ?? null, context),
      };
      return { result };
    },
  };
}
