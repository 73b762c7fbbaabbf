import { formatNumber, t } from '../state/language.js';

/** How long a timeout edge waits, as "2 h with no answer". */
export function silenceText(minutes: number): string {
  const span = minutes > 0 && minutes % 60 === 0 ? `${minutes / 60} h` : `${formatNumber(minutes)} min`;
  return t(`${span} with no answer`, `${span} sin respuesta`);
}
