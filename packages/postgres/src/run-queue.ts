import type { Bus, QueueWorker, RunQueue } from '@reins/http';
import type { Job, PgBoss } from 'pg-boss';
import type { Server } from './database.ts';

type SessionJob = Job<{ session: string }>;

const QUEUE = 'runs';
const WAKE_UP = 'postgres:queue';
const POLL_MS = 2000;
/** Taking a few at a time lets the other processes have their share of a burst. */
const FETCHED_AT_ONCE = 10;
/** pg-boss takes no less. */
const SHORTEST_HEARTBEAT_SECONDS = 10;

// `stately` keeps one waiting and one active job for each key, and a failed job holds nothing back.
// Only a lost heartbeat takes a job away from its worker; the expiry is a backstop.
const QUEUE_OPTIONS = {
  policy: 'stately',
  expireInSeconds: 86_400,
  retryLimit: 1_000_000,
  retryDelay: 1,
  retryBackoff: true,
  retryDelayMax: 4,
  deleteAfterSeconds: 3600,
};

// pg-boss's own upkeep makes some 35 statements each time, so it runs only while a job is active.
const SURVEY = `
  SELECT bool_or(state < 'active') AS waiting, bool_or(state = 'active') AS active
  FROM reins_queue.job WHERE name = '${QUEUE}' AND state <= 'active'`;

export async function openRunQueue(
  server: Server,
  bus: Bus,
  leaseMs: number,
): Promise<RunQueue & { close(): Promise<void> }> {
  const { PgBoss } = await import('pg-boss');
  const boss = new PgBoss({
    ...(server.config as { connectionString: string }),
    max: 3,
    schema: 'reins_queue',
    schedule: false,
    supervise: false,
    flowIntervalSeconds: 3600,
    monitorIntervalSeconds: 2,
    openTelemetry: { enabled: false },
  });
  boss.on('error', (error) => server.warn('The run queue', error));
  try {
    await boss.start();
    await boss.createQueue(QUEUE, QUEUE_OPTIONS);
  } catch (error) {
    await boss.stop({ graceful: false });
    throw error;
  }

  const heartbeatSeconds = Math.max(SHORTEST_HEARTBEAT_SECONDS, Math.ceil(leaseMs / 1000));
  const workers: Worker[] = [];
  return {
    async enqueue(session) {
      await boss.send(QUEUE, { session }, { singletonKey: session, heartbeatSeconds }).catch((error) => {
        throw server.fault(error);
      });
      bus.publish(WAKE_UP, '');
    },
    async work(handler, { concurrency, room }) {
      const worker = new Worker({ server, boss, bus, handler, concurrency, room, heartbeatSeconds });
      workers.push(worker);
      return worker;
    },
    async close() {
      for (const worker of workers) worker.abandon();
      await boss.stop({ graceful: false }).catch((error) => server.warn('Stopping the run queue', error));
    },
  };
}

interface WorkerSetup {
  server: Server;
  boss: PgBoss;
  bus: Bus;
  handler(session: string): Promise<void>;
  concurrency: number;
  room?(): number;
  heartbeatSeconds: number;
}

/** pg-boss's own `work` polls once for each slot, or waits for a whole batch. Neither suits a thousand long jobs. */
class Worker implements QueueWorker {
  readonly #setup: WorkerSetup;
  readonly #running = new Map<SessionJob, Promise<void>>();
  readonly #poll: NodeJS.Timeout;
  readonly #heartbeat: NodeJS.Timeout;
  readonly #unsubscribe: () => void;
  #fetching: Promise<void> | undefined;
  #surveying: Promise<void> | undefined;
  #mayHaveWork = false;
  #stopped = false;

  constructor(setup: WorkerSetup) {
    this.#setup = setup;
    this.#poll = setInterval(() => {
      this.#surveying ??= this.#survey();
    }, POLL_MS);
    this.#heartbeat = setInterval(() => this.#touch(), (setup.heartbeatSeconds * 1000) / 5);
    this.#unsubscribe = setup.bus.subscribe(WAKE_UP, () => this.#wake());
    this.#wake();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([this.#fetching, this.#surveying]);
    await Promise.all(this.#running.values());
    this.abandon();
  }

  /** Jobs that still run go to another process, once their heartbeat is missed. */
  abandon(): void {
    this.#stopped = true;
    clearInterval(this.#poll);
    clearInterval(this.#heartbeat);
    this.#unsubscribe();
  }

  get #room(): number {
    const { concurrency, room } = this.#setup;
    return this.#stopped ? 0 : Math.min(concurrency - this.#running.size, room?.() ?? Infinity);
  }

  async #survey(): Promise<void> {
    const { boss, server } = this.#setup;
    try {
      const [jobs] = (await boss.getDb().executeSql(SURVEY)).rows;
      if (jobs.waiting) this.#wake();
      if (jobs.active && !this.#stopped) await boss.supervise(QUEUE);
    } catch (error) {
      server.warn('Looking for runs', error);
    }
    this.#surveying = undefined;
  }

  #wake(): void {
    this.#mayHaveWork = true;
    if (this.#room > 0) this.#fetching ??= this.#fetch();
  }

  async #fetch(): Promise<void> {
    const { boss, server } = this.#setup;
    try {
      while (this.#mayHaveWork && this.#room > 0) {
        this.#mayHaveWork = false;
        const batchSize = Math.min(this.#room, FETCHED_AT_ONCE);
        const jobs = await boss.fetch<SessionJob['data']>(QUEUE, { batchSize });
        for (const job of jobs) this.#running.set(job, this.#run(job));
        this.#mayHaveWork ||= jobs.length > 0;
      }
    } catch (error) {
      server.warn('Fetching runs', error);
    }
    this.#fetching = undefined;
  }

  /** A job is settled by its attempt, so a worker that wakes after a takeover cannot end its successor's. */
  async #run(job: SessionJob): Promise<void> {
    const { boss, server, handler } = this.#setup;
    await Promise.resolve(job.data.session)
      .then(handler)
      .then(
        () => boss.deleteJob(QUEUE, job),
        () => boss.fail(QUEUE, job),
      )
      .catch((error) => server.warn('Settling a job', error));
    this.#running.delete(job);
    this.#wake();
  }

  #touch(): void {
    const { boss, server } = this.#setup;
    if (!this.#running.size) return;
    boss.touch(QUEUE, [...this.#running.keys()]).catch((error) => server.warn('A heartbeat', error));
  }
}
