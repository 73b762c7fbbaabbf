import { coerceInputValue, type ExecutionArgs, getOperationAST, isInputType, typeFromAST } from 'graphql';
import { z } from 'zod';
import { invalidInput } from '../../src/platform/errors.js';
import { type Issue, issueAt } from '../../src/sdk/problem.js';
import { withoutValue } from './errors.js';

const MAX_ISSUES = 20;

/**
 * Refuses variables of the wrong shape before GraphQL does. It would quote the whole value in each of 50 errors,
 * which gives away the keys in it, and takes seconds for a large one.
 */
export function checkVariables({ schema, document, operationName, variableValues }: ExecutionArgs): void {
  const issues: Issue[] = [];
  for (const definition of getOperationAST(document, operationName)?.variableDefinitions ?? []) {
    const name = definition.variable.name.value;
    const type = typeFromAST(schema, definition.type);
    if (!variableValues || !Object.hasOwn(variableValues, name) || !isInputType(type)) continue;
    coerceInputValue(variableValues[name], type, (path, _value, { message }) => {
      issues.push(
        issueAt(z.core.toDotPath([name, ...path]), 'bad_variable', '{cause}', {
          cause: withoutValue(message),
        }),
      );
      if (issues.length === MAX_ISSUES) throw invalidInput(issues);
    });
  }
  if (issues.length > 0) throw invalidInput(issues);
}
