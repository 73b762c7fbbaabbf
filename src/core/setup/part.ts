import type { z } from 'zod';
import type { Problem } from '../../sdk/problem.js';
import type { Caller } from '../access/caller.js';

/** What a tenant's set-up consists of, in the order of saving: each kind may name things of those before it. */
export const SETUP_KINDS = [
  'business',
  'providers',
  'prompts',
  'integrations',
  'tools',
  'entities',
  'resources',
  'services',
  'diary',
  'documents',
  'files',
  'agents',
  'business_rules',
  'webhooks',
  'team_hours',
  'saved_replies',
] as const;
export type SetupKind = (typeof SETUP_KINDS)[number];

/** What applying a set-up does only when the admin allows it by name. `delete` includes `delete_values`. */
export const PERMISSIONS = [
  'delete',
  'delete_values',
  'overwrite_drafts',
  'convert_values',
  'keep_bookings',
] as const;
export type Permission = (typeof PERMISSIONS)[number];

export type Json = Record<string, unknown>;

/** One agent, entity, service or the like, as a tenant has it now. */
export interface Thing {
  /** Wherever another thing holds this id, its file has this thing's name instead. */
  id?: string;
  /** What its file says. */
  data: Json;
  /** By field, with null for one that is yet to be filled in. They are compared, and never shown. */
  secrets?: Record<string, string | null>;
  /** What is in no file, and still counts as a change. */
  unwritten?: Json;
  /** What whoever exports it should know. */
  notes?: Problem[];
}

/** What a part is given to save or delete one thing with. All of it runs in one transaction, which may be repeated. */
export interface Applying {
  caller: Caller;
  /** The secrets that were given for this thing, by field. */
  secrets: Record<string, string>;
  /** Says what else the change does. If that `needs` a permission which was not given, nothing is applied. */
  tell(effect: Problem, needs?: Permission): void;
  /**
   * The result of slow work, such as a download, which must not hold the transaction open. The first call throws, the
   * work is done once the transaction has been rolled back, and the same call of the next attempt gets its result.
   */
  outside<Result>(key: string, work: () => Promise<Result>): Result;
  /** The id of a file that the set-up names. */
  fileId(name: string): string | undefined;
  /** Steps to take when all is saved and deleted, by the id of the thing that they are about. */
  lastSteps: Map<string, { about: string; run(): Promise<unknown> }>;
}

/** How one kind of thing is written to files and read back. It saves through the use cases that every surface calls. */
export interface SetupPart<Data extends Json = Json> {
  kind: SetupKind;
  /** A file for each thing in the folder `<kind>/`, or `<kind>.json` with a list of them, or with the only one. */
  layout: 'folder' | 'list' | 'one';
  /** Of one thing in a file. Keys are written in its order. */
  schema: z.ZodType<Data>;
  /** Fields that always get a text file of their own. */
  texts?: string[];
  /** The field that holds a file's bytes, in base64. */
  bytes?: string;
  /** What a thing goes by. The only one of its kind has no name. */
  nameOf?(data: Data): string;
  /** Whether names are the same whatever their case and accents. */
  foldsNames?: boolean;
  /** Whether several may have one name. They are then told apart by their content, and else by their order. */
  repeatsNames?: boolean;
  /** Whether it may name things that can be deleted from under it. It is then checked again after any deletion. */
  namesOthers?: boolean;
  /** `wanted` has the names in the files that are being applied. */
  read(caller: Caller, wanted: string[]): Promise<Thing[]>;
  /** Slow work on a thing that has not been checked yet, so that checking and saving it are quick. */
  warmUp?(data: unknown): Promise<void>;
  /** A new thing without what it says of others of its kind. All are first saved so, and can then name each other. */
  outline?(data: Data): Data;
  /** The things, as `<kind>/<name>`, whose change makes this one be saved again. */
  follows?(data: Data): string[];
  /** `old` is missing for a new thing. What `data` leaves out goes back to its default. */
  save(data: Data, applying: Applying, old?: Stored<Data>): Promise<unknown>;
  /** What would be deleted with it. */
  losses?(caller: Caller, id: string): Promise<Problem[]>;
  remove?(old: Stored<Data>, applying: Applying): Promise<unknown>;
}

/** A thing as its part gets it back: with names in place of ids. */
export type Stored<Data> = Omit<Thing, 'id' | 'data'> & { id: string; data: Data };

/** Gives a part's methods the type of its schema. */
export function setupPart<Data extends Json>(part: SetupPart<Data>): SetupPart {
  // A part is only ever given what its own schema has parsed.
  return part as unknown as SetupPart;
}

/** A row's value for each key of a snake_case input, so that a new field of the input is exported with no more code. */
export function fieldsOf({ shape }: { shape: object }, row: object): Json {
  const camel = (key: string): string => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.keys(shape).map((key) => [key, Reflect.get(row, camel(key)) ?? null]));
}

/** The input with null for each key that it leaves out, which resets that field in a patch. */
export function withNulls<Data extends Json>({ shape }: { shape: object }, data: Data): Data {
  return { ...Object.fromEntries(Object.keys(shape).map((key) => [key, null])), ...data };
}
