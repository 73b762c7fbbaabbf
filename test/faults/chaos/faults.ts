import { createClient } from 'redis';
import { makeReadOnly, makeWritable } from '../../support/read-only.js';
import { freePort } from '../../support/storage.js';
import type { PlannedFault } from './plan.js';

/** Faults of different parts overlap. Those of one part take turns, so one process is always left. */
export async function inflictAll(stage, faults: PlannedFault[], until) {
  const partOf = ({ kind }) => (['kill', 'pause'].includes(kind) ? 'process' : kind.split('-')[0]);
  await Promise.all(
    [...new Set(faults.map(partOf))].map(async (part) => {
      for (const fault of faults.filter((fault) => partOf(fault) === part)) {
        await until(fault.at);
        const from = Date.now();
        const { pid } = stage.processes[fault.process];
        const held = await inflict(stage, fault);
        stage.evidence.faults.push({ kind: fault.kind, from, to: Date.now(), held, pid });
      }
    }),
  );
}

/** Gives the time in which a fault that lasts was fully in force. */
async function inflict(
  { processes, proxy, redis, database, flood, active, evidence, wait },
  { kind, ms, process }: PlannedFault,
) {
  const victim = processes[process];
  const during = async (begin, end) => {
    await begin();
    const from = Date.now();
    await wait(ms);
    const to = Date.now();
    await end();
    return { from, to };
  };
  const tellRedis = async (...command) => {
    const client = await createClient({ url: redis.url }).connect();
    await client.sendCommand(command);
    client.destroy();
  };
  switch (kind) {
    case 'kill':
      await victim.kill();
      return victim.start();
    case 'pause':
      return during(
        () => victim.signal('SIGSTOP'),
        () => victim.signal('SIGCONT'),
      );
    case 'redis-kill':
      return during(redis.kill, redis.start);
    // As in a failover, no connection breaks. Two processes then believe in one lock, and only the fence is left.
    case 'redis-flush':
      return tellRedis('FLUSHALL');
    // It answers, and keeps its keys, but takes no writes.
    case 'redis-demote':
      return during(
        async () => tellRedis('REPLICAOF', '127.0.0.1', String(await freePort())),
        () => tellRedis('REPLICAOF', 'NO', 'ONE'),
      );
    case 'postgres-read-only':
      return during(
        () => makeReadOnly(database),
        () => makeWritable(database),
      );
    case 'flood': {
      const stop = new AbortController();
      let floods = [];
      return during(
        () => {
          floods = processes.flatMap(({ url }) => (url ? flood(url, stop.signal) : []));
        },
        async () => {
          stop.abort();
          for (const { searches, modelTurns, imports } of await Promise.all(floods))
            evidence.floodAnswers += searches + modelTurns + imports;
        },
      );
    }
    case 'postgres-cut':
      return during(proxy.cut, proxy.mend);
    case 'postgres-stall':
      return during(proxy.stall, proxy.mend);
    default:
      return during(
        () => active.add(kind),
        () => active.delete(kind),
      );
  }
}
