import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { SUBJECTS } from './subjects.mjs';
import { CHATS } from './workload.mjs';

export function readOptions(args) {
  const names = Object.keys(SUBJECTS);
  const { values } = parseArgs({
    args,
    options: {
      rounds: { type: 'string', default: '5' },
      turns: { type: 'string', default: '6000' },
      concurrency: { type: 'string', default: '64' },
      only: { type: 'string', default: names.join(',') },
      profile: { type: 'string' },
    },
  });

  const only = values.only.split(',');
  for (const name of only) {
    if (!names.includes(name)) {
      throw new Error(`--only: "${name}" is not a subject; choose among ${names.join(', ')}.`);
    }
  }
  if (values.profile !== undefined && !only.includes('turno')) {
    throw new Error('--profile: only Turno is profiled; add turno to --only.');
  }

  const concurrency = count('concurrency', values.concurrency);
  if (concurrency > CHATS) {
    throw new Error(`--concurrency: each chat has one message in flight; use ${CHATS} or fewer.`);
  }

  return {
    rounds: count('rounds', values.rounds),
    turns: count('turns', values.turns),
    concurrency,
    only: names.filter((name) => only.includes(name)),
    profile: values.profile === undefined ? undefined : resolve(values.profile),
  };
}

function count(flag, text) {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${flag}: "${text}" is not a whole number above zero.`);
  return Number(text);
}
