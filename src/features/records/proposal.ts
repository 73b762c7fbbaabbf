import type { EntityManager } from '@mikro-orm/postgresql';
import type { ToolContext } from '../../core/agents/tool.js';
import { StoredFile } from '../../core/files/entities.js';
import { escapeMarkdown } from '../../sdk/markdown.js';
import { cutText } from '../../sdk/storable.js';
import { inZone } from './dates.js';
import { requireEntity } from './definitions.js';
import type { Entity } from './entities.js';
import type { Field, RecordData } from './entity-input.js';
import type { RecordReader, Viewer } from './query.js';

const MAX_SHOWN = 1000;
const WORDS = {
  en: { heading: 'I am about to save this in', true: 'yes', false: 'no' },
  es: { heading: 'Voy a guardar esto en', true: 'sí', false: 'no' },
};

/** A new record as it is said back to the customer: each value that they could have given, under its label. */
export async function proposalText(
  { em, reader, entity, viewer }: { em: EntityManager; reader: RecordReader; entity: Entity; viewer: Viewer },
  data: RecordData,
  { tenantId, language, timezone }: ToolContext,
): Promise<string> {
  const words = WORDS[language];
  const inWords = async ({ type, entity: slug }: Field, value: RecordData[string]): Promise<string> => {
    if (typeof value === 'boolean') return words[`${value}`];
    if (type === 'datetime') return inZone(String(value), timezone).slice(0, 16).replace('T', ' ');
    if (type === 'file') return (await em.findOneOrFail(StoredFile, { tenantId, id: String(value) })).name;
    if (!slug) return String(value);
    const target = await requireEntity(em, tenantId, slug);
    const related = await reader.get(em, { entity: target, viewer }, String(value));
    const name = target.fields.find((field) => field.type === 'text' && related.data[field.key]);
    return name ? String(related.data[name.key]) : target.name;
  };

  const lines = [`${words.heading} ${escapeMarkdown(entity.name)}:`];
  for (const field of entity.fields) {
    const value = data[field.key];
    if (value === undefined || value === null || (field.staff_only && viewer !== 'staff')) continue;
    const label = field.label ?? field.key.replaceAll('_', ' ');
    const text = cutText(await inWords(field, value), MAX_SHOWN).replace(/\s+/g, ' ');
    lines.push(`- ${escapeMarkdown(`${label}: ${text}`)}`);
  }
  return lines.join('\n');
}
