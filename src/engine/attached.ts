import { z } from 'zod';
import type { Location, Reply } from '../sdk/message.js';
import { says } from '../sdk/problem.js';

export const MAX_FILES = 10;

export const locationShape = z.strictObject({
  latitude: z.number().min(-90).max(90),
  longitude: z.number().min(-180).max(180),
  name: z.string().max(200).nullish(),
  address: z.string().max(500).nullish(),
});

export const fileNames = z.array(z.string().max(200).regex(/\S/, says('blank', 'must not be blank')));

/** The fields by which a rule, a node or a person of the staff adds files and a place to a text. */
export const attachedShape = {
  files: fileNames.max(MAX_FILES).nullish().describe('Files to send with it, by id or name.'),
  location: locationShape.nullish().describe('A place on a map to send with it.'),
};

export interface Attached {
  files?: string[] | null;
  location?: z.infer<typeof locationShape> | null;
}

/** Whether an agent names a file by a variable, such as `{{choice.photo}}`, so that only a turn can tell which. */
export function isVariableFile(name: string): boolean {
  return name.includes('{{');
}

/** The same as parts of a reply, which has no empty ones. `fill` gives a variable's value. */
export function attachedTo(
  { files, location }: Attached,
  fill: (template: string) => string = (name) => name,
): Pick<Reply, 'files' | 'location'> {
  const parts: Pick<Reply, 'files' | 'location'> = {};
  const ids = files?.map((name) => (isVariableFile(name) ? fill(name).trim() : name)).filter(Boolean);
  if (ids?.length) parts.files = [...new Set(ids)];
  if (location) parts.location = placeOf(location);
  return parts;
}

function placeOf({ latitude, longitude, name, address }: z.infer<typeof locationShape>): Location {
  return { latitude, longitude, name: name || undefined, address: address || undefined };
}
