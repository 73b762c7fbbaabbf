import { printSchema } from 'graphql';
import { schema } from './schema.js';

process.stdout.write(`${printSchema(schema)}\n`);
