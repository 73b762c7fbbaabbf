import type { GraphQLSchema } from 'graphql';
import { builder } from './builder.js';
import './agent.js';
import './api-key.js';
import './channel.js';
import './contact.js';
import './delivery.js';
import './dry-run.js';
import './message.js';
import './prompt-template.js';
import './provider.js';
import './report.js';
import './run.js';
import './session.js';
import './tenant.js';
import './version.js';

export const schema: GraphQLSchema = builder.toSchema();
