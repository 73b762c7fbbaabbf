/** Zones where English is written with the month first. */
const MONTH_FIRST_ZONE =
  /^(US\/|Canada\/|Asia\/Manila|Pacific\/(Honolulu|Guam)|(Etc\/)?UTC|America\/(New_York|Chicago|Denver|Los_Angeles|Phoenix|Anchorage|Juneau|Detroit|Boise|Indiana|Kentucky|Louisville|North_Dakota|Puerto_Rico|Toronto|Vancouver|Edmonton|Winnipeg|Halifax|Regina|St_Johns))/;

const MEXICAN_ZONE =
  /^America\/(Mexico_City|Monterrey|Merida|Cancun|Chihuahua|Ciudad_Juarez|Hermosillo|Mazatlan|Matamoros|Tijuana)/;

/** An agent's locale: its own, or else its language, with the region of its zone where that changes a reading. */
export function localeOf(config: { locale?: string | null; language: string; timezone: string }): string {
  const tag = (config.locale ?? config.language).replaceAll('_', '-');
  if (tag.toLowerCase() === 'es' && MEXICAN_ZONE.test(config.timezone)) return 'es-MX';
  if (tag.toLowerCase() !== 'en') return tag;
  return MONTH_FIRST_ZONE.test(config.timezone) ? 'en-US' : 'en-GB';
}

/** Whether a locale writes the month before the day. */
export function monthFirst(locale: string): boolean {
  return /^en(-(us|ca|ph|pr))?$|^(zh|ja|ko|hu)\b/i.test(locale);
}

/** What the reader must know of an agent to read its customers' dates. */
export function settingOf(
  config: Parameters<typeof localeOf>[0],
  now: Date,
): { now: Date; timezone: string; locale: string } {
  return { now, timezone: config.timezone, locale: localeOf(config) };
}
