import { fold } from '../text.js';

/** Everyday names for one service. A business would list it by one of the first four. */
const GROUPS = [
  'consulta|revision|consultation|check-up|checkup|control|chequeo|valoracion|revisacion|exam',
  'limpieza|cleaning|higiene|profilaxis|sarro|clean|hygienist|hygiene|scale and polish',
  'blanqueamiento|whitening|blanqueo|blanquear|blanquearme|whiten|whitened|bleaching',
  'extraccion|extraction|sacar una muela|sacarme una muela|tooth pulled',
  'empaste|filling|arreglo de caries|resina|obturacion',
  'endodoncia|root canal|tratamiento de conducto|conducto',
  'ortodoncia|orthodontics|brackets|frenos|braces',
  'vacunacion|vaccination|vacuna|vaccine|jab|shot',
  'corte|haircut|cortarme el pelo|trim',
  'masaje|massage',
].map((group) => group.split('|'));

type Service = { name: string; aliases: string[] };

const wordsOf = ({ name, aliases }: Service): string => ` ${fold([name, ...aliases].join(' ')).whole} `;

/** Whether a service is the ordinary visit, for whoever does not know what they need. */
export function isGeneral({ name }: { name: string }): boolean {
  return /consult|revisi|check|general|valoraci|diagnos|exam/.test(fold(name).whole);
}

/** Whether a text, in lower case and without accents, has an everyday name of a service other than a consultation. */
export function namesATreatment(folded: string): boolean {
  const words = ` ${folded.replace(/[^a-z-]+/g, ' ')} `;
  return GROUPS.slice(1).some((names) =>
    names.some((name) => words.includes(` ${name} `) || words.includes(` ${name}s `)),
  );
}

/** The everyday names of a service, without those that the business uses for another. */
export function synonymsOf(service: Service, all: Service[]): string[] {
  const own = wordsOf(service);
  const group = GROUPS.find((names) => names.slice(0, 4).some((name) => own.includes(` ${name} `)));
  if (!group) return [];
  const others = all.flatMap((other) => (other === service ? [] : wordsOf(other))).join('');
  return group.filter((name) => !others.includes(` ${name} `));
}
