import type { Params } from '../../../sdk/problem.js';

/** A text with `{param}` placeholders, or a function that picks such a text, as for a plural. */
type Template = string | ((params: Params) => string);

/** The console's text for each problem code. The English is null where the gateway's own message will do. */
export type Words = Record<string, [english: Template | null, spanish: Template]>;
