import { z } from 'zod';
import type { DatabaseTool, ToolContext } from '../../core/agents/tool.js';
import {
  best,
  codesIn,
  FIND_TOOL,
  type Found,
  fitOf,
  type Item,
  type Money,
} from '../../engine/lookup/rank.js';
import { subjectOf, synonymsOf } from '../../engine/lookup/words.js';
import { eachPaced } from '../../engine/pace.js';
import type { Database } from '../../platform/database.js';
import { type Entity, entitiesOf, isNamed } from '../records/index.js';
import { settingsOf } from '../scheduling/index.js';

/** The database picks this many records by parts of words. Only those are compared word by word, typos and all. */
const SHORTLIST = 200;
const MAX_SHOWN = 6;
const MAX_ABOUT_LENGTH = 400;
const KINDS = /^(categor|brand|marca|type|tipo|special|especial|colou?r|size|tall)/;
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

function itemOf({ fields }: Entity, id: string, data: Record<string, unknown>): Item {
  const filled = fields.filter(({ key }) => data[key] !== undefined && data[key] !== null);
  const texts = filled.filter(
    ({ type, staff_only }) => (type === 'text' || type === 'select') && !staff_only,
  );
  const name = texts.find(({ key }) => key === 'name') ?? texts[0];
  const code = texts.find((field) => field !== name && /^(sku|code|codigo)$/.test(field.key));
  const others = texts.filter((field) => field !== name && field !== code);
  const joined = (some: typeof fields, between: string, length = MAX_ABOUT_LENGTH): string | undefined =>
    some
      .map(({ key }) => data[key])
      .join(between)
      .slice(0, length)
      .toWellFormed() || undefined;
  const number = (key: string): number | undefined => (typeof data[key] === 'number' ? data[key] : undefined);
  return {
    id,
    name: joined(name ? [name] : [], '', 100) ?? '',
    code: joined(code ? [code] : [], '', 100),
    price: fields.some(({ key }) => key === 'price') ? (number('price') ?? null) : undefined,
    stock: number('stock'),
    photo: joined(filled.filter(({ type }) => type === 'file').slice(0, 1), ''),
    kind: joined(
      others.filter(({ key }) => KINDS.test(key)),
      ', ',
    ),
    about: joined(
      others.filter(({ key }) => !KINDS.test(key)),
      '\n',
    ),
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
      const words = subjectOf(text);
      // A typo leaves a word's start or its end whole.
      const parts = words.flatMap((word) => {
        const stem = word.replace(/(?<=...)[aeo]?s?$/, '');
        return [stem, stem, stem.slice(0, 3), stem.slice(-4), ...synonymsOf(word)];
      });
      const rows = await database.query<{ id: string; entity: string; data: Record<string, unknown> }>(
        `select id, entity_id as entity, data from records, lateral (select left(folded::text, 4000) as words offset 0) as own
         where tenant_id = $1 and entity_id = any($2::uuid[])
         order by (translate(coalesce(folded ->> 'sku', folded ->> 'code', folded ->> 'codigo', ''), ' -_./', '') = any($4::text[])) desc,
           (select count(*) from unnest($3::text[]) as part where strpos(words, part) > 0) desc, length(words), id
         limit ${SHORTLIST}`,
        [context.tenantId, entities.map(({ id }) => id), parts, codesIn(text)],
        em,
      );
      const fits: ReturnType<typeof fitOf>[] = [];
      await eachPaced(rows, ({ id, entity: entityId, data }) => {
        const entity = entities.find((one) => one.id === entityId);
        const item = entity && itemOf(entity, id, data);
        if (item?.name) fits.push(fitOf(item, words));
      });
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
