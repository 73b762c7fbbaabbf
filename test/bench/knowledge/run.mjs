// With no argument, times a search of 20,000 passages. With the path of a question set, measures what is found.
import { machine } from '../report.mjs';
import { inScope } from '../scope.mjs';
import { measureRecall } from './recall.mjs';
import { measureSpeed } from './speed.mjs';

const [questionSet] = process.argv.slice(2);
console.log(machine());
await inScope((scope) => (questionSet ? measureRecall(scope, questionSet) : measureSpeed(scope)));
