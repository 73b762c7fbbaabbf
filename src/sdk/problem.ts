export type Params = Record<string, string | number | boolean | null | readonly (string | number)[]>;

/** Something that went wrong, as data. A program or the console goes by `code` and `params`, and `message` says it in English. */
export interface Problem {
  /** In snake_case. Once released it keeps its meaning, whatever becomes of the message. */
  code: string;
  params: Params;
  message: string;
}

/** A problem with one part of an input. */
export interface Issue extends Problem {
  /** Such as `rules[2].pattern`. Empty for the input as a whole. */
  path: string;
}

type Placeholder<Text extends string> = Text extends `${string}{${infer Name}}${infer Rest}`
  ? (Name extends '' | `${string}${'{' | '"' | ' ' | ':' | ','}${string}` ? never : Name) | Placeholder<Rest>
  : never;

/** A problem's code, its English, and a value for each `{name}` in that. The compiler refuses a missing value. */
export type Worded<Text extends string> = [Placeholder<Text>] extends [never]
  ? [code: string, text: Text, params?: Params]
  : [code: string, text: Text, params: Params & Record<Placeholder<Text>, Params[string]>];

/** Puts each value in the place of its `{name}`. A list is joined with commas, and other braces are left as they are. */
export function fillParams(text: string, params: Params): string {
  return text.replace(/(?<!\{)\{(\w+)\}/g, (whole, name: string) =>
    Object.hasOwn(params, name) ? [params[name]].flat().join(', ') : whole,
  );
}

export function problem<Text extends string>(...[code, text, params = {}]: Worded<Text>): Problem {
  return { code, params, message: fillParams(text, params) };
}

export function issueAt<Text extends string>(path: string, ...worded: Worded<Text>): Issue {
  return { path, ...problem<Text>(...worded) };
}

/** Zod keeps only the text of a check's message, so its problem is found again by that. */
const MESSAGES = new Map<string, Problem>();

/** A fixed message for a Zod check, with a code: `z.string().regex(/…/, says('bad_slug', 'must be …'))`. */
export function says<Text extends string>(...worded: Worded<Text>): string {
  const said = problem<Text>(...worded);
  MESSAGES.set(said.message, said);
  return said.message;
}

/** The problem that `says` registered with this message, if any. */
export function problemSaying(message: string): Problem | undefined {
  return MESSAGES.get(message);
}
