// Loaded before `turno`, this prints its commands as JSON in place of running one. Reading them from --help would
// take a process for each command.
import { createRequire } from 'node:module';

const { Command } = createRequire(process.argv[1])('commander');

const parameter = ({ variadic, argChoices, defaultValue }, needed) => ({
  needed: needed && defaultValue === undefined,
  variadic,
  choices: argChoices,
  default: defaultValue,
});

const underEachName = (things, namesOf, describe) =>
  Object.fromEntries(things.flatMap((thing) => namesOf(thing).map((name) => [name, describe(thing)])));

const describe = (command) => ({
  arguments: command.registeredArguments.map((argument) => parameter(argument, argument.required)),
  flags: underEachName(
    command.options,
    ({ long, short }) => [long, short].filter(Boolean),
    (option) => ({
      ...parameter(option, option.mandatory),
      value: (option.required && 'required') || (option.optional ? 'optional' : 'none'),
    }),
  ),
  commands: underEachName(command.commands, (child) => [child.name(), ...child.aliases()], describe),
});

Command.prototype.parseAsync = async function () {
  console.log(JSON.stringify(describe(this)));
};
