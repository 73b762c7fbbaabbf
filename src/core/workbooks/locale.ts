/**
 * The locale in which a business of this country sees its workbooks, such as `es-MX`. Canada's stands in for an unknown
 * country, since its dates, as in 2027-03-20, cannot be misread.
 */
export function localeOf(country: string | null): string {
  return country ? `${new Intl.Locale('und', { region: country }).maximize().language}-${country}` : 'en-CA';
}
