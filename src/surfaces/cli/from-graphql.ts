const ENUM_FIELDS = new Set(['path', 'status', 'state', 'type', 'format', 'access', 'event', 'level']);
/** JSON scalars. Their keys are their owners', and stay as they are. */
const JSON_FIELDS = new Set(['data', 'arguments', 'result', 'config', 'configSchema']);

/** Gives a GraphQL result the snake_case keys and lower-case enums that all of Turno's other JSON has. */
export function fromGraphql(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(fromGraphql);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => {
      const name = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
      if (ENUM_FIELDS.has(key) && typeof inner === 'string') return [name, inner.toLowerCase()];
      return [name, JSON_FIELDS.has(key) ? inner : fromGraphql(inner)];
    }),
  );
}
