import type { Problem as ProblemShape } from '../src/sdk/problem.js';
import { builder } from './builder.js';

export const Problem = builder.objectRef<ProblemShape>('Problem').implement({
  description: 'Something that went wrong, as data, so that a client can put it in its own words.',
  fields: (t) => ({
    code: t.exposeString('code', { description: 'Which problem it is, such as `name_taken`.' }),
    params: t.expose('params', { type: 'JSON', description: 'The values that it is about, by name.' }),
    message: t.exposeString('message', { description: 'The same in English. Its wording may change.' }),
  }),
});
