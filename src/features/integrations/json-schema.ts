import { types } from 'node:util';
import { createContext, Script } from 'node:vm';
import { Ajv, type ErrorObject, type Options } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { z } from 'zod';
import { type Issue, issueAt } from '../../sdk/problem.js';

export type JsonSchema = Record<string, unknown>;

/** Fills the schema's defaults into the value, and gives its faults. No fault quotes the value. */
export type Validator = (value: unknown) => Issue[];

const MAX_ISSUES = 50;
const PATTERN_LIMIT_MS = 60;

// With `log`, unknown keywords pass as the standard asks, but a misspelt "secret" format does not.
const OPTIONS: Options = {
  allErrors: true,
  useDefaults: true,
  ownProperties: true,
  strict: false,
  strictSchema: 'log',
  logger: false,
};

/** Throws when the schema is not valid. */
export function compileSchema(schema: JsonSchema): Validator {
  if (schema.$async) throw new Error('$async is not supported');
  const ajv = String(schema.$schema).includes('2020-12') ? new Ajv2020(OPTIONS) : new Ajv(OPTIONS);
  formats.default(ajv);
  const validate = ajv.addFormat('secret', true).compile(schema);
  const check: Validator = (value) =>
    validate(value) ? [] : (validate.errors ?? []).slice(0, MAX_ISSUES).map(issueOf);
  return /"(pattern|patternProperties|format)":/.test(JSON.stringify(schema)) ? withinTime(check) : check;
}

const timed = { script: new Script('work()'), context: createContext({}) };

/** A schema's patterns are JavaScript's, which can backtrack for ever. Only a script's timeout can stop one. */
function withinTime(check: Validator): Validator {
  return (value) => {
    // A busy machine may stall one attempt, which is no fault of the value.
    for (let attempts = 0; attempts < 2; attempts++) {
      try {
        timed.context.work = () => check(value);
        return timed.script.runInContext(timed.context, { timeout: PATTERN_LIMIT_MS });
      } catch (error) {
        // This error is of the script's realm, so it is no instance of `Error`.
        if (!types.isNativeError(error) || Reflect.get(error, 'code') !== 'ERR_SCRIPT_EXECUTION_TIMEOUT')
          throw error;
      } finally {
        timed.context.work = undefined;
      }
    }
    return [
      issueAt(
        '',
        'slow_schema',
        "takes too long to check against the schema's patterns; shorten it, or simplify them",
      ),
    ];
  };
}

function issueOf({ instancePath, keyword, params, message = 'is not valid' }: ErrorObject): Issue {
  const steps = instancePath
    .split('/')
    .slice(1)
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  const at = (...more: string[]): string => z.core.toDotPath([...steps, ...more]);
  if (keyword === 'required') return issueAt(at(params.missingProperty), 'required', 'is required');
  if (keyword === 'additionalProperties')
    return issueAt(at(params.additionalProperty), 'unknown_field', 'is not a known field');
  if (keyword === 'enum') {
    const values: unknown[] = params.allowedValues;
    return {
      path: at(),
      code: 'invalid_value',
      params: { values: values.map(String) },
      message: `must be one of ${JSON.stringify(values)}`,
    };
  }
  return issueAt(at(), 'schema_mismatch', message, { keyword });
}
